package store

import (
	"context"
	"iter"

	"github.com/jackc/pgx/v5"
)

// Imported counts the rows of an import.
type Imported struct {
	Records int64 `json:"records"`
	Changed int64 `json:"changed"` // that are new, or have other data
	Repeats int64 `json:"repeats"` // rows that a later one with the same key replaced
}

// Import saves records whose data the caller has validated, all or none. Of each it takes
// the Key, URL, Data and Input.
func (s *Store) Import(ctx context.Context, c Collection, records iter.Seq2[Record, error]) (counts Imported, err error) {
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if err := c.check(ctx, tx); err != nil {
			return err
		}
		rows, err := stage(ctx, tx, func(yield func(Item, error) bool) {
			for r, err := range records {
				if !yield(Item{Key: r.Key, URL: r.URL, Payload: r.Data, Input: r.Input}, err) {
					return
				}
			}
		})
		if err != nil {
			return err
		}
		id, err := c.save(ctx, tx)
		if err != nil {
			return err
		}
		const latest = `SELECT max(position) FROM staged GROUP BY key`
		changed, err := tx.Exec(ctx, upsertRecords(`
			SELECT $1, key, url, NULL, payload::jsonb, input::jsonb, '{}', 1, 'import', NULL, NULL, NULL FROM staged WHERE position IN (`+latest+`) ORDER BY position`, "NULL"), id)
		if counts.Changed = changed.RowsAffected(); err != nil {
			return err
		}
		if rows >= bulk {
			if _, err := tx.Exec(ctx, `ANALYZE (SKIP_LOCKED) records`); err != nil {
				return err
			}
		}
		return tx.QueryRow(ctx, `SELECT count(*), $1 - count(*) FROM (`+latest+`) keys`, rows).Scan(&counts.Records, &counts.Repeats)
	})
	return counts, err
}
