package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNoWatch is wrapped by the error for a name that no watch has.
var ErrNoWatch = errors.New("there is no watch")

// A Watch follows the new items of Hacker News for those that match a query.
type Watch struct {
	ID      int64
	Name    string
	Query   string
	Every   time.Duration
	Webhook Webhook
	After   int64 // the newest item when it began
	Cursor  int64 // the newest that it has passed

	AdvancedAt time.Time
	Idle       time.Duration // spent polling since then
	Problem    string        // why the latest poll failed
}

// StallAfter is how long a watch may go without a new item. The site gets several a minute.
const StallAfter = 15 * time.Minute

// Stall says why a watch is not advancing, or "" if it is.
func (w Watch) Stall() string {
	switch {
	case w.Problem != "":
		return w.Problem
	case w.Idle >= max(StallAfter, 2*w.Every):
		return "Hacker News has shown no new item"
	case time.Since(w.AdvancedAt)-w.Idle > StallAfter+2*w.Every:
		return "no worker is running it"
	}
	return ""
}

// A WatchAlert is raised at most once for its watch and key.
type WatchAlert struct {
	Watch int64
	Key   string
	Alert
}

func (a WatchAlert) queue(batch *pgx.Batch) {
	queueAlert(batch, `SELECT name, NULL::bigint, webhook_id FROM watches WHERE id = $6`, a.Watch, fmt.Sprint("watch ", a.Watch, " ", a.Key), a.Alert)
}

// SaveWatch starts a watch after the item w.After, with some alerts of the past. One of
// the same name keeps its cursor, and takes the new query, interval and webhook.
func (s *Store) SaveWatch(ctx context.Context, w Watch, past []WatchAlert) (saved Watch, err error) {
	if err := CheckName(w.Name); err != nil {
		return w, err
	}
	err = s.locked(ctx, watchLock, func(tx pgx.Tx) error {
		webhook, err := saveWebhook(ctx, tx, w.Webhook)
		if err != nil {
			return err
		}
		err = tx.QueryRow(ctx, `
			INSERT INTO watches (name, query, every, webhook_id, after_id, cursor) VALUES ($1, $2, $3, $4, $5, $5)
			ON CONFLICT (name) DO UPDATE SET query = $2, every = $3, webhook_id = $4, due_at = now() RETURNING id, after_id, cursor, advanced_at`,
			w.Name, storable(w.Query), w.Every, webhook, w.After).Scan(&w.ID, &w.After, &w.Cursor, &w.AdvancedAt)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		batch.Queue(redirectAlerts, w.Name, webhook)
		for _, a := range past {
			a.Watch = w.ID
			a.queue(&batch)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	return w, err
}

const watchColumns = `id, name, query, every, coalesce((SELECT jsonb_build_object('URL', url, 'Slack', slack) FROM webhooks WHERE id = webhook_id), '{}'),
	after_id, cursor, advanced_at, idle, problem`

// Watches returns them all, by name.
func (s *Store) Watches(ctx context.Context) ([]Watch, error) {
	rows, _ := s.pool.Query(ctx, `SELECT `+watchColumns+` FROM watches ORDER BY name`)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Watch])
}

// RemoveWatch ends a watch. Its alerts stay.
func (s *Store) RemoveWatch(ctx context.Context, name string) error {
	removed, err := s.pool.Exec(ctx, `DELETE FROM watches WHERE name = $1`, name)
	if err == nil && removed.RowsAffected() == 0 {
		return fmt.Errorf("%w %q", ErrNoWatch, name)
	}
	return err
}

// TakeWatches returns all the watches if any is due, so that one fetch serves them all.
// None is due again until the lease ends or a Sighting is saved.
func (s *Store) TakeWatches(ctx context.Context, lease time.Duration) (watches []Watch, err error) {
	err = s.locked(ctx, watchLock, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			UPDATE watches SET due_at = now() + $1::interval WHERE EXISTS (SELECT FROM watches WHERE due_at <= now()) RETURNING `+watchColumns, lease)
		watches, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Watch])
		return err
	})
	return watches, err
}

// A Recheck is an id that must be fetched again.
type Recheck struct {
	ID     int64
	Age    time.Duration // since it was first put off
	Faults int           // in a row
	Pause  time.Duration // until the next; 0 if there is none
}

// TakeRechecks returns some that are due, and puts them off for a lease.
func (s *Store) TakeRechecks(ctx context.Context, limit int, lease time.Duration) ([]Recheck, error) {
	rows, _ := s.pool.Query(ctx, `
		UPDATE hn_rechecks SET due_at = now() + $2::interval
		WHERE id = ANY (ARRAY(SELECT id FROM hn_rechecks WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING id, now() - since, faults, interval '0'`, limit, lease)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Recheck])
}

// A Sighting is what came of fetching some ids for the watches.
type Sighting struct {
	Items    []HNItem
	Alerts   []WatchAlert
	Rechecks []Recheck

	// Watches have now passed Cursor, and are due after Pause.
	Watches []Watch
	Cursor  int64
	Pause   time.Duration
	Problem string
}

// SaveSighting writes all of it or nothing. Saving the same ids twice does no harm.
func (s *Store) SaveSighting(ctx context.Context, seen Sighting) error {
	return s.locked(ctx, watchLock, func(tx pgx.Tx) error {
		var batch pgx.Batch
		queueHN(&batch, seen.Items, false)
		for _, a := range seen.Alerts {
			a.queue(&batch)
		}
		for _, r := range seen.Rechecks {
			if r.Pause == 0 {
				batch.Queue(`DELETE FROM hn_rechecks WHERE id = $1`, r.ID)
				continue
			}
			batch.Queue(`
				INSERT INTO hn_rechecks (id, due_at, faults) VALUES ($1, now() + $2::interval, $3)
				ON CONFLICT (id) DO UPDATE SET due_at = excluded.due_at, faults = $3`, r.ID, r.Pause, r.Faults)
		}
		batch.Queue(`
			UPDATE watches SET cursor = greatest(cursor, $2), due_at = now() + $3::interval, problem = $4,
				advanced_at = CASE WHEN cursor < $2 THEN now() ELSE advanced_at END, idle = CASE WHEN cursor < $2 THEN '0' ELSE idle + $3 END
			WHERE id = ANY ($1)`, column(seen.Watches, func(w Watch) int64 { return w.ID }), seen.Cursor, seen.Pause, storable(seen.Problem))
		return tx.SendBatch(ctx, &batch).Close()
	})
}
