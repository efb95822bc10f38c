package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// queueRecord saves valid data, as a new version if it changed. Any other result
// only marks the record that the key already has.
func queueRecord(batch *pgx.Batch, collection int32, c *Claim, r extract.Record) {
	key := c.Work.Key
	if r.Status != extract.StatusOK {
		batch.Queue(`UPDATE records SET checked_at = now(), last_status = $3, last_reason = $4 WHERE collection_id = $1 AND md5(key) = md5($2)`,
			collection, key, r.Status, r.Reason)
		return
	}
	// jsonb compares numbers as decimals, so 2879.2 and 2879.20 are no change.
	batch.Queue(`
		WITH saved AS (
			INSERT INTO records AS r (collection_id, key, url, final_url, data, input, evidence, score, tier)
			VALUES ($1, $2, $3, nullif($4, ''), $5, $6, coalesce($7::jsonb, '{}'), $8, $9)
			ON CONFLICT (collection_id, md5(key)) DO UPDATE SET
				url = excluded.url, final_url = excluded.final_url, data = excluded.data, input = coalesce(excluded.input, r.input),
				evidence = excluded.evidence, score = excluded.score, tier = excluded.tier, version = r.version + (r.data <> excluded.data)::int,
				checked_at = now(), last_ok_at = now(), last_status = 'ok', last_reason = NULL
			RETURNING id, version, data, evidence
		)
		INSERT INTO record_versions (record_id, version, job_id, data, evidence)
		SELECT id, version, $10, data, evidence FROM saved ON CONFLICT DO NOTHING`,
		collection, key, c.Work.URL, storable(r.FinalURL), r.Data, c.Work.Input, r.Evidence, r.Score, r.Tier, c.Job)
}

// lockRecord returns a record's data, or nil, and holds off other writers.
func lockRecord(ctx context.Context, tx pgx.Tx, collection int32, key string) (data []byte, err error) {
	err = tx.QueryRow(ctx, `SELECT (SELECT data FROM records WHERE collection_id = $1 AND md5(key) = md5($2) FOR UPDATE)`, collection, key).Scan(&data)
	return data, err
}
