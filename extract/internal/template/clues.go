package template

import (
	"math"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A way is one of the independent kinds of clue to a place.
type way uint8

const (
	byLabel way = 1 << iota
	byBefore
	byAfter
	byAttributes
	byOwnName // an attribute that no other spot has
	byStructure
	byForm
	byShape
)

// What a clue is worth if it points at one spot alone. Among several it is worth less.
const (
	labelWeight   = 3.0 // a label says what a value means; all else says only where it was
	leadWeight    = 2.2 // a fixed text stands just before, and may be no label
	synonymWeight = 2.0 // the label is gone, and another means the same
	// A side's nearest landmark counts most, and the others less and less: one
	// inserted row shifts all that lie beyond it together.
	landmarkWeight = 1.5
	landmarkFade   = 0.6
	nameWeight     = 1.5 // once for the nearest name, once with those above it
	positionWeight = 1.2
	tagsWeight     = 1.0
	formWeight     = 1.5
	shapeWeight    = 1.0 // once for the pattern, once for the units
	titleWeight    = 1.5
	jointWeight    = 1.5
	// misfit is taken off for each of other inline tags, another kind of text, and a
	// title that no longer repeats it.
	misfit = 1.5
)

// A vote is what the clues of a place say about one spot.
type vote struct {
	spot
	text     string // after the cut
	reworded bool   // the cut's label is not there
	score    float64
	ways     way
}

// A poll gathers the votes on all the spots of a scope.
type poll struct {
	*Page
	place *Place
	field *schema.Field
	scope scope
	votes []vote
}

func (p *Page) poll(place *Place, f *schema.Field, s scope) []vote {
	spots := p.spotsIn(s, place.Read)
	q := poll{p, place, f, s, make([]vote, len(spots))}
	for i, at := range spots {
		text := at.content(place.Read)
		cut, reworded := place.Cut.reworded(text)
		q.votes[i] = vote{spot: at, text: cut.apply(text), reworded: reworded}
	}
	q.askTexts()
	q.askAttributes()
	q.askStructure()
	q.askShape()
	q.askTogether()
	return q.votes
}

// clue shares a weight among the spots that it is true of, and returns them.
func (q poll) clue(w way, weight float64, holds func(*vote) bool) []*vote {
	var held []*vote
	filled := 0
	for i := range q.votes {
		if v := &q.votes[i]; holds(v) {
			if held = append(held, v); v.text != "" {
				filled++
			}
		}
	}
	for _, v := range held {
		v.score += weight / math.Sqrt(float64(max(1, filled)))
		v.ways |= w
	}
	return held
}

func (q poll) askTexts() {
	weight := leadWeight
	if q.place.plainlyLabelled(q.field) {
		weight = labelWeight
	}
	if q.place.Cut.labelled() {
		q.clue(byLabel, weight, func(v *vote) bool { return v.text != "" && !v.reworded })
	} else if label := q.wording(q.place.Label); label > 0 {
		q.clue(byLabel, weight, func(v *vote) bool { return q.wordAt(v.before, q.scope) == label })
	} else if q.field.IsCalled(vocab.Fold(q.place.Label)) {
		q.clue(0, synonymWeight, func(v *vote) bool { return q.field.IsCalled(q.labelAt(*v, q.scope)) })
	}
	q.askLandmarks(byBefore, preceding, q.place.Before)
	q.askLandmarks(byAfter, following, q.place.After)
}

func (q poll) askLandmarks(w way, d side, landmarks []Landmark) {
	weight := landmarkWeight
	for _, l := range landmarks {
		if wording := q.wording(l.text); wording > 0 {
			q.clue(w, weight, func(v *vote) bool { return q.marks(l, wording, v.spot, d, q.scope) })
			weight *= landmarkFade
		}
	}
}

func (q poll) askAttributes() {
	nearest := q.clue(byAttributes, nameWeight, inside(q.place.Attributes.nearest().find(q.Page, q.scope)))
	if len(nearest) == 1 {
		nearest[0].ways |= byOwnName
	}
	q.clue(0, nameWeight, inside(q.place.Attributes.find(q.Page, q.scope)))
}

// inside returns a test for lying in one of some elements. It must be asked in
// document order.
func inside(elements []*dom.Node) func(*vote) bool {
	return func(v *vote) bool {
		for len(elements) > 0 && elements[0].End <= v.node.Index {
			elements = elements[1:]
		}
		return len(elements) > 0 && elements[0].Contains(v.node)
	}
}

func (q poll) askStructure() {
	exact, loose := q.place.Structure.find(q.Page, q.scope), q.place.Structure.loose().find(q.Page, q.scope)
	q.clue(0, positionWeight, func(v *vote) bool {
		return hasNode(exact, v.holder) && (q.place.Ordinal == 0 || q.place.Ordinal == v.ordinal)
	})
	q.clue(byStructure, tagsWeight, func(v *vote) bool { return hasNode(loose, v.holder) })
	q.clue(byForm, formWeight, func(v *vote) bool {
		return slices.ContainsFunc(q.place.Forms, func(form string) bool {
			return strings.TrimPrefix(form, "^") == v.form && (v.node.Len() == 0 || form == q.fullForm(v.spot))
		})
	})
}

func (q poll) askShape() {
	shape := q.place.Shape
	if shape.numeric() {
		q.clue(byShape, shapeWeight, func(v *vote) bool { return len(v.text) <= maxShaped && hasDigit(v.text) && shape.hasPattern(v.text) })
		q.clue(byShape, shapeWeight, func(v *vote) bool { return shape.hasUnits(v.text) })
	}
	if q.place.InTitle {
		q.clue(byShape, titleWeight, func(v *vote) bool { return q.inTitle(v.text) })
	}
}

// askTogether rewards the spots that have every way which the page still has: clues
// that are each true of many spots may be true together of one.
func (q poll) askTogether() {
	echoed := q.place.InTitle && q.place.Seen >= confirmed && !q.place.plainlyLabelled(q.field)
	var alive way
	for _, v := range q.votes {
		alive |= v.ways & (byLabel | byAttributes | byStructure | byForm)
	}
	q.clue(0, jointWeight, func(v *vote) bool { return v.ways&alive == alive })
	for i := range q.votes {
		v := &q.votes[i]
		if v.ways&byForm == 0 {
			v.score -= misfit
		}
		if v.score > 0 && v.text != "" && q.place.Shape.alien(v.text) {
			v.score -= misfit
		}
		if v.score > 0 && v.text != "" && echoed && !q.inTitle(v.text) {
			v.score -= misfit
		}
	}
}
