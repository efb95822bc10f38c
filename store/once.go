package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Once makes a submission safe to repeat, for as long as its job is kept. Its zero value does not.
type Once struct {
	Key    string // of the caller's choosing
	Digest string // of all else that was asked for
}

// ErrKeyReused refuses a submission that has the key of a different one.
var ErrKeyReused = errors.New("that idempotency key was used for another request")

// earlier waits for any submission in progress under the key, and returns its receipt or none.
func (o Once) earlier(ctx context.Context, tx pgx.Tx) (receipt Receipt, err error) {
	if o.Key == "" {
		return receipt, nil
	}
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1::int, hashtext($2))`, onceLock, o.Key); err != nil {
		return receipt, err
	}
	var digest string
	switch err := tx.QueryRow(ctx, `SELECT digest, receipt FROM submissions WHERE key = $1`, o.Key).Scan(&digest, &receipt); {
	case errors.Is(err, pgx.ErrNoRows):
		return receipt, nil
	case err == nil && digest != o.Digest:
		return receipt, ErrKeyReused
	default:
		receipt.Existing = true
		return receipt, err
	}
}

func (o Once) save(ctx context.Context, tx pgx.Tx, receipt Receipt) (err error) {
	if o.Key != "" {
		_, err = tx.Exec(ctx, `INSERT INTO submissions VALUES ($1, $2, $3, $4)`, o.Key, o.Digest, receipt.Job, receipt)
	}
	return err
}
