package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// ErrNoJob is wrapped by the error for an id that no job has.
var ErrNoJob = errors.New("there is no job")

// A State is where a job stands.
type State string

// The states of a job.
const (
	StateRunning   State = "running"
	StateDone      State = "done"
	StateCancelled State = "cancelled"
)

// Pending is the key in Job.Counts of the items that have no status yet.
const Pending = "pending"

// A Job is a submission and its progress.
type Job struct {
	ID         int64     `json:"job"`
	Kind       string    `json:"kind"`
	Collection string    `json:"collection"`
	State      State     `json:"state"`
	CreatedAt  time.Time `json:"created_at"`
	Total      int64     `json:"total"`
	// Counts has the items by status. Those that a cancelled job left open count
	// as "cancelled".
	Counts map[string]int64 `json:"counts"`
	ModelUsage
	Schedule string `json:"schedule"` // whose run it is, or empty
	// Unsure counts the records whose confidence is below extract.SureConfidence.
	Unsure int64 `json:"unsure"`
}

var selectJobs = fmt.Sprintf(`
	SELECT j.job, j.kind, coalesce(j.collection, ''), j.state, j.created_at, coalesce(c.total, 0), '{"pending": 0}' || coalesce(c.counts, '{}'),
		j.llm_calls, j.input_tokens, j.output_tokens, coalesce(j.schedule, ''), coalesce(c.unsure, 0)
	FROM sluice.jobs j, LATERAL (
		SELECT sum(n) AS total, jsonb_object_agg(status, n) AS counts, sum(unsure) AS unsure
		FROM (SELECT status, sum(weight) AS n, count(*) FILTER (WHERE confidence < %v) AS unsure FROM sluice.items WHERE job = j.job GROUP BY status) by_status
	) c`, extract.SureConfidence)

// Job returns one job.
func (s *Store) Job(ctx context.Context, id int64) (Job, error) {
	rows, _ := s.pool.Query(ctx, selectJobs+` WHERE j.job = $1`, id)
	job, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Job])
	return job, orNoJob(err, id)
}

// Tally gives the counts for a person, the largest first: "12 ok, 1 failed".
func (j Job) Tally() string {
	var parts []string
	mostFirst := func(a, b string) int { return cmp.Or(cmp.Compare(j.Counts[b], j.Counts[a]), cmp.Compare(a, b)) }
	for _, status := range slices.SortedFunc(maps.Keys(j.Counts), mostFirst) {
		if j.Counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", j.Counts[status], status))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no items")
}

// Jobs returns those before one, or for 0 the latest, the newest first.
func (s *Store) Jobs(ctx context.Context, before int64, limit int) ([]Job, error) {
	rows, _ := s.pool.Query(ctx, selectJobs+` WHERE j.job < $2 ORDER BY j.job DESC LIMIT $1`, limit, cmp.Or(before, math.MaxInt64))
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Job])
}

func orNoJob(err error, id int64) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return fmt.Errorf("%w %d", ErrNoJob, id)
	}
	return err
}

// HasRunningJobs reports whether any may have open items. It is false if the database is away.
func (s *Store) HasRunningJobs(ctx context.Context) (has bool) {
	_ = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM jobs WHERE active)`).Scan(&has)
	return has
}

// Spec returns what a job's items share.
func (s *Store) Spec(ctx context.Context, job int64) (spec json.RawMessage, err error) {
	err = s.pool.QueryRow(ctx, `SELECT spec FROM jobs WHERE id = $1`, job).Scan(&spec)
	return spec, orNoJob(err, job)
}

// Collections returns the collections that a job writes to.
func (s *Store) Collections(ctx context.Context, job int64) ([]Collection, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT c.name, c.schema FROM jobs j JOIN collections c ON c.id = ANY (j.collection_ids)
		WHERE j.id = $1 ORDER BY array_position(j.collection_ids, c.id)`, job)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Collection])
}

