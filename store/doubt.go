package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// A Doubt is a field of a site that waits for a user's choice.
type Doubt struct {
	extract.Doubt
	URL   string `json:"url"`   // of the page whose candidates the choices are
	Items int    `json:"items"` // that were finished without the field
}

func queueDoubts(batch *pgx.Batch, c *Claim, doubts []extract.Doubt) {
	for _, d := range doubts {
		batch.Queue(`
WITH doubt AS (INSERT INTO doubts (site, schema, field, url, choices) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING)
INSERT INTO doubted_items VALUES ($1, $2, $3, $6) ON CONFLICT DO NOTHING`,
			d.Template.Site, d.Template.Schema, d.Field, c.Work.URL, d.Choices, c.Item)
	}
}

// Doubts returns the open doubts, the oldest first.
func (s *Store) Doubts(ctx context.Context) ([]Doubt, error) {
	rows, _ := s.pool.Query(ctx, `
SELECT site, schema, field, choices, url, (SELECT count(*) FROM doubted_items i WHERE (i.site, i.schema, i.field) = (d.site, d.schema, d.field))
FROM doubts d ORDER BY created_at, field`)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (d Doubt, err error) {
		err = row.Scan(&d.Template.Site, &d.Template.Schema, &d.Field, &d.Choices, &d.URL, &d.Items)
		return d, err
	})
}

// CloseDoubt forgets a doubt and opens its items again, but for those of cancelled
// jobs. It returns the jobs that are running again.
func (s *Store) CloseDoubt(ctx context.Context, d Doubt) (jobs []int64, err error) {
	err = s.locked(ctx, dispatchLock, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
WITH doubt AS (
DELETE FROM doubts WHERE (site, schema, field) = ($1, $2, $3)
), doubted AS (
DELETE FROM doubted_items WHERE (site, schema, field) = ($1, $2, $3) RETURNING item_id
), opened AS (
UPDATE items SET `+reopen+`
WHERE id IN (SELECT item_id FROM doubted) AND state = 'done' AND job_id IN (SELECT id FROM jobs WHERE cancelled_at IS NULL)
RETURNING job_id, host
), lane AS (
INSERT INTO lanes (job_id, host) SELECT DISTINCT job_id, host FROM opened ON CONFLICT DO NOTHING
)
UPDATE jobs SET active = true WHERE id IN (SELECT job_id FROM opened) RETURNING id`, d.Template.Site, d.Template.Schema, d.Field)
		jobs, err = pgx.CollectRows(rows, pgx.RowTo[int64])
		return err
	})
	return jobs, err
}
