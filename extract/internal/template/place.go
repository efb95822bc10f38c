package template

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Place is where a value stands, described in several independent ways so that
// some outlast any one change of the page.
type Place struct {
	Support

	// The texts around it. Label is the one just before.
	Label  string     `json:"label,omitempty"`
	Before []Landmark `json:"before,omitempty"`
	After  []Landmark `json:"after,omitempty"`

	// What its element is called.
	Attributes Selector `json:"attributes,omitempty"`

	// Where its element is, which of the element's own texts it is, and the inline
	// tags around it.
	Structure Path     `json:"structure,omitempty"`
	Ordinal   int      `json:"ordinal,omitempty"`
	Forms     []string `json:"forms"`

	// What it looks like, and whether the page's title repeats it.
	Shape   Shape `json:"shape"`
	InTitle bool  `json:"in_title,omitempty"`

	// How to take it. Alone means that its element held nothing else.
	Read   Read `json:"read"`
	Cut    Cut  `json:"cut,omitzero"`
	Alone  bool `json:"alone,omitempty"`
	Hidden bool `json:"hidden,omitempty"`
}

// describe makes the place of one occurrence.
func (p *Page) describe(o occurrence, s scope) *Place {
	place := &Place{
		Support: Support{Seen: 1},
		Before:  p.landmarks(o.spot, preceding, s), After: p.landmarks(o.spot, following, s),
		Attributes: selectorOf(o.holder, s),
		Structure:  p.pathOf(o.holder, s), Ordinal: o.ordinal, Forms: []string{p.fullForm(o.spot)},
		Shape: shapeOf(o.value), InTitle: p.inTitle(o.value),
		Read: o.read, Cut: cutAround(o.lead, o.tail), Alone: o.alone(), Hidden: o.node.Hidden,
	}
	if len(place.Before) > 0 && place.Before[0].nearest == 0 && !place.Cut.labelled() {
		place.Label, place.Before = place.Before[0].text, place.Before[1:]
	}
	return place
}

// widen returns the place with only what is true of another occurrence too.
func (p *Page) widen(known *Place, o occurrence, s scope) *Place {
	place := *known
	place.Seen = min(place.Seen+1, wellSeen)
	if place.Label != "" && p.wordAt(o.before, s) != p.wording(place.Label) {
		place.Label, place.Before = "", slices.Insert(slices.Clone(place.Before), 0, Landmark{text: place.Label})
	}
	place.Before, place.After = p.sharedLandmarks(place.Before, o.spot, preceding, s), p.sharedLandmarks(place.After, o.spot, following, s)
	place.Attributes = place.Attributes.shared(o.holder)
	place.Structure = place.Structure.shared(p.pathOf(o.holder, s))
	if place.Ordinal != o.ordinal {
		place.Ordinal = 0
	}
	if form := p.fullForm(o.spot); !slices.Contains(place.Forms, form) && len(place.Forms) < maxPatterns {
		place.Forms = append(slices.Clone(place.Forms), form)
	}
	place.Shape, place.InTitle = place.Shape.with(o.value), place.InTitle && p.inTitle(o.value)
	place.Cut, place.Alone, place.Hidden = place.Cut.with(o.lead, o.tail), place.Alone && o.alone(), place.Hidden || o.node.Hidden
	return &place
}

func (p *Page) inTitle(text string) bool {
	const shortest = 4 // any less is there by chance
	if len(text) < shortest || len(text) > 2*len(p.doc.Title) {
		return false
	}
	squeezed := vocab.Squeeze(text)
	return len(squeezed) >= shortest && strings.Contains(p.title, squeezed)
}

// label is the text that announces the value, in another run or in its own.
func (place *Place) label() string {
	if place.Cut.labelled() {
		return strings.TrimSpace(place.Cut.After)
	}
	return place.Label
}

// plainlyLabelled tells a real label from a text that happened to come before.
func (place *Place) plainlyLabelled(f *schema.Field) bool {
	label := place.label()
	return strings.HasSuffix(label, ":") || strings.HasSuffix(label, "：") || f.IsCalled(vocab.Fold(label))
}

// String describes the place for a person.
func (place *Place) String() string {
	where := cmp.Or(place.Attributes.nearest().String(), place.Structure.loose().String())
	if label := place.label(); label != "" {
		return fmt.Sprintf("after %q in %s", label, where)
	}
	return "in " + where
}
