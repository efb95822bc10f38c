package tasks

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/sluice/sluice/store"
)

// claims is the set that a worker holds. Its zero value is ready.
type claims struct {
	mu     sync.Mutex
	cancel map[store.Ticket]context.CancelFunc
}

// hold adds a claim. The context that it returns ends if the claim is dropped.
func (c *claims) hold(ctx context.Context, ticket store.Ticket) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cancel == nil {
		c.cancel = map[store.Ticket]context.CancelFunc{}
	}
	c.cancel[ticket] = cancel
	return ctx, func() { c.drop(ticket) }
}

func (c *claims) drop(tickets ...store.Ticket) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, ticket := range tickets {
		if cancel, held := c.cancel[ticket]; held {
			cancel()
			delete(c.cancel, ticket)
		}
	}
}

func (c *claims) list() []store.Ticket {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.cancel))
}
