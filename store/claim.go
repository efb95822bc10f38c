package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sluice/sluice/extract"
)

var (
	// ErrStale means that a ticket or a claim is no longer its item's: the item has
	// been claimed, finished, cancelled or dispatched again. Nothing was changed.
	ErrStale = errors.New("the item is no longer held by this claim")
	// ErrUnstorable is wrapped by the error for a result that PostgreSQL refuses
	// for what it holds. Trying again would not help.
	ErrUnstorable = errors.New("the database cannot store the result")
)

// A Claim is the right to finish an item, for as long as its lease is renewed.
type Claim struct {
	Ticket
	Job  int64
	Work Item
	// What the item has cost so far.
	Attempts   int
	Throttles  int
	LostClaims int
}

// Claim turns a ticket into a claim. Of several bearers only the first gets it.
func (s *Store) Claim(ctx context.Context, ticket Ticket, lease time.Duration) (*Claim, error) {
	c := &Claim{Ticket: ticket}
	w := &c.Work
	var input []byte
	err := s.pool.QueryRow(ctx, `
		UPDATE items SET state = 'running', lease_until = now() + $3::interval WHERE id = $1 AND token = $2 AND state = 'queued'
		RETURNING job_id, attempts, throttles, lost_claims, kind, key, url, host, payload, input,
			(SELECT content FROM files WHERE sha256 = file_sha256)`, ticket.Item, ticket.Token, lease).
		Scan(&c.Job, &c.Attempts, &c.Throttles, &c.LostClaims, &w.Kind, &w.Key, &w.URL, &w.Host, &w.Payload, &input, &w.Content)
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

// An Outcome is everything that finishing an item writes.
type Outcome struct {
	Record extract.Record
	// Children are added to the job, except those whose key it already has.
	Children []Item
}

// Finish ends an item, saves its record and adds its children, all or nothing.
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
			UPDATE items SET state = 'done', lease_until = NULL, finished_at = now(), attempts = $3, status = $4, reason = nullif($5, ''), result = $6
			WHERE id = $1 AND token = $2 AND state = 'running' RETURNING collection_id`,
			c.Item, c.Token, c.Attempts, record.Status, record.Reason, result).Scan(&collection)
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrStale
		} else if err != nil {
			return err
		}
		var batch pgx.Batch
		if collection != nil {
			queueRecord(&batch, *collection, c, record)
		}
		queueDoubts(&batch, c, record.Doubts)
		queueChildren(&batch, c, outcome.Children)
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
	var hosts []string
	for _, child := range children {
		hosts = append(hosts, storable(child.Host))
		batch.Queue(`
			INSERT INTO items (job_id, parent_id, collection_id, kind, key, url, host, payload, input)
			SELECT id, $2, collection_ids[$3::int + 1], $4, $5, $6, $7, $8, $9 FROM jobs WHERE id = $1
			ON CONFLICT (job_id, md5(key)) DO NOTHING`,
			c.Job, c.Item, child.Collection, child.Kind, storable(child.Key), storable(cmp.Or(child.URL, child.Key)), storable(child.Host), child.Payload, child.Input)
	}
	slices.Sort(hosts)
	// The update locks the lane, so Dispatch cannot drop it as empty before this commits.
	batch.Queue(`INSERT INTO lanes (job_id, host) SELECT $1, unnest($2::text[]) ON CONFLICT (job_id, host) DO UPDATE SET due_at = lanes.due_at`,
		c.Job, slices.Compact(hosts))
}
