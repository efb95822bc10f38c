package app

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// StartWorker runs this program in the background with some arguments that make it a
// worker, under the same settings.
func (a *App) StartWorker(ctx context.Context, args ...string) error {
	if _, err := a.WorkerOptions(); err != nil {
		return err
	}
	_, ledger, err := a.Queue(ctx) // so that the servers are not the worker's children
	if err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), program, args...)
	home, _ := filepath.Abs(a.Settings.Home) // either fails only without a working folder
	cache, _ := filepath.Abs(a.Settings.Cache)
	// By the environment, where other users cannot see the passwords.
	cmd.Env = append(os.Environ(), "SLUICE_HOME="+home, "SLUICE_CACHE="+cache, "SLUICE_DATABASE_URL="+a.Settings.DatabaseURL,
		"SLUICE_REDIS_URL="+a.Settings.RedisURL, "SLUICE_ALLOW_PRIVATE="+strconv.FormatBool(a.Settings.AllowPrivate))
	return a.Stack().StartWorker(ctx, cmd, func() bool {
		alive, _ := ledger.Workers(ctx) // asked again
		return alive > 0
	})
}
