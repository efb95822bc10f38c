package template

import (
	"slices"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
)

// An outcome is what became of one example value.
type outcome int

const (
	unplaced outcome = iota // no place gives it
	added                   // it stands somewhere new
	widened                 // it stands at a known place
)

// kinship is the score from which an occurrence is taken for a known place.
const kinship = 2.0

// learnField fits a field's places to one more example. It drops those that give
// another value, and adds places if none is left that gives this one.
func (l *learner) learnField(known *Field, example *resolve.Candidate, s scope) outcome {
	f := example.Field
	if f.Item != nil {
		had := len(known.Lists)
		switch {
		case !l.learnList(known, example, s):
			return unplaced
		case len(known.Lists) > had:
			return added
		}
		return widened
	}
	want, ok := resolve.Convert(example, l.locale)
	if !ok {
		return unplaced
	}
	gives := func(place *Place) bool { return place != nil && resolve.Equal(f, want, l.locate(place, f, s).value) }
	result, had := unplaced, known.placed()
	var places []*Place
	for _, place := range known.Places {
		if wider := l.widened(place, example, s); gives(wider) {
			wider.Taught = wider.Taught || l.taught
			places, result = append(places, wider), widened
		} else if found := l.locate(place, f, s); found.Verdict < Moved || resolve.Equal(f, want, found.value) || place.Taught && !l.taught {
			places = append(places, place)
		}
	}

	if result == unplaced {
		if had {
			known.Surprises++
		}
		var fresh []*Place
		for _, o := range l.occurrences(example, s) {
			place := l.describe(o, s)
			place.Taught, fresh = l.taught, append(fresh, place)
		}
		sortPlaces(fresh, f)
		if fresh = slices.DeleteFunc(fresh[:min(len(fresh), maxPlaces)], func(place *Place) bool { return !gives(place) }); len(fresh) > 0 {
			places, result = append(places[:min(len(places), maxPlaces-1)], fresh...), added
		}
	}
	if known.Surprises == 0 && slices.ContainsFunc(places, func(place *Place) bool { return place.Seen >= wellSeen }) && result == widened {
		// One place served every example, so one that served a single example is chance.
		places = slices.DeleteFunc(places, func(place *Place) bool { return place.Seen == 1 && !place.Inherited && place.Taught == l.taught })
	}
	sortPlaces(places, f)
	known.Places = places[:min(len(places), maxPlaces)]
	return result
}

// widened returns a place fitted to the occurrence that is most like it, or nil if
// none is. A proven place gives up none of its main ways: the page then has a
// second place for the field.
func (l *learner) widened(place *Place, example *resolve.Candidate, s scope) *Place {
	votes := l.poll(place, example.Field, s)
	var best vote
	var at occurrence
	for _, o := range l.occurrencesBy(place.Read, example, s) {
		i, _ := slices.BinarySearchFunc(votes, o.node, func(v vote, n *dom.Node) int { return v.node.Index - n.Index })
		if votes[i].score > best.score {
			best, at = votes[i], o
		}
	}
	failed := place.failed(best.ways)
	proven := place.Seen >= wellSeen || place.Seen >= confirmed && !l.taught
	if best.score < kinship || len(failed) > 0 && proven || slices.Contains(failed, "label") && place.plainlyLabelled(example.Field) {
		return nil
	}
	return l.widen(place, at, s)
}
