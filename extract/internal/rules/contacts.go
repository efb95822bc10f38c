package rules

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

const (
	shapeConfidence = 0.58
	// contactReach is how far below the title, in bytes of text, an unlabelled
	// phone number or address is the subject's and not the site's.
	contactReach = 1200
)

var (
	phoneShape  = regexp.MustCompile(`(?:\+\d{1,3}[ .-]?(?:\(0\) ?)?\d[\d .-]{6,12}\d|\(?\b\d{3}\)?[ ./-] ?\d{3}[ .-]\d{4}|\b0\d{1,4}[ /-]\d{2,4}[ -]?\d{2,4}(?:[ -]\d\d){0,2})\b`)
	streetShape = regexp.MustCompile(`^\d{1,6}[A-Za-z]? (?:[\pL\d.'-]+ ){1,5}(?i:st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|ln|lane|way|hwy|highway|pkwy|parkway|pl|place|ct|court|sq|square)\b`)
	// townShape ends an address with a state and a ZIP code, or a British postcode.
	townShape = regexp.MustCompile(`\b(?:[A-Z]{2},? \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2})\b`)
)

// readContacts proposes a phone number, an e-mail address and a street address by
// their shapes, where no label names them.
func (fl *filler) readContacts() {
	fl.proposeFirst(fl.open(vocab.Phone), "it has the shape of a phone number", func(n *dom.Node) string {
		if number, ok := strings.CutPrefix(n.Attr("href"), "tel:"); ok && n.Len() == 0 {
			return number
		}
		if !n.IsText() || n.Len() > maxValue || strings.Contains(strings.ToLower(n.Lines()), "fax") {
			return ""
		}
		return phoneShape.FindString(n.Lines())
	})
	fl.proposeFirst(fl.open(vocab.Email), "a mail link", func(n *dom.Node) string {
		address, ok := strings.CutPrefix(n.Attr("href"), "mailto:")
		if address, _, _ = strings.Cut(address, "?"); !ok {
			return ""
		}
		return address
	})
	fl.proposeFirst(fl.open(vocab.Address), "it has the shape of an address", fl.addressAt)
}

func (p *Page) addressAt(n *dom.Node) string {
	if n.Tag == atom.Address && n.Len() <= maxValue {
		return strings.ReplaceAll(n.Lines(), "\n", ", ")
	}
	if !n.IsText() || !streetShape.MatchString(n.Lines()) {
		return ""
	}
	text := p.doc.Text()[n.From:]
	if town := townShape.FindStringIndex(dom.Clip(text, 120)); town != nil {
		return strings.ReplaceAll(strings.ReplaceAll(text[:town[1]], ",\n", "\n"), "\n", ", ")
	}
	_, end := p.line(n.From, n.To, maxWording)
	return strings.Trim(text[:end-n.From], " |,")
}

// proposeFirst proposes the first text that read finds in the subject's region.
func (fl *filler) proposeFirst(fields []*schema.Field, why string, read func(*dom.Node) string) {
	if len(fields) == 0 {
		return
	}
	title := fl.scope.title
	for n := range fl.scope.all {
		if n.Hidden || fl.scope.whole && (n.From < title.From || n.From > title.To+contactReach) {
			continue
		}
		if text := read(n); text != "" && (!fl.scope.whole || fl.isSubjects(n)) {
			for _, f := range fields {
				fl.found.Add(resolve.Candidate{Field: f, Tier: resolve.Rules, Source: "shape", Node: n, Text: text, Confidence: shapeConfidence, Why: why})
			}
			return
		}
	}
}
