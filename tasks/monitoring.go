package tasks

import (
	"context"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/alert"
	"github.com/sluice/sluice/store"
)

// Monitoring makes a job recur, and says what it reports. Its zero value does neither.
type Monitoring struct {
	// Schedule, if set, runs the job now and then at each tick.
	Schedule *store.Schedule
	// Alerts are rules: "changed", "changed:FIELD", "FIELD<NUMBER", "restock",
	// "restock:FIELD", "finished" and "failures".
	Alerts  []string
	Webhook store.Webhook
}

// Check reports what is wrong with the monitoring of a job with some schemas.
func (m Monitoring) Check(schemas ...*extract.Schema) error {
	_, err := m.rules(schemas)
	return err
}

func (m Monitoring) rules(schemas []*extract.Schema) (alert.Rules, error) {
	if m.Schedule != nil {
		if err := m.Schedule.Check(); err != nil {
			return nil, err
		}
	}
	if err := m.Webhook.Check(); err != nil {
		return nil, err
	}
	return alert.ParseRules(m.Alerts, schemas...)
}

// submit stores a job and queues its first items.
func (q *Queue) submit(ctx context.Context, job store.Submission, m Monitoring, schemas []*extract.Schema) (store.Receipt, error) {
	rules, err := m.rules(schemas)
	if err != nil {
		return store.Receipt{}, err
	}
	job.Schedule, job.Webhook, job.AtEnd = m.Schedule, m.Webhook, rules.AtEnd()
	receipt, err := q.store.Submit(ctx, job)
	if err == nil {
		_ = q.dispatch(ctx) // a head start; the workers dispatch too
	}
	return receipt, err
}

// tick starts the runs that are due.
func (w *worker) tick(ctx context.Context) error {
	for {
		job, err := w.store.Tick(ctx)
		if err != nil || job == 0 {
			return err
		}
		w.log.Info("scheduled job started", "job", job)
	}
}
