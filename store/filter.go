package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Filter narrows a search. Its zero value lets everything through.
type Filter struct {
	Collections  []string
	Since, Until time.Time // of an item's posting, or a record's latest valid visit
	Where        []Condition
	// Current leaves out the records that are Gone.
	Current bool
}

// A Condition compares a field with a value. One that lacks the field never passes.
type Condition struct {
	Path     []string
	Input    bool   // the field is in the record's input, and not in its data
	Operator string // <, <=, >, >=, =, != or, for "contains", ~
	Value    string
	Numeric  bool // Value is a decimal
}

// params numbers the arguments of a statement as it is written.
type params []any

func (p *params) add(value any) string {
	*p = append(*p, value)
	return fmt.Sprint("$", len(*p))
}

// ofRecord reads a column of the record of the document d.
func ofRecord(column string) string {
	return "(SELECT " + column + " FROM records r WHERE r.id = d.source_id AND d.collection_id > 0)"
}

// sql returns the filter as a condition on the documents d.
func (f Filter) sql(p *params) string {
	all := []string{"true"}
	if f.Collections != nil {
		all = append(all, fmt.Sprintf(`d.collection_id = ANY (ARRAY(SELECT id FROM (SELECT id, name FROM collections UNION ALL SELECT 0, '%s') c WHERE name = ANY (%s)))`,
			HNCollection, p.add(f.Collections)))
	}
	for operator, bound := range map[string]time.Time{">=": f.Since, "<": f.Until} {
		if !bound.IsZero() {
			all = append(all, fmt.Sprintf("coalesce(d.time, %s) %s %s", ofRecord("last_ok_at"), operator, p.add(bound)))
		}
	}
	for _, c := range f.Where {
		all = append(all, c.sql(p))
	}
	if f.Current {
		all = append(all, ofRecord("gone")+" IS NOT TRUE")
	}
	return strings.Join(all, " AND ")
}

var isDay = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

func (c Condition) sql(p *params) string {
	object := "d.data"
	if c.Input {
		object = ofRecord("input")
	}
	path, value := p.add(column(c.Path, storable))+"::text[]", p.add(storable(c.Value))+"::text"
	member, text := fmt.Sprintf("(%s #> %s)", object, path), fmt.Sprintf("(%s #>> %s)", object, path)
	switch {
	case c.Operator == "~":
		return fmt.Sprintf("strpos(lower(%s), lower(%s)) > 0", text, value)
	case !slices.Contains([]string{"<", "<=", ">", ">=", "=", "!="}, c.Operator):
		return "false"
	case c.Numeric && strings.ContainsAny(c.Operator, "<>") && !c.Input: // the quickest form, for a scan of many rows
		return fmt.Sprintf("%[1]s %[2]s (SELECT to_jsonb(%[3]s::numeric)) AND jsonb_typeof(%[1]s) = 'number'", member, c.Operator, value)
	case c.Numeric && strings.ContainsAny(c.Operator, "<>"): // a column of a CSV is text
		return fmt.Sprintf("CASE WHEN pg_input_is_valid(%[1]s, 'numeric') THEN %[1]s::numeric %[2]s %[3]s::numeric END", text, c.Operator, value)
	case c.Numeric:
		return fmt.Sprintf("CASE jsonb_typeof(%s) WHEN 'number' THEN %[2]s::numeric %[3]s %[4]s::numeric ELSE %[2]s %[3]s %[4]s END", member, text, c.Operator, value)
	}
	if _, err := time.Parse(time.RFC3339, c.Value); err == nil {
		return fmt.Sprintf("CASE WHEN pg_input_is_valid(%[1]s, 'timestamptz') AND pg_input_is_valid(%[3]s, 'timestamptz') THEN %[1]s::timestamptz %[2]s %[3]s::timestamptz END", text, c.Operator, value)
	} else if isDay.MatchString(c.Value) { // which a time on that day equals
		text = "left(" + text + ", 10)"
	}
	return fmt.Sprintf(`lower(%s) %s lower(%s)`, text, c.Operator, value)
}
