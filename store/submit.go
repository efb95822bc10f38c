package store

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"

	"github.com/jackc/pgx/v5"
)

// An Item is one piece of work.
type Item struct {
	Kind    string
	Key     string          // unique in its job, and the key of its record
	URL     string          // as the user gave it
	Host    string          // whose turn it waits for; empty if it fetches nothing
	Payload json.RawMessage // versioned by its kind
	Input   json.RawMessage // the other columns of the user's row, or nil
	Content []byte          // a local file's, or nil
	// Collection is the index, among the job's, of the one that takes its record.
	Collection int
	// Weight is the number of items that it stands for; 1 if zero.
	Weight int
	// Done marks a child whose work its parent has done. It is added as ok.
	Done bool
}

// NoCollection is the Collection of an item that gives no record.
const NoCollection = -1

// A Submission is a job to be created.
type Submission struct {
	Kind        string
	Spec        json.RawMessage // what all its items share, versioned by its kind
	Collections []Collection
	Rate        float64 // items a second for each host; 0 for no limit
	Browser     bool    // its items need one
	Items       iter.Seq2[Item, error]

	Once Once
	// Schedule, if set, makes the job the first run of one, or the next run of the one
	// that it replaces.
	Schedule *Schedule
	Webhook  Webhook // for the job's alerts
	AtEnd    string  // "finished" or "failures" for an alert when it ends so
}

// A Receipt confirms a submission.
type Receipt struct {
	Job     int64 `json:"job"`
	Total   int64 `json:"total"`   // items
	Repeats int64 `json:"repeats"` // rows whose key an earlier row had
	// Replaces is the last job of the schedule that this one replaced, or 0.
	Replaces int64 `json:"replaces,omitempty"`
	// Existing says that the job was submitted before, under the same Once.
	Existing bool `json:"existing,omitempty"`
}

const openLanes = `INSERT INTO lanes (job_id, host) SELECT DISTINCT job_id, host FROM items WHERE job_id = $1`

// bulk is the number of new items from which the planner must be told of them.
const bulk = 5000

// Submit streams a job into the ledger in one transaction, whose commit seals it:
// a job exists whole or not at all.
func (s *Store) Submit(ctx context.Context, job Submission) (Receipt, error) {
	var receipt Receipt
	err := pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) (err error) {
		if receipt, err = job.Once.earlier(ctx, tx); err != nil || receipt.Existing {
			return err
		}
		for _, c := range job.Collections { // before a long input is read for nothing
			if err := c.check(ctx, tx); err != nil {
				return err
			}
		}
		rows, err := stage(ctx, tx, job.Items)
		if err != nil {
			return err
		}
		if receipt.Job, err = insertJob(ctx, tx, job); err != nil {
			return err
		}
		if err = insertStaged(ctx, tx, &receipt, rows); err == nil && job.Schedule != nil {
			err = job.Schedule.save(ctx, tx, &receipt)
		}
		if err != nil {
			return err
		}
		return job.Once.save(ctx, tx, receipt)
	})
	return receipt, err
}

func stage(ctx context.Context, tx pgx.Tx, items iter.Seq2[Item, error]) (int64, error) {
	_, err := tx.Exec(ctx, `
		CREATE TEMPORARY TABLE staged (
			position bigint, collection integer, kind text, key text, url text, host text, payload json, input json, content bytea, weight integer
		) ON COMMIT DROP`)
	if err != nil {
		return 0, err
	}
	next, stop := iter.Pull2(items)
	defer stop()
	var position int64
	var unreadable error // which COPY would bury in a message of its own
	columns := []string{"position", "collection", "kind", "key", "url", "host", "payload", "input", "content", "weight"}
	rows, err := tx.CopyFrom(ctx, pgx.Identifier{"staged"}, columns, pgx.CopyFromFunc(func() ([]any, error) {
		item, err, ok := next()
		if unreadable = err; err != nil || !ok {
			return nil, err
		}
		position++
		return []any{position, item.Collection, item.Kind, storable(item.Key), storable(item.URL), storable(item.Host), item.Payload, item.Input, item.Content, max(1, item.Weight)}, nil
	}))
	return rows, cmp.Or(unreadable, err)
}

func insertJob(ctx context.Context, tx pgx.Tx, job Submission) (id int64, err error) {
	collections := make([]int32, len(job.Collections))
	for i, c := range job.Collections {
		if collections[i], err = c.save(ctx, tx); err != nil {
			return 0, err
		}
	}
	webhook, err := saveWebhook(ctx, tx, job.Webhook)
	if err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, `INSERT INTO jobs (kind, spec, collection_ids, rate, webhook_id, at_end, browser) VALUES ($1, $2, $3, $4, $5, nullif($6, ''), $7) RETURNING id`,
		job.Kind, job.Spec, collections, job.Rate, webhook, job.AtEnd, job.Browser).Scan(&id)
	return id, err
}

func insertStaged(ctx context.Context, tx pgx.Tx, receipt *Receipt, rows int64) error {
	job := receipt.Job
	err := tx.QueryRow(ctx, `
		WITH inserted AS (
			INSERT INTO items (job_id, position, collection_id, kind, key, url, host, payload, input, file_sha256, weight)
			SELECT $1, position, (SELECT collection_ids FROM jobs WHERE id = $1)[collection + 1], kind, key, url, host, payload, input, sha256(content), weight
			FROM staged ORDER BY position
			ON CONFLICT (job_id, md5(key)) DO NOTHING RETURNING weight
		)
		SELECT coalesce(sum(weight), 0), $2 - count(*) FROM inserted`, job, rows).Scan(&receipt.Total, &receipt.Repeats)
	if err != nil {
		return err
	}
	var batch pgx.Batch
	// The update that never happens locks a file that exists, which keeps Prune from it.
	batch.Queue(`
		INSERT INTO files SELECT DISTINCT ON (1) sha256(content), content FROM staged WHERE content IS NOT NULL ORDER BY 1
		ON CONFLICT (sha256) DO UPDATE SET sha256 = files.sha256 WHERE false`)
	batch.Queue(openLanes, job)
	if receipt.Repeats > 0 {
		batch.Queue(`
			INSERT INTO repeats (job_id, position, item_id, url, input)
			SELECT $1, s.position, i.id, s.url, s.input
			FROM staged s JOIN items i ON i.job_id = $1 AND md5(i.key) = md5(s.key) AND i.position <> s.position`, job)
	}
	if rows >= bulk {
		batch.Queue(`ANALYZE (SKIP_LOCKED) items, lanes`)
	}
	return tx.SendBatch(ctx, &batch).Close()
}
