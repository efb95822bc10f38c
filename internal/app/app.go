// Package app wires Sluice's parts together under the settings, for the commands.
package app

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/sluice/sluice/internal/config"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/internal/hn"
	"github.com/sluice/sluice/internal/library"
	"github.com/sluice/sluice/internal/llm"
	"github.com/sluice/sluice/internal/local"
	"github.com/sluice/sluice/store"
	"github.com/sluice/sluice/tasks"
)

// An App opens each part on first need, and starts the local stack for any server
// that the settings do not name. It is not safe for concurrent use.
type App struct {
	Settings config.Settings
	Progress io.Writer

	store   *store.Store
	queue   *tasks.Queue
	fetcher *fetch.Client
	model   *llm.Model
	folder  *library.Folder
	tally   llm.Tally
	closers []func()
}

// Defer adds to what Close does.
func (a *App) Defer(closer func()) { a.closers = append(a.closers, closer) }

// Close closes what was opened, the latest first. The local stack keeps running.
func (a *App) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
}

// Stack returns the local stack.
func (a *App) Stack() local.Stack {
	return local.Stack{Home: a.Settings.Home, Cache: a.Settings.Cache, Progress: a.Progress}
}

// ownServer returns the URL that the settings give in place of a local server, or
// "", and the name of that setting.
func (a *App) ownServer(server local.Server) (url, setting string) {
	if server == local.Postgres {
		return a.Settings.DatabaseURL, "SLUICE_DATABASE_URL"
	}
	return a.Settings.RedisURL, "SLUICE_REDIS_URL"
}

// connect calls open with a server's URL, and says whose URL it was if that fails.
func (a *App) connect(ctx context.Context, server local.Server, open func(url string) error) error {
	url, setting := a.ownServer(server)
	if url != "" {
		if err := open(url); err != nil {
			return fmt.Errorf("%w\nCheck %s, or unset it to use the local stack", err, setting)
		}
		return nil
	}
	url, err := a.Stack().Up(ctx, server)
	if err != nil {
		return err
	}
	return open(url)
}

// Store returns the database, migrated.
func (a *App) Store(ctx context.Context) (*store.Store, error) {
	if a.store != nil {
		return a.store, nil
	}
	err := a.connect(ctx, local.Postgres, func(url string) (err error) {
		a.store, err = store.Open(ctx, store.Options{URL: url, ReaderURL: a.Settings.SQLURL})
		return err
	})
	if err == nil {
		a.Defer(a.store.Close)
	}
	return a.store, err
}

// Queue returns the queue, and opens the store too.
func (a *App) Queue(ctx context.Context) (*tasks.Queue, *store.Store, error) {
	if _, err := a.Store(ctx); err != nil || a.queue != nil {
		return a.queue, a.store, err
	}
	err := a.connect(ctx, local.Redis, func(url string) (err error) {
		a.queue, err = tasks.Open(ctx, tasks.Options{Store: a.store, RedisURL: url})
		return err
	})
	if err == nil {
		a.Defer(func() { _ = a.queue.Close() })
	}
	return a.queue, a.store, err
}

// WorkerOptions returns the options that the settings give a worker.
func (a *App) WorkerOptions() (tasks.WorkerOptions, error) {
	options := tasks.WorkerOptions{AllowPrivate: a.Settings.AllowPrivate, HN: a.Settings.HN}
	if !a.HasModel() {
		return options, nil
	}
	model, err := a.Model()
	options.Model = model
	return options, err
}

// Fetcher returns a client whose rate limit covers this process alone.
func (a *App) Fetcher() *fetch.Client {
	if a.fetcher == nil {
		a.fetcher = fetch.New(new(fetch.MemoryLimiter), a.Settings.AllowPrivate)
		a.Defer(a.fetcher.Close)
	}
	return a.fetcher
}

// HN returns a client of Hacker News that repeats a request which fails.
func (a *App) HN() *hn.Client {
	client := hn.New(a.Settings.HN)
	a.Defer(client.Close)
	return client.Patient()
}
