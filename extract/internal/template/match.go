package template

import (
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
)

// A Match is a page read by the layout that fits it best. Its zero value stands
// for a page that none fits.
type Match struct {
	layout   *Layout
	likeness float64
	findings map[*schema.Field]Finding
}

// Match reads the page by a template, which may be nil.
func (p *Page) Match(t *Template, root *schema.Field) Match {
	var best Match
	if t == nil {
		return best
	}
	for _, layout := range slices.Backward(t.Layouts) {
		m := Match{layout, layout.Fingerprint.likeness(p.print), map[*schema.Field]Finding{}}
		for _, f := range root.Leaves() {
			if known := layout.Fields[key(f)]; known.placed() {
				m.findings[f] = p.find(known, f, p.whole())
			}
		}
		if m.fits() && (best.layout == nil || m.worth() > best.worth()) {
			best = m
		}
	}
	return best
}

// fits reports whether the page looks like the layout, or else has half its values.
func (m Match) fits() bool {
	found := m.count(Guessed, Moved, Firm)
	return m.likeness >= alike || found > 0 && 2*found >= len(m.findings)
}

// worth puts a layout that is as it was before one that has drifted.
func (m Match) worth() float64 {
	return float64(3*m.count(Firm)+2*m.count(Moved, Empty)+m.count(Guessed)) + m.likeness
}

func (m Match) count(verdicts ...Verdict) int {
	count := 0
	for _, found := range m.findings {
		if slices.Contains(verdicts, found.Verdict) {
			count++
		}
	}
	return count
}

func (m Match) known(f *schema.Field) *Field {
	if m.layout == nil {
		return nil
	}
	return m.layout.Fields[key(f)]
}

// Placed reports whether the layout knows where a field stands.
func (m Match) Placed(f *schema.Field) bool { return m.known(f).placed() }

// Taught reports whether a user showed where a field stands.
func (m Match) Taught(f *schema.Field) bool { return m.known(f).Taught() }

// Rivals returns the values for a field among which the template abstains.
func (m Match) Rivals(f *schema.Field) []resolve.Candidate { return m.findings[f].Rivals }

const (
	// lackingAfter is how many pages must lack a field before the layout is said to.
	lackingAfter = 3
	// unrulyAfter is how often a field may turn up somewhere new before it is said to
	// have no place.
	unrulyAfter = 6
)

// lacking reports whether the field was absent often enough to stop asking.
func (f *Field) lacking() bool { return f.Absent >= lackingAfter*(1+f.Surprises) }

// Settles reports whether nothing is left to ask about a field: it was found, or
// its place is empty, or pages of the layout are known to go without it.
func (m Match) Settles(f *schema.Field) bool {
	known, found := m.known(f), m.findings[f]
	switch {
	case known == nil, found.Verdict == Disputed:
		return false
	case found.Verdict >= Moved:
		return found.support.trusted()
	case found.Verdict == Empty && found.support.trusted() && !f.Required:
		return true
	case !known.placed():
		return known.lacking() && !m.Unruly(f)
	}
	return known.Absent > 0 && !m.Unruly(f) && !m.redesigned()
}

// Unruly reports whether a field keeps turning up somewhere new, as one in running
// text does. More examples would teach nothing.
func (m Match) Unruly(f *schema.Field) bool {
	known := m.known(f)
	return known != nil && known.Surprises >= unrulyAfter
}

// Moved reports whether there is a repair to write down.
func (m Match) Moved() bool { return m.count(Moved) > 0 }

// Gives reports whether the template gave a value for a field.
func (m Match) Gives(f *schema.Field) bool { return m.findings[f].Verdict >= Guessed }

// Intact reports whether the page is of the layout, with every value in its place.
func (m Match) Intact() bool { return m.likeness >= alike && m.count(Firm) == len(m.findings) }

// drifted reports whether any value was found somewhere else than before.
func (m Match) drifted() bool { return m.count(Moved, Guessed) > 0 }

// redesigned reports whether the page is of a design that the layout has not seen.
func (m Match) redesigned() bool { return m.likeness < alike && m.drifted() }

// The confidence in a template's value.
const (
	firmConfidence  = 0.95
	movedConfidence = 0.85
	// doubtConfidence is for a guess, and for a place that only one page has shown.
	doubtConfidence = 0.55
)

// Candidate returns the template's value for a field, if it has one.
func (m Match) Candidate(f *schema.Field) (resolve.Candidate, bool) {
	found := m.findings[f]
	c := found.Candidate
	switch {
	case found.Verdict < Guessed, found.Verdict == Guessed && m.known(f).Absent > 0 && !m.redesigned(), found.Verdict < Firm && !found.support.trusted():
		return c, false
	case found.Verdict == Guessed, !found.support.trusted():
		c.Confidence = doubtConfidence
	case found.Verdict == Moved:
		c.Confidence = movedConfidence
	default:
		c.Confidence = firmConfidence
	}
	if len(found.Drift) > 0 && c.Why != "" {
		c.Why += "; found again though its " + strings.Join(found.Drift, " and ") + " changed"
	}
	return c.WithConfidence(c.Confidence), true
}
