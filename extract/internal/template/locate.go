package template

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Verdict is how the search for a field ended. A greater one says more.
type Verdict int

// The verdicts. From Guessed upward there is a value.
const (
	Lost     Verdict = iota // nothing on the page fits
	Disputed                // the ways disagree
	Empty                   // the place is there, with no value in it
	Guessed                 // the place is there under another label, which may mean another thing
	Moved                   // some ways fail, and the rest agree
	Firm                    // all is as it was
)

// A Finding is what a template says about one field of a page.
type Finding struct {
	Verdict Verdict
	// Candidate is the value, and Rivals are those in dispute.
	Candidate resolve.Candidate
	Rivals    []resolve.Candidate
	// Drift names the ways that failed.
	Drift   []string
	support Support
	value   any // Candidate's, converted
}

const (
	// enough is more than any one clue is worth.
	enough = 3.1
	// A winner must lead any other value by margin.
	margin = 1.0
	// contenders bounds the spots that are read.
	contenders = 8
)

// locate finds one place in a scope.
func (p *Page) locate(place *Place, f *schema.Field, s scope) Finding {
	votes := p.poll(place, f, s)
	labelled, named := sole(votes, byLabel), sole(votes, byOwnName)
	votes = slices.DeleteFunc(votes, func(v vote) bool { return v.score < enough-margin })
	slices.SortStableFunc(votes, func(a, b vote) int { return cmp.Compare(b.score, a.score) })
	if len(votes) == 0 || votes[0].score < enough {
		return Finding{}
	}
	best := votes[0]
	found := p.take(place, f, best, s)
	if labelled.node != named.node && place.admits(labelled) && place.admits(named) {
		if a, b := p.take(place, f, labelled, s), p.take(place, f, named, s); a.value != nil && b.value != nil && !a.agrees(b, f) {
			return dispute(a, b)
		}
	}
	for _, v := range votes[1:min(len(votes), contenders)] {
		if best.score-v.score >= margin {
			break
		}
		rival := p.take(place, f, v, s)
		if rival.value == nil && (found.value == nil || v.score < best.score) || rival.value != nil && resolve.Equal(f, rival.value, found.value) {
			continue
		}
		return dispute(found, rival)
	}
	if uncut := best.text == "" && trim(best.content(place.Read)) != ""; found.value == nil && (len(found.Drift) > 0 || uncut) {
		return Finding{}
	}
	return found
}

// sole returns the vote that alone has a way, or the zero vote.
func sole(votes []vote, w way) vote {
	has := func(v vote) bool { return v.ways&w != 0 }
	if at := slices.IndexFunc(votes, has); at >= 0 && !slices.ContainsFunc(votes[at+1:], has) {
		return votes[at]
	}
	return vote{}
}

// admits reports whether a spot looks like the place's examples.
func (place *Place) admits(v vote) bool { return v.ways&byForm != 0 && place.Shape.hasPattern(v.text) }

// take reads the value at a spot, and judges how well the spot fits.
func (p *Page) take(place *Place, f *schema.Field, v vote, s scope) Finding {
	found := Finding{Verdict: Empty, Drift: place.failed(v.ways), support: place.Support}
	if v.node.Hidden && !place.Hidden || p.isNeighbour(place, v, s) || v.ways&(byLabel|byOwnName) == 0 && v.text != "" && place.Shape.alien(v.text) {
		return found
	}
	c := resolve.Candidate{Field: f, Tier: resolve.Template, Source: "template", Node: v.node, Text: v.text, Why: "learned " + place.String()}
	if place.Alone && place.Cut == (Cut{}) && v.node.Parent == v.holder && isBrokenUp(v.holder) {
		c.Node, c.Text = v.holder, trim(v.holder.Lines())
	}
	converted, ok := resolve.Convert(&c, p.locale)
	if !ok {
		return found
	}
	found.Candidate, found.value = c, converted
	switch {
	case len(found.Drift) == 0:
		found.Verdict = Firm
	case place.label() == "", v.ways&(byLabel|byOwnName) != 0, f.IsCalled(p.labelAt(v, s)):
		found.Verdict = Moved
	default:
		found.Verdict = Guessed
	}
	return found
}

// failed names the main ways to a place that do not lead to a spot.
func (place *Place) failed(ways way) []string {
	var failed []string
	if place.label() != "" && ways&byLabel == 0 {
		failed = append(failed, "label")
	}
	if len(place.Attributes) > 0 && ways&byAttributes == 0 {
		failed = append(failed, "attributes")
	}
	if len(place.Structure) > 0 && ways&byStructure == 0 {
		failed = append(failed, "structure")
	}
	return failed
}

// labelAt returns the folded text that announces a spot's value.
func (p *Page) labelAt(v vote, s scope) string {
	if v.reworded {
		label, _, _ := strings.Cut(v.node.Lines(), ":")
		return vocab.Fold(label)
	}
	if p.wordAt(v.before, s) == 0 {
		return ""
	}
	return vocab.Fold(p.words[v.before].Lines())
}

// isNeighbour reports whether a spot is one of the place's own landmarks, or the
// value of one: what moves up when a value or its whole row is missing.
func (p *Page) isNeighbour(place *Place, v vote, s scope) bool {
	if place.Read != readRun && place.Read != readElement || v.text == "" {
		return false
	}
	isLandmark := func(word int) bool {
		says := func(l Landmark) bool { return p.wording(l.text) == p.wordAt(word, s) }
		return slices.ContainsFunc(place.Before, says) || slices.ContainsFunc(place.After, says)
	}
	if place.Label != "" && v.ways&(byLabel|byOwnName) == 0 && isLandmark(v.before) {
		return true
	}
	if v.reworded {
		label := p.labelAt(v, s)
		return slices.ContainsFunc(slices.Concat(place.Before, place.After), func(l Landmark) bool { return strings.HasPrefix(vocab.Fold(l.text), label) }) ||
			len(place.After) > 0 && v.ways&byAfter == 0
	}
	astray := len(place.After) > 0 && v.ways&byAfter == 0
	if v.ways&(byForm|byOwnName) == 0 && astray && (!place.Shape.numeric() || !place.Shape.hasPattern(v.text)) {
		return true
	}
	// A value may be repeated beside itself, but is then not displaced.
	displaced := astray || len(place.Before) > 0 && v.ways&byBefore == 0 || v.ways&byForm == 0
	return v.after == v.before+2 && (isLandmark(v.before+1) && displaced || p.wordAt(v.before+1, s) == p.wording(place.Label))
}

// isBrokenUp reports whether an element's own text is parted by tags, as by a word
// in bold.
func isBrokenUp(element *dom.Node) bool {
	runs := 0
	for child := range element.Children() {
		if child.IsText() && strings.ContainsFunc(child.Lines(), isWordly) {
			runs++
		}
	}
	return runs > 1
}

func dispute(findings ...Finding) Finding {
	disputed := Finding{Verdict: Disputed}
	for _, found := range findings {
		if disputed.Rivals = append(disputed.Rivals, found.Rivals...); found.value != nil {
			disputed.Rivals = append(disputed.Rivals, found.Candidate)
		}
	}
	return disputed
}
