package app

import (
	"context"
	"fmt"
	"time"

	"github.com/sluice/sluice/store"
)

const (
	pollInterval = 100 * time.Millisecond
	// outagePatience is how long a wait outlasts a database that does not answer.
	outagePatience = 2 * time.Minute
)

// Wait follows a job to its end, calling progress as it goes. Whenever no worker
// is alive it runs one itself, and then stays until that has tried to send the job's alerts.
func (a *App) Wait(ctx context.Context, id int64, progress func(store.Job)) (store.Job, error) {
	worker, err := a.newStandIn(ctx)
	if err != nil {
		return store.Job{}, err
	}
	defer worker.close()
	worker.options.NoIndex = true // a model is too much to fetch and load for a worker that does not stay
	ledger := worker.ledger
	for answered, first := time.Now(), true; ; first = false {
		began := time.Now()
		job, err := ledger.Job(ctx, id)
		switch {
		case err == nil:
			if progress(job); job.State != store.StateRunning && (!worker.running() && !first || !hasUntriedAlerts(ctx, ledger, id)) {
				return job, nil
			}
			answered = began
		case time.Since(answered) > outagePatience:
			return job, fmt.Errorf("the database has not answered for %s: %w", outagePatience, err)
		}
		worker.stepIn(ctx)
		select {
		case <-ctx.Done():
			return job, ctx.Err()
		case <-time.After(max(pollInterval, 10*time.Since(began))): // counting a large job is not free
		}
	}
}

func hasUntriedAlerts(ctx context.Context, ledger *store.Store, job int64) bool {
	untried, _ := ledger.HasUntriedAlerts(ctx, job) // the next worker sends them in any case
	return untried
}
