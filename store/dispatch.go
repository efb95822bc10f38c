package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// A Ticket entitles its bearer to claim an item, until the item is dispatched again.
type Ticket struct {
	Item  int64
	Token int64
}

// A Dispatched is a ticket on its way to a worker.
type Dispatched struct {
	Ticket
	// Urgent marks a schedule's item, for which workers keep slots apart.
	Urgent bool
	// Browser marks an item for the browsers, which have a queue of their own.
	Browser bool
}

// Dispatch marks as queued the next due items, fairly across jobs and hosts, and
// returns their tickets. A ticket that is not claimed within the lease is void.
// Any number of processes may dispatch; they take turns.
func (s *Store) Dispatch(ctx context.Context, lease time.Duration) ([]Dispatched, error) {
	var tickets []Dispatched
	err := s.locked(ctx, dispatchLock, func(tx pgx.Tx) error {
		load, err := readLoad(ctx, tx)
		if err != nil {
			return err
		}
		lanes, err := readLanes(ctx, tx, load)
		if err != nil {
			return err
		}
		load.allot(lanes)
		tickets, err = serve(ctx, tx, lanes, lease)
		return err
	})
	return tickets, err
}

func readLoad(ctx context.Context, tx pgx.Tx) (*load, error) {
	l := &load{byJob: map[int64]int{}, byHost: map[string]int{}}
	var batch pgx.Batch
	batch.Queue(`SELECT coalesce(sum(concurrency), $1), coalesce(sum(browsers), 0) FROM workers WHERE alive_until > now()`, assumedSlots).QueryRow(func(row pgx.Row) error {
		return row.Scan(&l.slots, &l.browsers)
	})
	batch.Queue(`SELECT job_id, host, browser, count(*) FROM items WHERE state IN ('queued', 'running') GROUP BY 1, 2, 3`).Query(func(rows pgx.Rows) error {
		var flight lane
		var count int
		_, err := pgx.ForEachRow(rows, []any{&flight.job, &flight.host, &flight.browser, &count}, func() error {
			l.add(&flight, count)
			return nil
		})
		return err
	})
	return l, tx.SendBatch(ctx, &batch).Close()
}

// readLanes locks, for each job, the due lanes that have waited longest. While no worker has a
// browser, none is for one: its items then go to a worker that can say so.
func readLanes(ctx context.Context, tx pgx.Tx, l *load) ([]*lane, error) {
	room := max(l.free(), UrgentSlots(l.slots), l.freeBrowsers())
	rows, _ := tx.Query(ctx, `
		SELECT l.job_id, l.host, j.rate, j.schedule IS NOT NULL, greatest(l.due_at - clock_timestamp(), '0'),
			$5 AND (j.browser OR EXISTS (SELECT FROM scripted_hosts s WHERE s.host = l.host)),
			(SELECT count(*) FROM (
				SELECT FROM items i WHERE i.job_id = l.job_id AND i.host = l.host AND i.state = 'pending' AND i.due_at <= now()
				ORDER BY i.due_at LIMIT $2
			) due)
		FROM jobs j, LATERAL (
			SELECT * FROM lanes WHERE job_id = j.id AND due_at <= now() + $3::interval ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED
		) l
		WHERE j.active AND ($4 OR j.schedule IS NOT NULL OR j.browser) ORDER BY l.due_at`, room+len(l.byHost), room, lookahead, l.free() > 0, l.browsers > 0)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*lane, error) {
		var next lane
		return &next, row.Scan(&next.job, &next.host, &next.rate, &next.urgent, &next.early, &next.browser, &next.ready)
	})
}

// serve queues what each lane was granted and sends it to the back of the line.
// It drops the lanes that have nothing open.
func serve(ctx context.Context, tx pgx.Tx, lanes []*lane, lease time.Duration) ([]Dispatched, error) {
	if len(lanes) == 0 {
		return nil, nil
	}
	jobs, hosts := make([]int64, len(lanes)), make([]string, len(lanes))
	grants, rests := make([]int, len(lanes)), make([]time.Duration, len(lanes))
	browsed := []string{}
	for i, l := range lanes {
		if jobs[i], hosts[i], grants[i], rests[i] = l.job, l.host, l.granted, l.rest(); l.browser {
			browsed = append(browsed, fmt.Sprint(l.job, " ", l.host))
		}
	}
	var tickets []Dispatched
	var batch pgx.Batch
	batch.Queue(`
		WITH queued AS (
			UPDATE items SET state = 'queued', token = token + 1, lease_until = now() + $4::interval, browser = job_id || ' ' || host = ANY ($5)
			WHERE id = ANY (ARRAY(
				SELECT due.id FROM unnest($1::bigint[], $2::text[], $3::int[]) l (job_id, host, granted), LATERAL (
					SELECT id FROM items i WHERE i.job_id = l.job_id AND i.host = l.host AND i.state = 'pending' AND i.due_at <= now()
					ORDER BY i.due_at, i.id LIMIT l.granted
				) due))
			RETURNING id, token, job_id, host, browser
		)
		SELECT id, token, (SELECT schedule IS NOT NULL FROM jobs WHERE id = job_id), browser FROM queued ORDER BY row_number() OVER (PARTITION BY job_id, host ORDER BY id), id`,
		jobs, hosts, grants, lease, browsed).Query(func(rows pgx.Rows) (err error) {
		tickets, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Dispatched])
		return err
	})
	batch.Queue(`
		UPDATE lanes SET due_at = clock_timestamp() + l.rest FROM unnest($1::bigint[], $2::text[], $3::interval[]) l (job_id, host, rest)
		WHERE (lanes.job_id, lanes.host) = (l.job_id, l.host) AND l.rest >= '0'`, jobs, hosts, rests)
	batch.Queue(`
		DELETE FROM lanes USING unnest($1::bigint[], $2::text[]) l (job_id, host)
		WHERE (lanes.job_id, lanes.host) = (l.job_id, l.host)
			AND (SELECT id FROM items i WHERE i.job_id = l.job_id AND i.host = l.host AND i.state = 'pending' ORDER BY i.due_at LIMIT 1) IS NULL
			AND (l.job_id, l.host) NOT IN (SELECT job_id, host FROM items WHERE state IN ('queued', 'running'))`, jobs, hosts)
	return tickets, tx.SendBatch(ctx, &batch).Close()
}

// SetScripted notes whether a host's pages need a browser, and so where its items are dispatched.
func (s *Store) SetScripted(ctx context.Context, host string, scripted bool) error {
	statement := `DELETE FROM scripted_hosts WHERE host = $1`
	if scripted {
		statement = `INSERT INTO scripted_hosts VALUES ($1) ON CONFLICT DO NOTHING`
	}
	_, err := s.pool.Exec(ctx, statement, host)
	return err
}

// HasBrowsers reports whether any live worker has one.
func (s *Store) HasBrowsers(ctx context.Context) (has bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM workers WHERE alive_until > now() AND browsers > 0)`).Scan(&has)
	return has, err
}
