package tasks

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/internal/hn"
	"github.com/sluice/sluice/internal/search"
	"github.com/sluice/sluice/store"
)

// DefaultConcurrency is the number of items that a worker runs at once.
const DefaultConcurrency = 32

const (
	dispatchInterval = 100 * time.Millisecond
	// pollInterval is how soon an idle worker sees a task; asynq's default is a second.
	pollInterval = 20 * time.Millisecond
	// monitorInterval is how soon a due schedule, watch or recheck is noticed.
	monitorInterval = 500 * time.Millisecond
	// outboxInterval is the same for an alert.
	outboxInterval = 100 * time.Millisecond
	// beatsPerLease lets a claim survive several missed heartbeats.
	beatsPerLease = 10
	// beatsPerLife is how many a worker may miss and still count as alive.
	beatsPerLife = 4
)

// WorkerOptions says how a worker runs.
type WorkerOptions struct {
	Concurrency  int  // DefaultConcurrency if zero
	AllowPrivate bool // fetch from loopback, private and link-local addresses too
	// Model is asked for what the free tiers miss. It may be nil.
	Model extract.Model
	HN    HNOptions
	// Embedder embeds what is stored, for semantic search. It may be nil.
	Embedder Embedder
	// NoIndex leaves all upkeep of the search index to other processes.
	NoIndex bool
	// Grace is how long running items may go on once the worker is told to stop.
	// Those that need longer go back to the ledger, at no cost.
	Grace  time.Duration
	Logger *slog.Logger // nil for no log
}

type worker struct {
	*Queue
	id       string
	slots    int
	log      *slog.Logger
	handlers map[string]handler // by kind of item
	watcher  watcher
	courier  *courier
	index    *search.Index // or nil
	claims   claims
	wake     chan struct{}
}

// Work runs a worker until ctx ends, and then stops it gracefully. It outlasts
// restarts of PostgreSQL and Redis.
func (q *Queue) Work(ctx context.Context, options WorkerOptions) error {
	fetcher := fetch.New(fetch.NewRedisLimiter(q.redis), options.AllowPrivate)
	defer fetcher.Close()
	news := hn.New(options.HN)
	defer news.Close()
	w := &worker{
		Queue:    q,
		id:       rand.Text()[:12],
		slots:    cmp.Or(options.Concurrency, DefaultConcurrency),
		handlers: map[string]handler{extractKind: newExtractor(q.store, fetcher, options.Model).run, HNKind: crawler{q.store, news}.run},
		watcher:  watcher{q.store, news, q.lease},
		wake:     make(chan struct{}, 1),
	}
	w.log = cmp.Or(options.Logger, slog.New(slog.DiscardHandler)).With("worker", w.id)
	poster := fetch.New(new(fetch.MemoryLimiter), options.AllowPrivate) // a webhook's pause is not its host's pages'
	defer poster.Close()
	w.courier = &courier{store: q.store, fetcher: poster, log: w.log, lease: q.lease}
	if !options.NoIndex {
		w.index = &search.Index{Store: q.store, Embedder: options.Embedder}
	}
	return w.serve(ctx, options.Grace)
}

func (w *worker) serve(ctx context.Context, grace time.Duration) error {
	if err := w.beat(ctx); err != nil {
		return fmt.Errorf("register the worker: %w", err)
	}
	lasting := context.WithoutCancel(ctx)
	working, stopWorking := context.WithCancel(lasting)
	defer stopWorking()
	server := asynq.NewServerFromRedisClient(w.redis, asynq.Config{
		Concurrency:       w.slots,
		Queues:            map[string]int{w.name: 1},
		TaskCheckInterval: pollInterval,
		ShutdownTimeout:   grace + settleTimeout,
		Logger:            asynqLog{w.log},
		LogLevel:          asynq.WarnLevel,
	})
	// Work runs under the worker's context and not the task's, which asynq cancels
	// when Redis loses the task: that does not make the ledger's claim stale.
	err := server.Start(asynq.HandlerFunc(func(_ context.Context, task *asynq.Task) error { return w.handle(working, task) }))
	if err != nil {
		return err
	}
	w.log.Info("worker started", "concurrency", w.slots)

	beating, stopBeating := context.WithCancel(lasting)
	var loops sync.WaitGroup
	loops.Go(func() { w.loop(ctx, "dispatch", dispatchInterval, w.wake, whole(w.dispatch)) })
	loops.Go(func() { w.loop(ctx, "reconcile", w.lease/beatsPerLease, nil, whole(w.reconcile)) })
	loops.Go(func() { w.loop(beating, "heartbeat", w.lease/beatsPerLease, nil, whole(w.beat)) })
	loops.Go(func() { w.loop(ctx, "outbox", outboxInterval, nil, whole(w.courier.pass)) })
	loops.Go(func() { w.loop(ctx, "schedules", monitorInterval, nil, w.tick) })
	loops.Go(func() { w.loop(ctx, "watching", monitorInterval, nil, w.watcher.advance) })
	loops.Go(func() { w.loop(ctx, "rechecking", monitorInterval, nil, w.watcher.recheck) })

	if w.index != nil {
		loops.Go(func() { w.loop(ctx, "indexing", monitorInterval, nil, w.upkeep(w.index.IndexSome)) })
		loops.Go(func() { w.loop(ctx, "embedding", monitorInterval, nil, w.upkeep(w.index.EmbedSome)) })
	}

	<-ctx.Done()
	w.log.Info("worker stopping", "running", len(w.claims.list()))
	defer time.AfterFunc(grace, stopWorking).Stop()
	server.Shutdown()
	stopBeating()
	loops.Wait()
	w.courier.sending.Wait()
	leaving, cancel := context.WithTimeout(lasting, 2*time.Second)
	defer cancel()
	if err := w.store.Leave(leaving, w.id); err != nil {
		w.log.Warn("leaving failed", "error", err)
	}
	return nil
}

// loop runs pass at each interval, and sooner when woken. It logs a run of
// failures once, and slows down during it.
func (w *worker) loop(ctx context.Context, name string, interval time.Duration, wake <-chan struct{}, pass func(context.Context) error) {
	failing := false
	for ctx.Err() == nil {
		err := pass(ctx)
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

func (w *worker) wakeDispatcher() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// beat renews the worker's claims, and stops the work on those that it has lost.
func (w *worker) beat(ctx context.Context) error {
	stale, err := w.store.Beat(ctx, store.Heartbeat{
		Worker: w.id, Concurrency: w.slots, Life: w.lease / beatsPerLease * beatsPerLife, Claims: w.claims.list(), Lease: w.lease,
	})
	w.claims.drop(stale...)
	return err
}

func (w *worker) reconcile(ctx context.Context) error {
	recovered, err := w.store.Reconcile(ctx)
	if recovered > 0 {
		w.log.Warn("items recovered from lost tasks or dead workers", "count", recovered)
	}
	return err
}

// asynqLog passes asynq's messages to the structured log.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Info(args ...any)  { l.log.Info(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Warn(args ...any)  { l.log.Warn(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Error(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Fatal(args ...any) { l.Error(args...) }
