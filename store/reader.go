package store

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// connectReader opens the unprivileged login for users' SQL. A role switched to
// within the owner's session would not do, since a query could switch back.
func (s *Store) connectReader(ctx context.Context) (*pgx.Conn, error) {
	config := s.pool.Config().ConnConfig
	if s.readerURL != "" {
		given, err := parseURL(s.readerURL)
		if err != nil {
			return nil, fmt.Errorf("SLUICE_SQL_URL: %w", err)
		}
		config = given.ConnConfig
	} else {
		var err error
		config.User = "sluice_reader_" + s.id
		if config.Password, err = s.prepareReader(ctx, config.User); err != nil {
			return nil, fmt.Errorf("create the login for SQL (or set SLUICE_SQL_URL to one that can read only the schema sluice): %w", err)
		}
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect as the login for SQL (SLUICE_SQL_URL can name another): %w", err)
	}
	return conn, nil
}

// prepareReader creates the login if it is missing, as it is after a restore to
// another server, and grants it any view that it lacks.
func (s *Store) prepareReader(ctx context.Context, role string) (password string, err error) {
	err = s.locked(ctx, setupLock, func(tx pgx.Tx) error {
		var database string
		var exists bool
		err := tx.QueryRow(ctx, `SELECT reader_password, current_database(), EXISTS (SELECT FROM pg_roles WHERE rolname = $1) FROM ledger`, role).
			Scan(&password, &database, &exists)
		if err != nil {
			return err
		}
		name := pgx.Identifier{role}.Sanitize()
		if !exists {
			// The password is hexadecimal, from the ledger's own default.
			if _, err := tx.Exec(ctx, fmt.Sprintf(`CREATE ROLE %s LOGIN PASSWORD '%s'`, name, password)); err != nil {
				return err
			}
		}
		var lacking bool
		err = tx.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = 'sluice'::regnamespace AND NOT has_table_privilege($1, oid, 'SELECT'))`, role).Scan(&lacking)
		if err != nil || !lacking {
			return err
		}
		_, err = tx.Exec(ctx, fmt.Sprintf(`GRANT CONNECT ON DATABASE %[2]s TO %[1]s; GRANT USAGE ON SCHEMA sluice TO %[1]s; GRANT SELECT ON ALL TABLES IN SCHEMA sluice TO %[1]s`,
			name, pgx.Identifier{database}.Sanitize()))
		return err
	})
	return password, err
}