// A Reason counts the items that ended, or are waiting, for one cause.
type Reason struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Count  int64  `json:"count"`
}

// A Report is a job with its most common reasons.
type Report struct {
	Job
	Reasons []Reason `json:"reasons"`
}

// ReportedReasons is how many a Report has at most.
const ReportedReasons = 10

// Report returns a job's.
func (s *Store) Report(ctx context.Context, job int64) (r Report, err error) {
	if r.Job, err = s.Job(ctx, job); err == nil {
		r.Reasons, err = s.Reasons(ctx, job, ReportedReasons)
	}
	return r, err
}

// Reasons returns a job's most common reasons.
func (s *Store) Reasons(ctx context.Context, job int64, limit int) ([]Reason, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT status, reason, sum(weight) FROM sluice.items WHERE job = $1 AND reason IS NOT NULL
		GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT $2`, job, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Reason])
}

// reopen gives a finished item a fresh start.
const reopen = `state = 'pending', due_at = now(), attempts = 0, throttles = 0, lost_claims = 0, status = NULL, reason = NULL, result = NULL, confidence = NULL, finished_at = NULL`

// ErrCancelled is wrapped by the error for retrying a job that was.
var ErrCancelled = errors.New("was cancelled")

// Retry opens a job's failed items again with fresh attempts, and returns how
// many there were. Items of any other status stay as they are.
func (s *Store) Retry(ctx context.Context, job int64) (retried int64, err error) {
	err = s.locked(ctx, dispatchLock, func(tx pgx.Tx) error {
		var cancelled bool
		if err := tx.QueryRow(ctx, `UPDATE jobs SET active = true WHERE id = $1 RETURNING cancelled_at IS NOT NULL`, job).Scan(&cancelled); err != nil {
			return orNoJob(err, job)
		}
		if cancelled {
			return fmt.Errorf("job %d %w: submit it again", job, ErrCancelled)
		}
		return tx.QueryRow(ctx, `
			WITH opened AS (
				UPDATE items SET `+reopen+`
				WHERE job_id = $1 AND status = 'failed' RETURNING host
			), lane AS (
				INSERT INTO lanes (job_id, host) SELECT DISTINCT $1::bigint, host FROM opened ON CONFLICT DO NOTHING
			)
			SELECT count(*) FROM opened`, job).Scan(&retried)
	})
	return retried, err
}

// Cancel stops a job. What has finished is kept, and what is running is dropped.
// A job that is done stays done.
func (s *Store) Cancel(ctx context.Context, job int64) error {
	return s.locked(ctx, dispatchLock, func(tx pgx.Tx) error { return cancelJob(ctx, tx, job) })
}

// cancelJob needs dispatchLock.
func cancelJob(ctx context.Context, tx pgx.Tx, job int64) error {
	var state State
	if err := tx.QueryRow(ctx, `SELECT state FROM sluice.jobs WHERE job = $1`, job).Scan(&state); err != nil || state != StateRunning {
		return orNoJob(err, job)
	}
	var batch pgx.Batch
	batch.Queue(`UPDATE items SET state = 'pending', lease_until = NULL WHERE job_id = $1 AND state IN ('queued', 'running')`, job)
	batch.Queue(`DELETE FROM lanes WHERE job_id = $1`, job)
	batch.Queue(`UPDATE jobs SET cancelled_at = now(), active = false WHERE id = $1`, job)
	return tx.SendBatch(ctx, &batch).Close()
}

// Unseen returns those of some keys that no item of a job has, by their index.
func (s *Store) Unseen(ctx context.Context, job int64, keys []string) ([]int, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT n - 1 FROM unnest($2::text[]) WITH ORDINALITY given (key, n)
		WHERE (SELECT id FROM items WHERE job_id = $1 AND md5(items.key) = md5(given.key)) IS NULL ORDER BY n`, job, keys)
	return pgx.CollectRows(rows, pgx.RowTo[int])
}
