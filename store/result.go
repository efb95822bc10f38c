package store

import (
	"context"
	"iter"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// Results streams a record for each finished row of a job's input, in the
// input's order and repeats included, and then for the items found on the way.
func (s *Store) Results(ctx context.Context, job int64) iter.Seq2[extract.Record, error] {
	read := func(row pgx.CollectableRow) (record extract.Record, err error) {
		var input []byte
		err = row.Scan(&record, &record.URL, &input)
		if record.Input = input; record.Status != extract.StatusOK {
			record.Data = nil
		}
		return record, err
	}
	return stream(ctx, s, read, `
		SELECT result, url, input FROM (
			SELECT position, id, result, url, input FROM items WHERE job_id = $1 AND state = 'done' AND NOT folded
			UNION ALL
			SELECT r.position, i.id, i.result, r.url, r.input FROM repeats r JOIN items i ON i.id = r.item_id WHERE r.job_id = $1 AND i.state = 'done'
		) finished ORDER BY position, id`, job)
}

// A Result is how one item stands. Until it ends, its status is "pending" or "cancelled".
type Result struct {
	Item       int64  `json:"item"`
	Collection string `json:"collection"` // that takes its record, if any does
	Key        string `json:"key"`
	extract.Record
}

// A ResultQuery asks for some of a job's items, in the order in which they were added.
type ResultQuery struct {
	Job, After     int64
	Limit          int
	Status, Reason string // any, if empty
	Unsure         bool   // only the records whose confidence is below extract.SureConfidence
}

// hnResult has the data of the item i, if that stands for one of Hacker News.
const hnResult = `(
		SELECT json_build_object('data', to_jsonb(h) - 'indexed' - 'embed') FROM hn_items h
		WHERE i.kind = 'hn' AND i.status = 'ok' AND h.id = substring(i.key FROM '^hn:(\d+)$')::bigint)`

// ResultPage has the open items too, so that paging through a running job skips none.
func (s *Store) ResultPage(ctx context.Context, q ResultQuery) iter.Seq2[Result, error] {
	read := func(row pgx.CollectableRow) (r Result, err error) {
		err = row.Scan(&r.Record, &r.Item, &r.Collection, &r.Key, &r.URL, (*[]byte)(&r.Input), &r.Status, &r.Reason)
		return r, err
	}
	return stream(ctx, s, read, `
		SELECT coalesce(`+hnResult+`, result, '{}'), i.id, coalesce((SELECT name FROM collections WHERE id = collection_id), ''), key, url, input, now.status, coalesce(reason, '')
		FROM items i, LATERAL (SELECT coalesce(status, (SELECT 'cancelled' FROM jobs WHERE id = $1 AND cancelled_at IS NOT NULL), 'pending') AS status) now
		WHERE job_id = $1 AND i.id > $2 AND NOT folded AND $4 IN (now.status, '') AND $5 IN (reason, '') AND (NOT $6::bool OR confidence < $7::float8)
		ORDER BY i.id LIMIT $3`,
		pgx.QueryExecModeExec, q.Job, q.After, q.Limit, storable(q.Status), storable(q.Reason), q.Unsure, extract.SureConfidence) // planned anew, since jobs differ so in size
}
