// Package service is what Sluice does for other programs. Its requests come from a caller
// who is not at the keyboard, so none can name a local file, and each reply is bounded.
//
// The jsonschema tags describe the requests to that caller.
package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sluice/sluice/internal/app"
	"github.com/sluice/sluice/internal/search"
	"github.com/sluice/sluice/store"
)

// A Service is safe for concurrent use.
type Service struct {
	app *app.App

	life      context.Context
	stop      func()
	following sync.WaitGroup
}

// New returns a service that sees the jobs submitted to it through. It must be closed.
func New(ctx context.Context, a *app.App) *Service {
	life, stop := context.WithCancel(ctx)
	s := &Service{app: a, life: life}
	s.stop = func() {
		stop()
		s.following.Wait()
	}
	return s
}

// Close stops any worker that the service runs. Its jobs stay in the ledger.
func (s *Service) Close() { s.stop() }

// ErrRequest is wrapped by the error for a request that is wrong in itself.
var ErrRequest = errors.New("bad request")

// IsBadRequest reports whether an error is the caller's.
func IsBadRequest(err error) bool {
	return errors.Is(err, ErrRequest) || errors.Is(err, store.ErrCollection) || errors.Is(err, search.ErrFilter)
}

// bad marks an error as the caller's. It passes nil through.
func bad(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrRequest, err)
}

// limit returns the usual limit for 0, and refuses one that is out of bounds.
func limit(given, usual, most int) (int, error) {
	if given < 0 || given > most {
		return 0, bad(fmt.Errorf("the limit must be from 1 to %d", most))
	}
	return cmp.Or(given, usual), nil
}
