package store

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/extract"
)

// A Row is a record, or one element of a record that is an array.
type Row struct {
	Record
	Element int `json:"element,omitempty"` // from 1
	// Cursor is the After of the rows that follow this one.
	Cursor string `json:"-"`
}

// A TableQuery asks for some of a collection's rows.
type TableQuery struct {
	Collection string
	Elements   bool // its records are arrays
	// Sort is the column to sort by, with the rows that lack it last. Without one the rows are in
	// the order in which they first came.
	Sort       *extract.Column
	Descending bool
	After      string
	Limit      int
}

// ErrCursor refuses an After that no Row had.
var ErrCursor = errors.New("after is not the next of an earlier page under this sort")

// A cursor is a row's place in the order.
type cursor struct {
	Order   string  `json:"o"`
	Value   *string `json:"v"`
	ID      int64   `json:"i"`
	Element int     `json:"e"`
}

// sortValue returns the SQL of what the rows are sorted by, and its type.
func (q TableQuery) sortValue(p *params, data string) (value, kind string) {
	if q.Sort == nil {
		return "NULL::text", "text"
	}
	text := fmt.Sprintf("(%s #>> %s::text[])", data, p.add(q.Sort.Path))
	switch {
	case q.Sort.Type == "number" || q.Sort.Type == "integer":
		return fmt.Sprintf("CASE WHEN pg_input_is_valid(%s, 'numeric') THEN %[1]s::numeric END", text), "numeric"
	case q.Sort.Format == "date-time":
		return fmt.Sprintf("CASE WHEN pg_input_is_valid(%s, 'timestamptz') THEN extract(epoch FROM %[1]s::timestamptz) END", text), "numeric"
	}
	return fmt.Sprintf(`lower(left(%s, 100)) COLLATE "C"`, text), "text"
}

// Table returns rows by their place and not by their number, so the last page costs no more than the first.
func (s *Store) Table(ctx context.Context, q TableQuery) iter.Seq2[Row, error] {
	p := params{q.Collection, q.Limit}
	from, data, element, direction, past := "records r", "r.data", "0", "ASC", ">"
	if q.Elements {
		from, data, element = "records r, jsonb_array_elements(r.data) WITH ORDINALITY e (data, n)", "e.data", "e.n::int"
	}
	if q.Descending {
		direction, past = "DESC", "<"
	}
	value, kind := q.sortValue(&p, data)
	following := "true"
	if q.After != "" {
		var last cursor
		if encoded, err := base64.RawURLEncoding.DecodeString(q.After); err != nil || json.Unmarshal(encoded, &last) != nil || last.Order != q.order() || !last.suits(kind) {
			return func(yield func(Row, error) bool) { yield(Row{}, ErrCursor) }
		}
		following = fmt.Sprintf("id %s= %s AND (id, element) %[1]s (%[2]s, %s::bigint)", past, p.add(last.ID), p.add(last.Element))
		if last.Value == nil {
			following += " AND value IS NULL"
		} else {
			following = fmt.Sprintf("(value %s %s::text::%s OR value = %[2]s::text::%[3]s AND %s OR value IS NULL)", past, p.add(*last.Value), kind, following)
		}
	}
	// Only the page's own rows are read whole.
	return stream(ctx, s, q.scanRow, fmt.Sprintf(`
		SELECT key, url, CASE WHEN element = 0 THEN data ELSE data -> (element - 1) END, input, checked_at, last_status, gone, value::text, id, element
		FROM (
			SELECT * FROM (SELECT %s AS value, id, %s AS element FROM %s WHERE collection_id = (SELECT id FROM collections WHERE name = $1) %s) every
			WHERE %s ORDER BY value %s NULLS LAST, id %[6]s, element %[6]s LIMIT $2
		) page JOIN records USING (id) ORDER BY page.value %[6]s NULLS LAST, id %[6]s, element %[6]s`, value, element, from, q.fence(), following, direction), p...)
}

// fence has a sort's value worked out once for each row, and not at each mention.
func (q TableQuery) fence() string {
	if q.Sort == nil {
		return ""
	}
	return "OFFSET 0"
}

func (q TableQuery) order() string {
	return fmt.Sprint(cmp.Or(q.Sort, new(extract.Column)).Name(), " ", q.Descending)
}

var plainDecimal = regexp.MustCompile(`^-?\d{1,1000}(\.\d{1,1000})?$`)

func (c cursor) suits(kind string) bool {
	return c.Value == nil || kind == "text" && *c.Value == storable(*c.Value) || plainDecimal.MatchString(*c.Value)
}

func (q TableQuery) scanRow(row pgx.CollectableRow) (r Row, err error) {
	at := cursor{Order: q.order()}
	err = row.Scan(&r.Key, &r.URL, (*[]byte)(&r.Data), (*[]byte)(&r.Input), &r.CheckedAt, &r.LastStatus, &r.Gone, &at.Value, &at.ID, &at.Element)
	r.CheckedAt, r.Element = r.CheckedAt.UTC(), at.Element
	encoded, _ := json.Marshal(at) // plain fields always encode
	r.Cursor = base64.RawURLEncoding.EncodeToString(encoded)
	return r, err
}

// CountRecords counts those of each collection that has any.
func (s *Store) CountRecords(ctx context.Context) (counts map[string]int64, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT coalesce(jsonb_object_agg(name, n), '{}') FROM (SELECT collection_id AS id, count(*) AS n FROM records GROUP BY 1) counted JOIN collections USING (id)`).Scan(&counts)
	return counts, err
}
