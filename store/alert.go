package store

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/alert"
)

type (
	// An Alert is one thing to tell a user.
	Alert = alert.Alert
	// A Webhook is where alerts go. With none they are only recorded.
	Webhook = alert.Webhook
)

// WebhookSecret is the key that this ledger's alerts are signed with.
func (s *Store) WebhookSecret() string { return s.webhookSecret }

// saveWebhook returns the webhook's id, or null for none.
func saveWebhook(ctx context.Context, tx pgx.Tx, w Webhook) (id pgtype.Int4, err error) {
	if w.URL != "" {
		err = tx.QueryRow(ctx, `INSERT INTO webhooks (url, slack) VALUES ($1, $2) ON CONFLICT (url, slack) DO UPDATE SET slack = $2 RETURNING id`, w.URL, w.Slack).Scan(&id)
	}
	return id, err
}

// queueAlert adds to the outbox, unless an alert has the same key. from is a query
// of its source, job and webhook, whose one parameter is $6.
func queueAlert(batch *pgx.Batch, from string, owner int64, key string, a Alert) {
	batch.Queue(`
		INSERT INTO alerts (key, type, text, url, data, source, job_id, webhook_id, state)
		SELECT nullif($1, ''), $2, $3, $4, $5, origin.*, CASE WHEN webhook_id IS NULL THEN 'recorded' ELSE 'pending' END
		FROM (`+from+`) origin ON CONFLICT (key) DO NOTHING`, key, a.Type, storable(a.Text), storable(a.URL), a.Data, owner)
}

func queueJobAlerts(batch *pgx.Batch, job int64, key string, alerts ...Alert) {
	for _, a := range alerts {
		queueAlert(batch, `SELECT coalesce(schedule, 'job ' || id), id, webhook_id FROM jobs WHERE id = $6`, job, key, a)
	}
}

// queueChanges raises a record's alerts. Each schedule, and else each set of rules with its
// webhook, has its own memory of the record, so that no other job can use up a change.
func queueChanges(ctx context.Context, tx pgx.Tx, batch *pgx.Batch, collection int32, c *Claim, outcome Outcome) error {
	var id [16]byte
	var memory alert.Memory
	var stored []byte
	err := tx.QueryRow(ctx, `
		INSERT INTO alert_memories AS m (id)
		SELECT md5(concat_ws(' ', schedule, webhook_id, spec->>'alerts', $2::int, $3::text))::uuid FROM jobs WHERE id = $1
		ON CONFLICT (id) DO UPDATE SET memory = m.memory
		RETURNING id, memory, (SELECT data FROM records WHERE collection_id = $2 AND md5(key) = md5($3))`, c.Job, collection, c.Work.Key).Scan(&id, &memory, &stored)
	if err != nil {
		return err
	}
	alerts, memory := outcome.Rules.Compare(memory, stored, alert.Sight{URL: c.Work.URL, Data: outcome.Record.Data, Input: c.Work.Input})
	queueJobAlerts(batch, c.Job, "", alerts...)
	batch.Queue(`UPDATE alert_memories SET memory = $2 WHERE id = $1`, id, memory)
	return nil
}

// redirectAlerts sends a source's undelivered alerts to its webhook, if that is a new one.
const redirectAlerts = `
	UPDATE alerts SET webhook_id = $2, state = 'pending', attempts = 0, due_at = now() WHERE source = $1 AND state IN ('pending', 'failed') AND webhook_id <> $2`

// An ending is a job that has just ended, and when it reports that.
type ending struct {
	Job   int64
	AtEnd string
}

func (s *Store) queueEnding(ctx context.Context, batch *pgx.Batch, e ending) error {
	job, err := s.Report(ctx, e.Job)
	if err != nil || e.AtEnd == alert.Failures && job.Counts[string(extract.StatusOK)] == job.Total {
		return err
	}
	text := fmt.Sprintf("job %d is done: %s", job.ID, job.Tally())
	key := text // a retry that changes nothing says nothing
	for _, r := range job.Reasons {
		text += fmt.Sprintf("\n%d %s: %s", r.Count, r.Status, r.Reason)
	}
	queueJobAlerts(batch, job.ID, key, alert.New("job.finished", text, "", job))
	return nil
}

// A SentAlert is an alert and how its delivery stands.
type SentAlert struct {
	alert.Message
	State    string `json:"state"` // recorded, pending, delivered or failed
	Attempts int    `json:"attempts"`
	Reason   string `json:"reason"` // why the latest attempt failed
}

