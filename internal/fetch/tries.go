package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sluice/sluice/extract"
)

const (
	maxAttempts = 6
	// maxThrottles ends a page whose site never stops asking for a pause.
	maxThrottles = 20
	firstBackoff = 500 * time.Millisecond
)

// Tries counts what has been spent on one page.
type Tries struct {
	Attempts  int
	Throttles int
}

// Spend counts a passing failure. It returns how long to wait, or a refusal once
// nothing is left.
func (t *Tries) Spend(later *Later) (time.Duration, *Refusal) {
	switch later.Cause {
	case Fault:
		if t.Attempts++; t.Attempts >= maxAttempts {
			return 0, refuse(cmp.Or(later.Status, extract.StatusFailed), "%s (tried %d times)", later.Reason, maxAttempts)
		}
		backoff := firstBackoff << (t.Attempts - 1)
		return max(later.Wait, backoff*3/4+rand.N(backoff/2)), nil
	case Throttled:
		if t.Throttles++; t.Throttles >= maxThrottles {
			return 0, refuse(extract.StatusFailed, "%s and asked for a pause %d times: lower --rate", later.Reason, maxThrottles)
		}
	case NotYet, Offline:
	}
	return later.Wait, nil
}

// maxSittingWait is the longest that a person at a terminal is kept waiting.
const maxSittingWait = 2 * time.Minute

// Persist repeats an attempt until it ends in something other than a Later. It
// is for callers with no ledger to wait in, so it also gives up when offline.
func Persist[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	var tries Tries
	for {
		result, err := attempt()
		later, ok := errors.AsType[*Later](err)
		if !ok {
			return result, err
		}
		wait, refusal := tries.Spend(later)
		switch {
		case refusal != nil:
			return result, refusal
		case later.Cause == Offline:
			return result, refuse(extract.StatusFailed, "%s", later.Reason)
		case wait > maxSittingWait:
			return result, &Refusal{Status: extract.StatusFailed, Reason: fmt.Sprintf("%s, and the wait is over %s: a queued job would sit it out", later.Reason, maxSittingWait)}
		}
		if err := sleep(ctx, wait); err != nil {
			return result, err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
