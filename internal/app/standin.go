package app

import (
	"context"
	"time"

	"github.com/sluice/sluice/store"
	"github.com/sluice/sluice/tasks"
)

// A standIn is a worker that runs in this process because no other was alive.
type standIn struct {
	queue   *tasks.Queue
	ledger  *store.Store
	options tasks.WorkerOptions
	stop    func() // nil while it does not run
	stopped chan struct{}
}

func (a *App) newStandIn(ctx context.Context) (s *standIn, err error) {
	s = new(standIn)
	if s.queue, s.ledger, err = a.Queue(ctx); err == nil {
		s.options, err = a.WorkerOptions()
	}
	return s, err
}

// running also notices a worker that could not start.
func (s *standIn) running() bool {
	select {
	case <-s.stopped:
		s.close()
	default:
	}
	return s.stop != nil
}

// stepIn starts the worker unless any is alive.
func (s *standIn) stepIn(ctx context.Context) {
	if s.running() {
		return
	} else if alive, err := s.ledger.Workers(ctx); err != nil || alive > 0 {
		return
	}
	RoomForPages()
	working, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	s.stop, s.stopped = stop, stopped
	go func() {
		defer close(stopped)
		if s.queue.Work(working, s.options) != nil {
			time.Sleep(time.Second) // before the next try
		}
	}()
}

func (s *standIn) close() {
	if s.stop != nil {
		s.stop()
		<-s.stopped
		s.stop, s.stopped = nil, nil
	}
}

// StandBy runs a worker from the moment that items wait and none is alive, until ctx ends.
func (a *App) StandBy(ctx context.Context) error {
	s, err := a.newStandIn(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	for {
		if !s.running() && s.ledger.HasRunningJobs(ctx) {
			s.stepIn(ctx)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(2 * pollInterval):
		}
	}
}
