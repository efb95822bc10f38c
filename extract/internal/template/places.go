package template

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// majority is how many times the weight of any other value a winner needs.
const majority = 1.6

// find looks for a field at all its places, which are in order of merit, and lets
// them vote. An empty place votes that the page has no value.
func (p *Page) find(known *Field, f *schema.Field, s scope) Finding {
	if f.Item != nil {
		return p.findList(known, f, s)
	}
	type party struct {
		Finding
		weight float64
	}
	var parties []party
	var lead *Place // the first to find anything
	for _, place := range known.Places {
		if lead != nil && parties[0].Verdict >= Moved && lead.outranks(place, f) {
			break
		}
		found := p.locate(place, f, s)
		if found.Verdict == Lost {
			continue
		}
		lead = cmp.Or(lead, place)
		at := slices.IndexFunc(parties, func(other party) bool { return other.agrees(found, f) })
		if at < 0 {
			at, parties = len(parties), append(parties, party{Finding: found})
		}
		if parties[at].weight += place.weight(f) * verdictWeights[found.Verdict]; found.Verdict > parties[at].Verdict {
			parties[at].Finding = found
		}
	}
	if slices.ContainsFunc(parties, func(p party) bool { return p.Verdict == Firm && p.support.Taught }) {
		// A user has settled the dispute.
		parties = slices.DeleteFunc(parties, func(p party) bool { return p.Verdict == Disputed })
	}
	if len(parties) == 0 {
		return Finding{}
	}
	slices.SortStableFunc(parties, func(a, b party) int { return cmp.Compare(b.weight, a.weight) })
	if len(parties) > 1 && parties[0].weight < majority*parties[1].weight {
		return dispute(parties[0].Finding, parties[1].Finding)
	}
	return parties[0].Finding
}

var verdictWeights = map[Verdict]float64{Disputed: 0.2, Empty: 1, Guessed: 0.6, Moved: 0.8, Firm: 1}

func (found Finding) agrees(other Finding, f *schema.Field) bool {
	if found.value == nil || other.value == nil {
		return found.Verdict == other.Verdict
	}
	return resolve.Equal(f, found.value, other.value)
}

// outranks reports whether another place has no say once this one gave a value.
func (place *Place) outranks(other *Place, f *schema.Field) bool {
	return place.Taught && !other.Taught || place.Seen >= other.Seen && place.names(f) && !other.names(f)
}

// names reports whether the page itself says that the place is the field's.
func (place *Place) names(f *schema.Field) bool {
	isMainHeading := func(form string) bool { return strings.HasPrefix(strings.TrimPrefix(form, "^"), "h1") }
	return f.IsCalled(vocab.Fold(place.label())) || f.Concept == vocab.Name && slices.ContainsFunc(place.Forms, isMainHeading)
}

// weight says how plainly a place is meant for a field. Where a value stands
// several times on each example, some places hold it only by chance.
func (place *Place) weight(f *schema.Field) float64 {
	weight := float64(place.Seen * place.Seen)
	labelled := place.plainlyLabelled(f)
	if place.names(f) {
		weight *= 3
	}
	if labelled {
		weight *= 1.5
	}
	if place.Hidden {
		weight *= 0.4
	}
	if place.Cut != (Cut{}) && !labelled {
		weight *= 0.3
	}
	return weight
}

// sortPlaces puts a user's places first, and then the weightiest.
func sortPlaces(places []*Place, f *schema.Field) {
	merit := func(place *Place) float64 {
		if place.Taught {
			return place.weight(f) + 1000
		}
		return place.weight(f)
	}
	slices.SortStableFunc(places, func(a, b *Place) int { return cmp.Compare(merit(b), merit(a)) })
}
