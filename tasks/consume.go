package tasks

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/sluice/sluice/store"
)

// consume starts the worker's slots, each kind on its queues. Work runs under the worker's context
// and not the task's, which asynq cancels when Redis loses the task: that does not make the claim stale.
func (w *worker) consume(ctx context.Context, grace time.Duration) (shutDown func(), err error) {
	var servers []*asynq.Server
	shutDown = func() {
		var all sync.WaitGroup
		for _, server := range servers {
			all.Go(server.Shutdown)
		}
		all.Wait()
	}
	for _, kind := range []struct {
		slots  int
		queues map[string]int
	}{
		{w.slots, map[string]int{w.name + usualQueue: 1, w.name + urgentQueue: 1}},
		{store.UrgentSlots(w.slots), map[string]int{w.name + urgentQueue: 1}},
		{w.browsers, map[string]int{w.name + browserQueue: 1}},
	} {
		if kind.slots == 0 {
			continue
		}
		server := asynq.NewServerFromRedisClient(w.redis, asynq.Config{
			Concurrency:       kind.slots,
			Queues:            kind.queues,
			TaskCheckInterval: pollInterval,
			ShutdownTimeout:   grace + settleTimeout,
			Logger:            asynqLog{w.log},
			LogLevel:          asynq.WarnLevel,
		})
		if err := server.Start(asynq.HandlerFunc(func(_ context.Context, task *asynq.Task) error { return w.handle(ctx, task) })); err != nil {
			shutDown()
			return nil, err
		}
		servers = append(servers, server)
	}
	return shutDown, nil
}

// asynqLog passes asynq's messages to the structured log.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Info(args ...any)  { l.log.Info(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Warn(args ...any)  { l.log.Warn(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Error(args ...any) { l.log.Error(fmt.Sprint(args...), "from", "asynq") }
func (l asynqLog) Fatal(args ...any) { l.Error(args...) }
