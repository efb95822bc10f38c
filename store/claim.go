package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrStale means that a ticket or a claim is no longer its item's: the item has
// been claimed, finished, cancelled or dispatched again. Nothing was changed.
var ErrStale = errors.New("the item is no longer held by this claim")

// A Claim is the right to finish an item, for as long as its lease is renewed.
type Claim struct {
	Ticket
	Job  int64
	Work Item
	// Browser says that it was dispatched to a worker's browsers.
	Browser bool
	// What the item has cost so far.
	Attempts   int
	Throttles  int
	LostClaims int
	// Seen is the Outcome.Seen, and Result the record, of the item that last gave its key
	// valid data. Both are nil if that is unknown, or a later visit found otherwise.
	Seen, Result []byte
}

// Claim turns a ticket into a claim. Of several bearers only the first gets it.
func (s *Store) Claim(ctx context.Context, ticket Ticket, lease time.Duration) (*Claim, error) {
	c := &Claim{Ticket: ticket}
	w := &c.Work
	var input []byte
	err := s.pool.QueryRow(ctx, `
		WITH claimed AS (
			UPDATE items SET state = 'running', lease_until = now() + $3::interval WHERE id = $1 AND token = $2 AND state = 'queued' RETURNING *
		)
		SELECT job_id, browser, attempts, throttles, lost_claims, kind, key, url, host, payload, input, (SELECT content FROM files WHERE sha256 = file_sha256), last.*
		FROM claimed c LEFT JOIN LATERAL (
			SELECT seen, (SELECT result FROM items WHERE id = r.item_id) FROM records r
			WHERE r.collection_id = c.collection_id AND md5(r.key) = md5(c.key) AND last_status = 'ok'
			LIMIT 1 -- or a plan made while there are few records would scan them all
		) last ON true`, ticket.Item, ticket.Token, lease).
		Scan(&c.Job, &c.Browser, &c.Attempts, &c.Throttles, &c.LostClaims, &w.Kind, &w.Key, &w.URL, &w.Host, &w.Payload, &input, &w.Content, &c.Seen, &c.Result)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrStale
	}
	w.Input = input
	return c, err
}

// A Delay says how long an item must wait, and why.
type Delay struct {
	For    time.Duration
	Reason string
	// WholeHost holds back the job's other items on the host too.
	WholeHost bool
}

// Postpone gives up a claim and makes its item due later. It saves the claim's
// counts of attempts and throttles.
func (s *Store) Postpone(ctx context.Context, c *Claim, delay Delay) error {
	var held bool
	err := s.pool.QueryRow(ctx, `
		WITH item AS (
			UPDATE items SET state = 'pending', lease_until = NULL, attempts = $3, throttles = $4, reason = nullif($5, ''), due_at = now() + $6::interval
			WHERE id = $1 AND token = $2 AND state = 'running' RETURNING job_id, host
		), lane AS (
			UPDATE lanes SET due_at = greatest(due_at, now() + $6::interval) FROM item
			WHERE $7 AND (lanes.job_id, lanes.host) = (item.job_id, item.host)
		)
		SELECT EXISTS (SELECT FROM item)`, c.Item, c.Token, c.Attempts, c.Throttles, storable(delay.Reason), delay.For, delay.WholeHost).Scan(&held)
	if err == nil && !held {
		return ErrStale
	}
	return err
}