const alertColumns = `message_id, created_at, source, type, text, alerts.url, data, state, attempts, coalesce(reason, '')`

// Alerts streams the alerts of one source, or of all for "", the newest first. A limit
// of 0 is none.
func (s *Store) Alerts(ctx context.Context, source string, limit int) iter.Seq2[SentAlert, error] {
	return stream(ctx, s, pgx.RowToStructByPos[SentAlert], `
		SELECT `+alertColumns+` FROM alerts WHERE $1 IN (source, '') ORDER BY id DESC LIMIT nullif($2::bigint, 0)`, storable(source), limit)
}

// RetryAlerts gives the alerts that failed or wait for another attempt a fresh start,
// and counts them.
func (s *Store) RetryAlerts(ctx context.Context) (int64, error) {
	retried, err := s.pool.Exec(ctx, `
		WITH unpaused AS (UPDATE webhooks SET due_at = now() WHERE id IN (SELECT webhook_id FROM alerts WHERE `+troubled+`))
		UPDATE alerts SET state = 'pending', attempts = 0, due_at = now() WHERE `+troubled)
	return retried.RowsAffected(), err
}

const troubled = `state IN ('failed', 'pending') AND reason IS NOT NULL`

// TroubledAlerts counts those of the last week whose latest attempt failed.
func (s *Store) TroubledAlerts(ctx context.Context) (count int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT count(*) FROM alerts WHERE created_at > now() - interval '7 days' AND `+troubled).Scan(&count)
	return count, err
}

// HasUntriedAlerts reports whether a job has, or is about to have, an alert that no
// worker has tried to send and that is not held up.
func (s *Store) HasUntriedAlerts(ctx context.Context, job int64) (untried bool, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT active AND at_end IS NOT NULL
			OR coalesce((SELECT bool_and(reason IS NULL) FROM alerts WHERE job_id = $1 AND webhook_id = jobs.webhook_id AND state = 'pending'), false)
		FROM jobs WHERE id = $1`, job).Scan(&untried)
	return untried, err
}

// A Delivery is the turn to send one alert to its webhook.
type Delivery struct {
	SentAlert
	To Webhook
}

// TakeDeliveries returns the next alert of each webhook whose turn has come. No other
// caller gets that webhook until the attempt is noted or the lease ends.
func (s *Store) TakeDeliveries(ctx context.Context, lease time.Duration) ([]Delivery, error) {
	rows, _ := s.pool.Query(ctx, `
		WITH due AS (
			SELECT w.id, next.id AS alert_id FROM webhooks w, LATERAL (
				SELECT id FROM alerts WHERE webhook_id = w.id AND state = 'pending' AND due_at <= now() ORDER BY due_at, id LIMIT 1
			) next
			WHERE w.due_at <= now() LIMIT 100 FOR NO KEY UPDATE OF w SKIP LOCKED
		), taken AS (
			UPDATE webhooks w SET due_at = now() + $1::interval FROM due WHERE w.id = due.id RETURNING alert_id, url, slack
		)
		SELECT `+alertColumns+`, jsonb_build_object('URL', taken.url, 'Slack', slack) FROM taken JOIN alerts ON id = alert_id`, lease)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Delivery])
}

// An Attempt is how a Delivery went.
type Attempt struct {
	Failure string        // empty if it was delivered
	Retry   time.Duration // after a failure; 0 to give up
	Pause   time.Duration // until the webhook's next turn
}

// NoteAttempt logs an attempt, and saves the delivery's count of them.
func (s *Store) NoteAttempt(ctx context.Context, d Delivery, a Attempt) error {
	_, err := s.pool.Exec(ctx, `
		WITH noted AS (
			UPDATE alerts SET attempts = $2, reason = nullif($3, ''), due_at = now() + $4::interval,
				state = CASE WHEN $3 = '' OR state = 'delivered' THEN 'delivered' WHEN $4 = interval '0' THEN 'failed' ELSE 'pending' END
			WHERE message_id = $1 RETURNING id, webhook_id, reason
		), logged AS (
			INSERT INTO deliveries (alert_id, failure) SELECT id, reason FROM noted
		)
		UPDATE webhooks SET due_at = now() + $5::interval FROM noted WHERE webhooks.id = webhook_id`, d.ID, d.Attempts, storable(a.Failure), a.Retry, a.Pause)
	return err
}
