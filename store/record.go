package store

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// queueRecord saves valid data, as a new version if it changed. Any other result
// only marks the record that the key already has.
func queueRecord(batch *pgx.Batch, collection int32, c *Claim, r extract.Record, seen json.RawMessage) {
	key := c.Work.Key
	if r.Status != extract.StatusOK {
		batch.Queue(`UPDATE records SET checked_at = now(), last_status = $3, last_reason = $4, gone = gone OR $3 IN ('not_found', 'empty')
			WHERE collection_id = $1 AND md5(key) = md5($2)`,
			collection, key, r.Status, r.Reason)
		return
	}
	batch.Queue(upsertRecords(`VALUES ($1, $2, $3, nullif($4, ''), $5, $6, coalesce($7::jsonb, '{}'), $8, $9, $11, $12, nullif($13::float8, 0))`, "$10"),
		collection, key, c.Work.URL, storable(r.FinalURL), r.Data, c.Work.Input, r.Evidence, r.Score, r.Tier, c.Job, seen, c.Item, r.Confidence)
}

// upsertRecords saves the rows of a query, and a version for each whose data is new. jsonb
// compares numbers as decimals, so 2879.2 and 2879.20 are no change.
func upsertRecords(rows, job string) string {
	return `
		WITH saved AS (
			INSERT INTO records AS r (collection_id, key, url, final_url, data, input, evidence, score, tier, seen, item_id, confidence) ` + rows + `
			ON CONFLICT (collection_id, md5(key)) DO UPDATE SET
				url = excluded.url, final_url = excluded.final_url, data = excluded.data, input = coalesce(excluded.input, r.input),
				evidence = excluded.evidence, score = excluded.score, confidence = excluded.confidence, tier = excluded.tier,
				version = r.version + (r.data <> excluded.data)::int,
				checked_at = now(), last_ok_at = now(), last_status = 'ok', last_reason = NULL, seen = excluded.seen, item_id = excluded.item_id,
				gone = r.gone AND excluded.item_id IS NULL AND r.data = excluded.data, -- importing the same is no visit
				indexed = r.indexed AND r.data = excluded.data AND coalesce(excluded.input, r.input) IS NOT DISTINCT FROM r.input
			RETURNING id, version, data, evidence
		)
		INSERT INTO record_versions (record_id, version, job_id, data, evidence)
		SELECT id, version, ` + job + `, data, evidence FROM saved ON CONFLICT DO NOTHING`
}

// A Record is the latest valid data under a key.
type Record struct {
	Key        string          `json:"key"`
	URL        string          `json:"url"`
	Data       json.RawMessage `json:"data"`
	Input      json.RawMessage `json:"input,omitempty"`
	CheckedAt  time.Time       `json:"checked_at"`
	LastStatus string          `json:"last_status"`
	// Gone says that a visit found no page, or another kind of page, and none has found it since.
	Gone bool `json:"gone,omitempty"`
}

const selectRecords = `SELECT key, url, data, input, checked_at, last_status, gone FROM records WHERE collection_id = (SELECT id FROM collections WHERE name = $1)`

func scanRecord(row pgx.CollectableRow) (r Record, err error) {
	err = row.Scan(&r.Key, &r.URL, (*[]byte)(&r.Data), (*[]byte)(&r.Input), &r.CheckedAt, &r.LastStatus, &r.Gone)
	r.CheckedAt = r.CheckedAt.UTC()
	return r, err
}

// Records streams a collection's, in the order in which they first came.
func (s *Store) Records(ctx context.Context, collection string) iter.Seq2[Record, error] {
	return stream(ctx, s, scanRecord, selectRecords+` ORDER BY id`, collection)
}

// ErrNoRecord is the error for a key that a collection does not have.
var ErrNoRecord = errors.New("there is no such record")

// Record returns one.
func (s *Store) Record(ctx context.Context, collection, key string) (Record, error) {
	rows, _ := s.pool.Query(ctx, selectRecords+` AND md5(key) = md5($2)`, collection, storable(key))
	record, err := pgx.CollectOneRow(rows, scanRecord)
	if errors.Is(err, pgx.ErrNoRows) {
		return record, ErrNoRecord
	}
	return record, err
}

// InputNames lists the first thousand names that a collection's records have in their input.
func (s *Store) InputNames(ctx context.Context, collection string) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT DISTINCT jsonb_object_keys(input) FROM records
		WHERE collection_id = (SELECT id FROM collections WHERE name = $1) AND jsonb_typeof(input) = 'object' ORDER BY 1 LIMIT 1000`, collection)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
