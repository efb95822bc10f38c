package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// A Heartbeat says that a worker lives and what it is working on.
type Heartbeat struct {
	Worker      string
	Concurrency int
	Browsers    int
	Life        time.Duration // for which the worker counts as alive
	Claims      []Ticket
	Lease       time.Duration // for which the claims are renewed
}

// Beat records a heartbeat, and returns those of its claims that are stale.
func (s *Store) Beat(ctx context.Context, beat Heartbeat) (stale []Ticket, err error) {
	items, tokens := make([]int64, len(beat.Claims)), make([]int64, len(beat.Claims))
	for i, claim := range beat.Claims {
		items[i], tokens[i] = claim.Item, claim.Token
	}
	var batch pgx.Batch
	batch.Queue(`
		INSERT INTO workers VALUES ($1, $2, now() + $3::interval, $4) ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until`,
		beat.Worker, beat.Concurrency, beat.Life, beat.Browsers)
	batch.Queue(`
		WITH held AS (
			SELECT * FROM unnest($1::bigint[], $2::bigint[]) h (id, token)
		), renewed AS (
			UPDATE items SET lease_until = now() + $3::interval WHERE id IN (
				SELECT id FROM items JOIN held USING (id, token) WHERE id = ANY ($1) AND state = 'running' FOR UPDATE OF items SKIP LOCKED)
		)
		SELECT id, token FROM held EXCEPT SELECT id, token FROM items WHERE id = ANY ($1) AND state = 'running'`,
		items, tokens, beat.Lease).Query(func(rows pgx.Rows) (err error) {
		stale, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Ticket])
		return err
	})
	return stale, s.pool.SendBatch(ctx, &batch).Close()
}

// Leave says that a worker has stopped.
func (s *Store) Leave(ctx context.Context, worker string) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM workers WHERE id = $1`, worker)
	return err
}

// Workers counts the workers that are alive.
func (s *Store) Workers(ctx context.Context) (alive int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT count(*) FROM workers WHERE alive_until > now()`).Scan(&alive)
	return alive, err
}

// Reconcile makes pending again every item whose task was lost or whose worker
// fell silent, and returns how many there were. It also forgets dead workers, takes
// finished jobs out of Dispatch's way, and reports their end where that was asked for.
func (s *Store) Reconcile(ctx context.Context) (recovered int64, err error) {
	err = s.locked(ctx, dispatchLock, func(tx pgx.Tx) error {
		expired, err := tx.Exec(ctx, `
			UPDATE items SET state = 'pending', lease_until = NULL, lost_claims = lost_claims + (state = 'running')::int
			WHERE id = ANY (ARRAY(SELECT id FROM items WHERE state IN ('queued', 'running') AND lease_until < now() FOR UPDATE SKIP LOCKED))`)
		if err != nil {
			return err
		}
		recovered = expired.RowsAffected()
		rows, _ := tx.Query(ctx, `
			WITH ended AS (UPDATE jobs SET active = false, ended_at = now() WHERE active AND NOT EXISTS (SELECT FROM lanes WHERE job_id = jobs.id) RETURNING id, at_end)
			SELECT * FROM ended WHERE at_end IS NOT NULL`)
		endings, err := pgx.CollectRows(rows, pgx.RowToStructByPos[ending])
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, e := range endings {
			if err := s.queueEnding(ctx, &batch, e); err != nil {
				return err
			}
		}
		batch.Queue(`DELETE FROM workers WHERE alive_until < now() - interval '1 hour'`)
		return tx.SendBatch(ctx, &batch).Close()
	})
	return recovered, err
}

// CountPending counts the items of running jobs that wait for a worker, up to 100,000.
func (s *Store) CountPending(ctx context.Context) (pending int, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT count(*) FROM (SELECT FROM items WHERE state = 'pending' AND job_id = ANY (ARRAY(SELECT id FROM jobs WHERE active)) LIMIT 100000) waiting`).Scan(&pending)
	return pending, err
}
