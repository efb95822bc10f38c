// Package store keeps Sluice's ledger and its records in PostgreSQL.
//
// The ledger alone says what is to be done. An item is pending, then queued once
// Dispatch has issued a ticket for it, running once a worker has turned the
// ticket into a claim, and done once Finish commits. Package tasks drives those
// steps; other programs need only Job, Jobs, Results, Retry, Cancel and Query.
package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/sluice/sluice/migrations"
)

// privateSchema holds the tables. The schema "sluice" holds only views.
const privateSchema = "sluice_private"

// Keys of advisory locks.
const (
	setupLock    = 0x510ce_0001 // migrating, and creating the reader's login
	dispatchLock = 0x510ce_0002 // dispatching, and whatever opens or closes a job
	hnLock       = 0x510ce_0003 // writing items of Hacker News
	watchLock    = 0x510ce_0004 // changing several watches
	indexLock    = 0x510ce_0005 // adding or dropping texts, and embedding models
	childrenLock = 0x510ce      // with a job: adding items to it
	onceLock     = 0x510cf      // with a key: submitting under it
)

// Options says which database to open.
type Options struct {
	// URL is a PostgreSQL connection string. Its user must be able to create schemas.
	URL string
	// ReaderURL is the login that Query uses. If it is empty, Query creates one.
	ReaderURL string
}

// A Store is safe for concurrent use.
type Store struct {
	pool          *pgxpool.Pool
	id            string
	webhookSecret string
	readerURL     string
}

// Open connects and applies any missing migrations. Several processes may do so
// at once.
func Open(ctx context.Context, options Options) (*Store, error) {
	config, err := parseURL(options.URL)
	if err != nil {
		return nil, err
	}
	config.MaxConns = max(config.MaxConns, 8)
	config.ConnConfig.RuntimeParams["search_path"] = privateSchema + ", public, extensions" // where some hosts put pgvector
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	s := &Store{pool: pool, readerURL: options.ReaderURL}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("cannot reach the database: %w", err)
	}
	if err := s.migrate(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("migrate the database: %w", err)
	}
	return s, nil
}

func parseURL(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's own message repeats the URL, and cannot always find the password in it.
		return nil, errors.New("the database's URL is not valid: write postgres://user:password@host:5432/name")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.ConnConfig.RuntimeParams["application_name"] = "sluice"
	return config, nil
}

// Close waits for calls in progress and closes the connections.
func (s *Store) Close() { s.pool.Close() }

// ID tells this ledger from any other.
func (s *Store) ID() string { return s.id }

// migrate holds a lock on one connection while goose works on others. goose's own
// lock would not cover the schema that its table of versions lives in.
func (s *Store) migrate(ctx context.Context) error {
	db := stdlib.OpenDBFromPool(s.pool)
	defer db.Close()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.Files, goose.WithTableName(privateSchema+".migrations"))
	if err != nil {
		return err
	}
	return s.locked(ctx, setupLock, func(tx pgx.Tx) error {
		var exists bool
		if err := tx.QueryRow(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, privateSchema).Scan(&exists); err != nil {
			return err
		}
		if !exists {
			if _, err := s.pool.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS `+privateSchema); err != nil {
				return err
			}
		}
		if _, err := provider.Up(ctx); err != nil && strings.Contains(err.Error(), `extension "vector"`) {
			return fmt.Errorf("%w: install pgvector 0.8 on the server, and run CREATE EXTENSION vector in this database as a superuser", err)
		} else if err != nil {
			return err
		}
		current, known, err := provider.GetVersions(ctx)
		if err != nil {
			return err
		}
		if current > known {
			return fmt.Errorf("it is at version %d, and this program knows only %d: upgrade Sluice", current, known)
		}
		return s.pool.QueryRow(ctx, `SELECT id, webhook_secret FROM ledger`).Scan(&s.id, &s.webhookSecret)
	})
}

// locked runs a transaction under an advisory lock. The server ends it if this
// process freezes, so that one worker cannot stop all the others.
func (s *Store) locked(ctx context.Context, key int64, do func(pgx.Tx) error) error {
	patience := "10s"
	if key == setupLock {
		patience = "0" // a migration takes as long as it takes
	}
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT set_config('idle_in_transaction_session_timeout', $2, true), pg_advisory_xact_lock($1)`, key, patience); err != nil {
			return err
		}
		return do(tx)
	})
}

// stream yields a query's rows as they arrive. It holds a connection until it ends.
func stream[T any](ctx context.Context, s *Store, read pgx.RowToFunc[T], sql string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		rows, _ := s.pool.Query(ctx, sql, args...)
		defer rows.Close()
		for rows.Next() {
			if !yield(read(rows)) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(*new(T), err)
		}
	}
}
