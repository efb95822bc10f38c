package store

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// A TemplateVersion is one state of a site's template, and how it came about.
type TemplateVersion struct {
	Version int      `json:"version"` // from 1
	Why     string   `json:"why"`
	Changes []string `json:"changes"`
	// Restores is the version that an undo brought back: 0 for the state before the first.
	Restores  *int              `json:"restores,omitempty"`
	CreatedAt time.Time         `json:"created_at"`
	Template  *extract.Template `json:"template"`
}

const templateColumns = `version, why, changes, restores, created_at, body`

// Templates returns the latest version of every template.
func (s *Store) Templates(ctx context.Context) ([]TemplateVersion, error) {
	rows, _ := s.pool.Query(ctx, `SELECT DISTINCT ON (site, schema) `+templateColumns+` FROM templates ORDER BY site, schema, version DESC`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[TemplateVersion])
}

// TemplateVersions returns up to limit of a template's versions after a given one,
// the latest first.
func (s *Store) TemplateVersions(ctx context.Context, key extract.TemplateKey, after, limit int) ([]TemplateVersion, error) {
	rows, _ := s.pool.Query(ctx, `SELECT `+templateColumns+` FROM templates WHERE (site, schema) = ($1, $2) AND version > $3 ORDER BY version DESC LIMIT $4`,
		key.Site, key.Schema, after, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[TemplateVersion])
}

// AddTemplateVersion saves a version. It fails if its number is taken.
func (s *Store) AddTemplateVersion(ctx context.Context, v TemplateVersion) error {
	key := v.Template.Key()
	_, err := s.pool.Exec(ctx, `
INSERT INTO templates (site, schema, version, why, changes, restores, body) VALUES ($1, $2, $3, $4, coalesce($5::text[], '{}'), $6, $7)`,
		key.Site, key.Schema, v.Version, storable(v.Why), v.Changes, v.Restores, v.Template.JSON())
	return err
}

const (
	turnLease = 10 * time.Second
	turnPoll  = 100 * time.Millisecond
)

// LockTemplate waits for the turn to revise a template. The turn is a lease, which
// holds no connection while a model thinks and ends soon after its holder dies.
func (s *Store) LockTemplate(ctx context.Context, key extract.TemplateKey) (unlock func(), err error) {
	holder := rand.Text()
	take := func(ctx context.Context) (bool, error) {
		taken, err := s.pool.Exec(ctx, `
INSERT INTO template_turns AS t VALUES ($1, $2, $3, now() + $4::interval)
ON CONFLICT (site, schema) DO UPDATE SET holder = $3, held_until = excluded.held_until WHERE t.holder = $3 OR t.held_until < now()`,
			key.Site, key.Schema, holder, turnLease)
		return taken.RowsAffected() == 1, err
	}
	for taken := false; !taken; {
		if taken, err = take(ctx); err != nil {
			return nil, err
		} else if !taken {
			time.Sleep(turnPoll)
		}
	}

	done := make(chan struct{})
	var keeper sync.WaitGroup
	keeper.Go(func() {
		for {
			select {
			case <-time.After(turnLease / 4):
				_, _ = take(ctx) // should the lease lapse, only one of two versions is saved
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		keeper.Wait()
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), turnLease)
		defer cancel()
		_, _ = s.pool.Exec(leaving, `DELETE FROM template_turns WHERE (site, schema, holder) = ($1, $2, $3)`, key.Site, key.Schema, holder) // or it lapses
	}, nil
}
