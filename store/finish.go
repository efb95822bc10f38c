package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/alert"
)

// ErrUnstorable is wrapped by the error for a result that PostgreSQL refuses for
// what it holds. Trying again would not help.
var ErrUnstorable = errors.New("the database cannot store the result")

// An Outcome is everything that finishing an item writes.
type Outcome struct {
	Record extract.Record
	// Children are added to the job, except those whose key it already has.
	Children []Item
	// Folded says that the item only led to its children, who count in its place.
	Folded bool
	// Seen is kept with a valid record, for the next Claim of its key.
	Seen json.RawMessage
	// Rules are held against a valid record.
	Rules alert.Rules
	// HN are items to save. Comments among them are embedded only with EmbedComments.
	HN            []HNItem
	EmbedComments bool
}

// Finish ends an item and writes its outcome, all or nothing.
func (s *Store) Finish(ctx context.Context, c *Claim, outcome Outcome) error {
	record := outcome.Record
	record.URL, record.Input, record.Reason = "", nil, storable(record.Reason) // the item has the first two
	result, err := marshal(record)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnstorable, err)
	}
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		var collection *int32
		err := tx.QueryRow(ctx, `
			UPDATE items SET state = 'done', lease_until = NULL, finished_at = now(), attempts = $3, status = $4, reason = nullif($5, ''), result = $6, folded = $7,
				confidence = nullif($8::float8, 0)
			WHERE id = $1 AND token = $2 AND state = 'running' RETURNING collection_id`,
			c.Item, c.Token, c.Attempts, record.Status, record.Reason, result, outcome.Folded, record.Confidence).Scan(&collection)
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrStale
		} else if err != nil {
			return err
		}
		var batch pgx.Batch
		if collection != nil && outcome.Rules.WatchRecords() && record.Status == extract.StatusOK {
			if err := queueChanges(ctx, tx, &batch, *collection, c, outcome); err != nil {
				return err
			}
		}
		if collection != nil {
			queueRecord(&batch, *collection, c, record, outcome.Seen)
		}
		queueDoubts(&batch, c, record.Doubts)
		queueChildren(&batch, c, outcome.Children)
		queueHN(&batch, outcome.HN, outcome.EmbedComments)
		return tx.SendBatch(ctx, &batch).Close()
	})
	// Classes 22 and 54 are data exceptions and exceeded limits.
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && (strings.HasPrefix(refusal.Code, "22") || strings.HasPrefix(refusal.Code, "54")) {
		return fmt.Errorf("%w: %s", ErrUnstorable, refusal.Message)
	}
	return err
}

func queueChildren(batch *pgx.Batch, c *Claim, children []Item) {
	if len(children) == 0 {
		return
	}
	// Two parents with children in common would otherwise wait for each other.
	batch.Queue(`SELECT pg_advisory_xact_lock($1::int, ($2::bigint % 2147483647)::int)`, childrenLock, c.Job)
	batch.Queue(`
		INSERT INTO items (job_id, parent_id, collection_id, kind, key, url, host, payload, input, weight, state, status, result, attempts, finished_at)
		SELECT $1, $2, (SELECT collection_ids FROM jobs WHERE id = $1)[collection + 1], kind, key, url, host, payload, input, weight,
			CASE WHEN done THEN 'done' ELSE 'pending' END, CASE WHEN done THEN 'ok' END, CASE WHEN done THEN '{"status": "ok"}'::json END,
			done::int, CASE WHEN done THEN now() END
		FROM unnest($3::int[], $4::text[], $5::text[], $6::text[], $7::text[], $8::json[], $9::json[], $10::int[], $11::bool[])
			child (collection, kind, key, url, host, payload, input, weight, done)
		ON CONFLICT (job_id, md5(key)) DO NOTHING`, c.Job, c.Item,
		column(children, func(i Item) int { return i.Collection }),
		column(children, func(i Item) string { return i.Kind }),
		column(children, func(i Item) string { return storable(i.Key) }),
		column(children, func(i Item) string { return storable(cmp.Or(i.URL, i.Key)) }),
		column(children, func(i Item) string { return storable(i.Host) }),
		column(children, func(i Item) json.RawMessage { return i.Payload }),
		column(children, func(i Item) json.RawMessage { return i.Input }),
		column(children, func(i Item) int { return max(1, i.Weight) }),
		column(children, func(i Item) bool { return i.Done }))
	hosts := column(children, func(i Item) string { return storable(i.Host) })
	slices.Sort(hosts)
	// The update locks the lane, so Dispatch cannot drop it as empty before this commits.
	batch.Queue(`INSERT INTO lanes (job_id, host) SELECT $1, unnest($2::text[]) ON CONFLICT (job_id, host) DO UPDATE SET due_at = lanes.due_at`,
		c.Job, slices.Compact(hosts))
}

// column takes one value from each row, for unnest.
func column[Row, Value any](rows []Row, of func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = of(row)
	}
	return values
}
