// Package resolve turns the candidates that the tiers propose into one value for
// each field: converted to the schema's type, validated, with its evidence.
package resolve

import (
	"slices"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Tier is a way of reading pages. A greater one costs more.
type Tier int

// The tiers.
const (
	Markup Tier = iota
	Template
	Rules
	LLM
)

func (t Tier) String() string { return [...]string{"markup", "template", "rules", "llm"}[t] }

// A Candidate is a proposed value for a field.
type Candidate struct {
	Field *schema.Field
	// Text is what the page says.
	Text string
	// Value is how the tier reads Text, where that differs: a plain decimal, a
	// link's target, a state of stock.
	Value string
	// Machine marks text written for programs, whose dot is a decimal point.
	Machine bool
	// Items holds the candidates of each element, if Field is an array.
	Items []Set

	Tier Tier
	// Source names the reader. Agreement counts only between different sources.
	Source string
	// Confidence is the chance that the value is right, judged by itself.
	Confidence float64
	// Rejected marks a value that its own source thinks more likely wrong than right. It
	// is given only if another source agrees.
	Rejected bool
	// Node or else Place says where it stands, and Why what speaks for it.
	Node  *dom.Node
	Place string
	Why   string
}

// Where describes the candidate's place on the page.
func (c *Candidate) Where() string {
	if c.Place == "" && c.Node != nil {
		return c.Node.Path()
	}
	return c.Place
}

// WithConfidence returns the candidate at a confidence, and so the elements of an array.
func (c Candidate) WithConfidence(confidence float64) Candidate {
	c.Confidence, c.Items = confidence, slices.Clone(c.Items)
	for i, item := range c.Items {
		c.Items[i] = make(Set, len(item))
		for j, member := range item {
			c.Items[i][j] = member.WithConfidence(confidence)
		}
	}
	return c
}

// A Set is the candidates for one object or one element of an array.
type Set []Candidate

// Of returns the first candidate for a field, or nil.
func (s Set) Of(f *schema.Field) *Candidate {
	if at := slices.IndexFunc(s, func(c Candidate) bool { return c.Field == f }); at >= 0 {
		return &s[at]
	}
	return nil
}

// Add proposes a candidate. For an array of plain values it proposes an array
// with that one element.
func (s *Set) Add(c Candidate) {
	if c.Field.Item != nil && c.Items == nil {
		s.AddList(c.Field, []Candidate{c})
		return
	}
	*s = append(*s, c)
}

// AddList proposes the elements of an array, which takes the first one's
// standing. An array of objects gets each in the field that names its element.
// A field that is no array gets only the first.
func (s *Set) AddList(f *schema.Field, elements []Candidate) {
	if len(elements) == 0 {
		return
	}
	list := elements[0]
	list.Field = f
	if f.Item != nil {
		target := elementField(f)
		if target == nil {
			return
		}
		for _, element := range elements {
			element.Field = target
			list.Items = append(list.Items, Set{element})
		}
	}
	*s = append(*s, list)
}

func elementField(array *schema.Field) *schema.Field {
	if !array.IsTable() {
		return array.Item
	}
	for _, leaf := range array.Item.Leaves() {
		if array.IsLink() && leaf.IsLink() || !array.IsLink() && (leaf.Concept == vocab.Name || leaf.Concept == vocab.Body) {
			return leaf
		}
	}
	return nil
}
