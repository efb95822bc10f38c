package tasks

import (
	"context"
	"time"

	"github.com/sluice/sluice/internal/embed"
)

// An Embedder turns texts into vectors for semantic search.
type Embedder = embed.Embedder

// busyRest is how many times as long as it worked the index rests while items are running.
const busyRest = 19

// upkeep repeats a step of the search index's until it has nothing to do. It leaves nearly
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
