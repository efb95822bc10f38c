package tasks

import (
	"context"
	"time"
)

// gathering is how long a loop that was woken waits for more of the same, to do them in one pass.
const gathering = 5 * time.Millisecond

// loop runs pass at each interval, and sooner when woken. It logs a run of
// failures once, and slows down during it.
func (w *worker) loop(ctx context.Context, name string, interval time.Duration, wake <-chan struct{}, pass func(context.Context) error) {
	failing := false
	for ctx.Err() == nil {
		err := pass(ctx)
		if err != nil && ctx.Err() == nil {
			w.metrics.failures.WithLabelValues(name).Inc()
		}
		if err != nil && !failing && ctx.Err() == nil {
			w.log.Warn(name+" is failing", "error", err)
		} else if err == nil && failing {
			w.log.Info(name + " has recovered")
		}
		pause, early := interval, wake
		if failing = err != nil; failing {
			pause, early = max(interval, time.Second), nil
		}
		select {
		case <-ctx.Done():
		case <-early:
			time.Sleep(gathering)
		case <-time.After(pause):
		}
	}
}

// whole makes a short pass run to its end: a dispatch cut in two would strand its items
// for a lease.
func whole(pass func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		bounded, cancel := context.WithTimeout(context.WithoutCancel(ctx), defaultLease)
		defer cancel()
		return pass(bounded)
	}
}

// busyRest is how many times as long as it worked upkeep rests while items are running.
const busyRest = 19

// upkeep repeats a step until it has nothing to do. It leaves nearly
// all of the machine to any items, so that extraction never waits for it.
func (w *worker) upkeep(step func(context.Context) (bool, error)) func(context.Context) error {
	return func(ctx context.Context) error {
		for {
			began := time.Now()
			if worked, err := step(ctx); err != nil || !worked {
				return err
			}
			for rested := time.Now().Add(busyRest * time.Since(began)); len(w.claims.list()) > 0 && time.Now().Before(rested) && ctx.Err() == nil; {
				time.Sleep(dispatchInterval)
			}
		}
	}
}
