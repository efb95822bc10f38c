package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// A Query is one statement of a user's SQL.
type Query struct {
	SQL     string
	Timeout time.Duration // a minute if zero
	// Columns is called once, before any row. It may be nil.
	Columns func(names []string) error
	// Row is called for each row, with its cells as JSON.
	Row func(cells []json.RawMessage) error
}

// Query runs a statement in a read-only transaction, under a login that sees only
// the views of the schema "sluice".
func (s *Store) Query(ctx context.Context, q Query) error {
	conn, err := s.connectReader(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	timeout := cmp.Or(q.Timeout, time.Minute)
	setup := fmt.Sprintf(`BEGIN READ ONLY; SET LOCAL statement_timeout = %d; SET LOCAL search_path = sluice, public; SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO'`,
		max(1, timeout.Milliseconds()))
	if _, err := conn.Exec(ctx, setup); err != nil {
		return err
	}
	// The extended protocol admits one statement only.
	rows, err := conn.Query(ctx, q.SQL, pgx.QueryExecModeExec)
	if err != nil {
		return explainQuery(err, timeout)
	}
	defer rows.Close()
	more := rows.Next()
	if err := rows.Err(); err != nil {
		return explainQuery(err, timeout)
	}
	fields := rows.FieldDescriptions()
	if q.Columns != nil {
		if err := q.Columns(columnNames(fields)); err != nil {
			return err
		}
	}
	for ; more; more = rows.Next() {
		cells := make([]json.RawMessage, len(fields))
		for i, text := range rows.RawValues() {
			cells[i] = cellJSON(conn.TypeMap(), fields[i].DataTypeOID, text)
		}
		if err := q.Row(cells); err != nil {
			return err
		}
	}
	return explainQuery(rows.Err(), timeout)
}

func explainQuery(err error, timeout time.Duration) error {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	switch {
	case !ok:
		return err
	case refusal.Code == "57014":
		return fmt.Errorf("the query ran past its time limit of %s", timeout)
	case refusal.Code == "25006", refusal.Code == "42501":
		return fmt.Errorf("%w: SQL here can only read the views of the schema sluice", err)
	case refusal.Hint != "":
		return fmt.Errorf("%w: %s", err, refusal.Hint)
	}
	return err
}

// columnNames numbers a name that comes again, so that no cell hides another.
func columnNames(fields []pgconn.FieldDescription) []string {
	names := make([]string, len(fields))
	taken := map[string]bool{}
	for i, field := range fields {
		names[i] = field.Name
		for n := 2; taken[names[i]]; n++ {
			names[i] = field.Name + "_" + strconv.Itoa(n)
		}
		taken[names[i]] = true
	}
	return names
}

// cellJSON converts a value in PostgreSQL's text form. Numbers keep all their
// digits, and types that JSON lacks become strings.
func cellJSON(types *pgtype.Map, oid uint32, text []byte) json.RawMessage {
	if text == nil {
		return json.RawMessage("null")
	}
	var cell any = string(text)
	switch oid {
	case pgtype.JSONOID, pgtype.JSONBOID, pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID:
		if json.Valid(text) { // NaN is not
			return json.RawMessage(string(text))
		}
	case pgtype.BoolOID, pgtype.TimestamptzOID, pgtype.TextArrayOID, pgtype.VarcharArrayOID, pgtype.BoolArrayOID, pgtype.JSONBArrayOID,
		pgtype.Int4ArrayOID, pgtype.Int8ArrayOID, pgtype.Float8ArrayOID, pgtype.NumericArrayOID, pgtype.TimestamptzArrayOID:
		known, _ := types.TypeForOID(oid)
		if decoded, err := known.Codec.DecodeValue(types, oid, pgtype.TextFormatCode, text); err == nil {
			cell = decoded
		}
	}
	if instant, ok := cell.(time.Time); ok {
		cell = instant.UTC()
	}
	encoded, err := marshal(cell)
	if err != nil {
		encoded, _ = marshal(string(text)) // a string always encodes
	}
	return encoded
}
