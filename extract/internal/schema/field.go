package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sluice/sluice/extract/internal/vocab"
)

// Type is the JSON type that a field is filled with.
type Type string

// The types. Any stands for a field that does not say.
const (
	Any     Type = ""
	String  Type = "string"
	Number  Type = "number"
	Integer Type = "integer"
	Boolean Type = "boolean"
	Object  Type = "object"
	Array   Type = "array"
)

// A Field is a place in the data that a schema describes. It does not change
// after Compile, so it is safe for concurrent use.
type Field struct {
	Name        string
	Title       string
	Description string
	Type        Type
	Format      string
	Enum        []any // JSON values of any type
	Required    bool
	MaxItems    int // 0 for no limit
	Parent      *Field
	Props       []*Field // of an object, in the schema's order
	Item        *Field   // of an array

	Concept *vocab.Concept // nil where the field's meaning is its own
	Labels  []string       // its name and title, folded
	Unit    time.Duration  // of a duration given as a number, or 0
	Cents   bool           // an amount in hundredths
	Negated bool           // true means not available

	rules []*jsonschema.Schema
}

// Validate checks a value, in encoding/json's generic form, against the field.
func (f *Field) Validate(v any) error {
	for _, rule := range f.rules {
		if err := rule.Validate(v); err != nil {
			return err
		}
	}
	return nil
}

// Numeric reports whether the field holds a number.
func (f *Field) Numeric() bool { return f.Type == Number || f.Type == Integer }

// IsTable reports whether the field is an array of objects.
func (f *Field) IsTable() bool { return f.Item != nil && f.Item.Type == Object }

// Leaves returns the fields under f that are not objects: single values and
// arrays. It does not enter arrays.
func (f *Field) Leaves() []*Field {
	if f.Type != Object {
		return []*Field{f}
	}
	var leaves []*Field
	for _, prop := range f.Props {
		leaves = append(leaves, prop.Leaves()...)
	}
	return leaves
}

// Meaning returns the leaves that mean a concept.
func (f *Field) Meaning(concept *vocab.Concept) []*Field {
	return slices.DeleteFunc(f.Leaves(), func(leaf *Field) bool { return leaf.Concept != concept })
}

// Path names the field from the root, as in "offer.price". Arrays add no step.
func (f *Field) Path() string {
	switch {
	case f.Parent == nil:
		return ""
	case f.Parent.Item == f:
		return f.Parent.Path()
	case f.Parent.Path() == "":
		return f.Name
	}
	return f.Parent.Path() + "." + f.Name
}

type builder struct {
	order  map[string]int              // by JSON pointer
	open   map[*jsonschema.Schema]bool // being built, so a recursive $ref ends
	fields int
}

// field builds the field that all of rules describe.
func (b *builder) field(name string, parent *Field, rules ...*jsonschema.Schema) *Field {
	f := &Field{Name: name, Parent: parent, rules: rules}
	if b.fields++; b.fields > maxFields {
		return f
	}
	m := merge{props: map[string][]*jsonschema.Schema{}}
	for _, rule := range rules {
		b.absorb(f, &m, rule, true)
	}
	defer func() {
		for _, s := range m.parts {
			delete(b.open, s)
		}
	}()
	f.Type = chooseType(f, &m)
	switch f.Type {
	case Object:
		names := slices.SortedFunc(maps.Keys(m.props), func(x, y string) int {
			return cmp.Or(b.rank(m.props[x][0])-b.rank(m.props[y][0]), cmp.Compare(x, y))
		})
		for _, name := range names {
			prop := b.field(name, f, m.props[name]...)
			prop.Required = slices.Contains(m.required, name)
			f.Props = append(f.Props, prop)
		}
	case Array:
		f.Item = b.field(name, f, m.items...)
	}
	return f
}

// merge gathers what the parts of a schema say about one field.
type merge struct {
	parts    []*jsonschema.Schema
	types    []string
	props    map[string][]*jsonschema.Schema
	required []string
	items    []*jsonschema.Schema
}

// absorb adds s and the schemas that it combines. A part that is one of several
// alternatives is not binding: it adds fields, and requires none.
func (b *builder) absorb(f *Field, m *merge, s *jsonschema.Schema, binding bool) {
	if s == nil || b.open[s] {
		return
	}
	b.open[s], m.parts = true, append(m.parts, s)
	f.Title, f.Description = cmp.Or(f.Title, s.Title), cmp.Or(f.Description, s.Description)
	if s.Types != nil {
		m.types = append(m.types, s.Types.ToStrings()...)
	}
	if s.Format != nil {
		f.Format = s.Format.Name
	}
	if s.Enum != nil {
		f.Enum = append(f.Enum, s.Enum.Values...)
	}
	if s.Const != nil {
		f.Enum = append(f.Enum, *s.Const)
	}
	if s.MaxItems != nil {
		f.MaxItems = *s.MaxItems
	}
	for name, prop := range s.Properties {
		if binding || len(m.props[name]) == 0 {
			m.props[name] = append(m.props[name], prop)
		}
	}
	if binding {
		m.required = append(m.required, s.Required...)
	}
	item, _ := s.Items.(*jsonschema.Schema)
	if item = cmp.Or(item, s.Items2020); item != nil && (binding || len(m.items) == 0) {
		m.items = append(m.items, item)
	}
	for _, part := range append([]*jsonschema.Schema{s.Ref}, s.AllOf...) {
		b.absorb(f, m, part, binding)
	}
	choices := slices.DeleteFunc(slices.Concat(s.AnyOf, s.OneOf), onlyNull)
	for _, part := range choices {
		b.absorb(f, m, part, binding && len(choices) == 1)
	}
}

func onlyNull(s *jsonschema.Schema) bool {
	return s.Types != nil && slices.Equal(s.Types.ToStrings(), []string{"null"})
}

// chooseType picks one of the types that a field allows. Where it allows text
// and another plain type, the value's meaning decides.
func chooseType(f *Field, m *merge) Type {
	allows := func(t Type) bool { return slices.Contains(m.types, string(t)) }
	switch {
	case len(m.props) > 0 && (len(m.types) == 0 || allows(Object)):
		return Object
	case allows(Array), len(m.items) > 0 && len(m.types) == 0:
		return Array
	case allows(String) && (allows(Number) || allows(Integer)):
		return Any
	}
	for _, t := range []Type{String, Number, Integer, Boolean, Object} {
		if allows(t) {
			return t
		}
	}
	if len(f.Enum) > 0 {
		switch f.Enum[0].(type) {
		case json.Number:
			return Number
		case bool:
			return Boolean
		}
	}
	return Any
}
