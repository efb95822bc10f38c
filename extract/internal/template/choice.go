package template

import (
	"cmp"
	"slices"

	"github.com/sluice/sluice/extract/internal/resolve"
)

// Choice returns a template that holds only what a user would teach by choosing a
// candidate, or nil if it can be given no place.
func (p *Page) Choice(t *Template, m Match, c resolve.Candidate) *Template {
	layout := &Layout{Fingerprint: p.print, Pages: []string{p.digest()}, Fields: Fields{}}
	if m.layout != nil {
		layout.Fingerprint = m.layout.Fingerprint
	}
	if known := m.known(c.Field); known != nil {
		layout.Fields[key(c.Field)] = known.clone()
	}
	if l := (&learner{p, true}); l.learnField(layout.Fields.of(c.Field), &c, p.whole()) == unplaced {
		return nil
	}
	return &Template{Version: Version, Site: t.Site, Schema: t.Schema, Layouts: []*Layout{layout}}
}

// Adopt returns the template with the fields of a Choice, and says what changed.
func (t *Template) Adopt(choice *Template) (*Template, []string) {
	next := t.clone()
	var changes []string
	for _, chosen := range choice.clone().Layouts {
		likeness := func(l *Layout) float64 { return l.Fingerprint.likeness(chosen.Fingerprint) }
		if !slices.ContainsFunc(next.Layouts, func(l *Layout) bool { return likeness(l) >= alike }) {
			next.add(&Layout{Fingerprint: chosen.Fingerprint, Pages: chosen.Pages, Fields: Fields{}})
		}
		layout := slices.MaxFunc(next.Layouts, func(a, b *Layout) int { return cmp.Compare(likeness(a), likeness(b)) })
		for path, f := range chosen.Fields {
			layout.Fields[path] = f
			changes = append(changes, path+": taught "+f.describe(new(Field)))
		}
	}
	for step, controls := range choice.Controls {
		for _, c := range controls {
			var change string
			next, change = next.WithControl(step, c)
			changes = append(changes, change)
		}
	}
	return next, changes
}
