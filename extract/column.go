package extract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Column is a field of a schema that is not an object, as a table would hold it.
type Column struct {
	// Path leads to it from the schema's object, or from an element of its array.
	Path     []string
	Type     string // a JSON type, or "" where the schema does not say
	Format   string
	Required bool // in its object, and not nullable
}

// Name is the path with dots: "offer.price".
func (c Column) Name() string { return strings.Join(c.Path, ".") }

// IsArray reports whether the schema's data is an array, and so has a row for each element.
func (s *Schema) IsArray() bool { return s.root.Item != nil }

func (s *Schema) row() *schema.Field { return cmp.Or(s.root.Item, s.root) }

// Columns lists them in the order in which they are written.
func (s *Schema) Columns() []Column {
	var columns []Column
	for _, f := range s.row().Leaves() {
		c := Column{Type: string(f.Type), Format: f.Format, Required: f.Required && f.Validate(nil) != nil}
		for at := f; at != s.row(); at = at.Parent {
			c.Path = slices.Insert(c.Path, 0, at.Name)
		}
		if c.Path != nil {
			columns = append(columns, c)
		}
	}
	return columns
}

// Validate says how some data breaks the schema.
func (s *Schema) Validate(data json.RawMessage) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return err
	}
	if err := s.root.Validate(value); err != nil {
		return errors.New(schema.Describe(err))
	}
	return nil
}

// RowOptions says how a table was saved.
type RowOptions struct {
	// DecimalComma says that its numbers may have one, as in a CSV with semicolons.
	DecimalComma bool
}

// ReadRow converts an object of a table's cells to the schema's types: to its object, or to
// one element of its array. Names match in any spelling. It returns the other cells too, or
// nil. It refuses a cell that could mean two things, but leaves the rest to Validate.
func (s *Schema) ReadRow(row json.RawMessage, options RowOptions) (data, others json.RawMessage, err error) {
	r := rowReader{RowOptions: options}
	for name, cell := range gjson.ParseBytes(row).ForEach {
		r.cells = append(r.cells, rowCell{name, cell, vocab.Squeeze(name.Str)})
	}
	if data, err = r.object(s.row()); err != nil || len(r.cells) == 0 {
		return data, nil, err
	}
	members := make([]string, len(r.cells))
	for i, c := range r.cells {
		members[i] = c.name.Raw + ":" + c.value.Raw
	}
	return data, json.RawMessage("{" + strings.Join(members, ",") + "}"), nil
}

type rowCell struct {
	name, value gjson.Result
	squeezed    string
}

type rowReader struct {
	RowOptions
	cells []rowCell // that no field has taken
}

func (r *rowReader) take(f *schema.Field) gjson.Result {
	for _, named := range []func(rowCell) bool{
		func(c rowCell) bool { return c.name.Str == "data."+f.Path() },
		func(c rowCell) bool { return c.name.Str == f.Path() },
		func(c rowCell) bool { return c.squeezed == vocab.Squeeze(f.Path()) },
	} {
		if at := slices.IndexFunc(r.cells, named); at >= 0 {
			value := r.cells[at].value
			r.cells = slices.Delete(r.cells, at, at+1)
			return value
		}
	}
	return gjson.Result{}
}

func (r *rowReader) object(f *schema.Field) (json.RawMessage, error) {
	out := []byte{'{'}
	for _, prop := range f.Props {
		cell := r.take(prop)
		member, err := resolve.Cell(prop, cell, r.DecimalComma)
		if prop.Type == schema.Object && !cell.Exists() {
			if member, err = r.object(prop); len(member) == len("{}") {
				member = nil
			}
		} else if err != nil {
			err = fmt.Errorf("%s: %w", prop.Path(), err)
		}
		if err != nil {
			return nil, err
		}
		if member == nil && prop.Required && prop.Validate(nil) == nil {
			member = json.RawMessage("null")
		}
		if member != nil {
			out = append(append(append(encode(out, nil, prop.Name), ':'), member...), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}'), nil
}
