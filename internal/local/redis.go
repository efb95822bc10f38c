package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/redis/go-redis/v9"
)

type redisServer struct{ Stack }

func (redisServer) url(e endpoint) string {
	return fmt.Sprintf("redis://:%s@%s/0", e.Password, e.address())
}

func (redisServer) client(e endpoint) *redis.Client {
	return redis.NewClient(&redis.Options{Addr: e.address(), Password: e.Password, MaxRetries: -1, DialerRetries: 1, DialerRetryTimeout: 1})
}

func (r redisServer) ping(ctx context.Context, e endpoint) error {
	if !r.running(ctx, e) {
		return errors.New("it is not running")
	}
	client := r.client(e)
	defer client.Close()
	return client.Ping(ctx).Err()
}

// lifeline is a file that the server holds locked for as long as it lives. A
// process id would not do: after a restart of the machine it may be another's.
func (r redisServer) lifeline() string { return filepath.Join(r.folder(Redis), "alive") }

func (r redisServer) running(context.Context, endpoint) bool {
	lifeline := flock.New(r.lifeline())
	defer lifeline.Close()
	free, err := lifeline.TryRLock()
	return err == nil && !free
}

func (r redisServer) start(ctx context.Context, e endpoint) error {
	if err := os.MkdirAll(r.folder(Redis), 0o700); err != nil {
		return err
	}
	lifeline, err := os.OpenFile(r.lifeline(), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer lifeline.Close()
	if err := syscall.Flock(int(lifeline.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	log, err := os.OpenFile(r.Log(Redis), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	// The settings go in by standard input, where other users cannot see the password.
	cmd := r.command(ctx, "redis-server", "-")
	cmd.Stdin = strings.NewReader(fmt.Sprintf("bind 127.0.0.1\nport %d\nrequirepass %s\nappendonly yes\nsave \"\"\n", e.Port, e.Password))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = r.folder(Redis), log, log, []*os.File{lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // reaps it, should it end before this process
	return nil
}

func (r redisServer) stop(ctx context.Context, e endpoint) error {
	client := r.client(e)
	defer client.Close()
	if err := client.Shutdown(ctx).Err(); err != nil && r.ping(ctx, e) == nil {
		return err
	}
	return await(ctx, func() bool { return !r.running(ctx, e) })
}
