package store

import (
	"context"
	"encoding/json"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"
)

// An OrderLine is one row of a shop's export.
type OrderLine struct {
	Number string
	// Order has what the row says of the whole order, with any "customer", and "email" in lower case.
	Order json.RawMessage
	Items json.RawMessage // an array
}

// OrderNumber returns a number as it is stored, however it was typed.
func OrderNumber(text string) string {
	return strings.ToUpper(strings.Trim(storable(text), "# \t\u00a0"))
}

// ImportOrders replaces each order that some lines are of, all or none, and counts them. What
// its lines disagree on is left out of an order. It leaves as they were the orders with a line
// that has no Order, and those whose lines do not name one owner, and returns the latter's numbers.
func (s *Store) ImportOrders(ctx context.Context, lines iter.Seq2[OrderLine, error]) (count int64, unowned []string, err error) {
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		_, err := stage(ctx, tx, func(yield func(Item, error) bool) {
			for line, err := range lines {
				if !yield(Item{Key: OrderNumber(line.Number), Payload: line.Order, Input: line.Items}, err) {
					return
				}
			}
		})
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, `
			WITH grouped AS (
				SELECT key, jsonb_agg(payload::jsonb) AS lines, jsonb_path_query_array(jsonb_agg(input::jsonb ORDER BY position), '$[*][*]') AS items
				FROM staged GROUP BY key HAVING count(payload) = count(*)
			), merged AS (
				SELECT key, items, said, owned FROM grouped, LATERAL (
					SELECT jsonb_object_agg(name, value) FILTER (WHERE agreed) AS said, bool_and(agreed) FILTER (WHERE name IN ('customer', 'email')) AS owned
					FROM (
						SELECT name, min(value) AS value, count(DISTINCT value) = 1 AS agreed
						FROM jsonb_array_elements(lines) given (line), jsonb_each_text(line) member (name, value) GROUP BY name
					) fields
				) agreement
			), saved AS (
				INSERT INTO orders (number, customer, email, details)
				SELECT key, coalesce(said->>'customer', ''), coalesce(said->>'email', ''), said - 'customer' - 'email' || jsonb_build_object('items', items)
				FROM merged WHERE owned
				ON CONFLICT (number) DO UPDATE SET customer = excluded.customer, email = excluded.email, details = excluded.details, updated_at = now()
			)
			SELECT count(*) FILTER (WHERE owned), array_agg(key ORDER BY key) FILTER (WHERE owned IS NOT TRUE) FROM merged`).Scan(&count, &unowned)
	})
	return count, unowned, err
}

// An Order is what its owner may be told.
type Order struct {
	Number  string          `json:"number"`
	Details json.RawMessage `json:"details"`
}

// Orders returns an owner's order with a number, or for "" the ten with the highest numbers.
// The owner is a customer's id or an e-mail address. There is no way to read an order without one.
func (s *Store) Orders(ctx context.Context, owner, number string) ([]Order, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT number, details FROM orders WHERE $1 <> '' AND (customer = $1 OR email = lower($1)) AND $2 IN (number, '') ORDER BY length(number) DESC, number DESC LIMIT 10`,
		storable(owner), OrderNumber(number))
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Order])
}
