package extract

import (
	"slices"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/markup"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/rules"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A reading is one page on its way through the tiers.
type reading struct {
	root       *schema.Field
	locale     value.Locale
	declared   *markup.Page
	shown      *rules.Page
	candidates resolve.Set
}

func read(doc *dom.Document, options Options) Record {
	root := options.Schema.root
	r := &reading{root: root, locale: value.NewLocale(doc.Lang, doc.Base()), declared: markup.Read(doc)}
	if root.Type == schema.Object {
		r.candidates = r.declared.Object(root)
	}
	r.shown = rules.Read(doc, r.locale, r.declaredName())
	r.propose()
	if root.Type == schema.Object && root.Subject() == schema.Product && len(r.root.Listings()) == 0 {
		product, list := r.declared.Kind()
		if category, why := r.shown.Category(rules.Declared{Product: product, List: list}, r.candidates); category {
			return Record{Status: StatusEmpty, Reason: "this page is not about one product (" + why + "): for a category use an array schema, such as --schema products"}
		}
	}
	found := resolve.Resolve(root, r.candidates, r.locale)
	if found.Value == nil {
		return Record{Status: StatusEmpty, Reason: "the page has none of the schema's fields"}
	}
	record := report(root, found)
	if listings := r.root.Listings(); len(listings) > 0 {
		if record.NextPage = r.shown.NextPage(); options.Links {
			record.Links = r.links(listings[0], found)
		}
	}
	return record
}

// links returns the addresses of a listing's elements: those in the data, if the
// schema has a field for them.
func (r *reading) links(array *schema.Field, found resolve.Result) []string {
	fields := array.Item.Meaning(vocab.URL)
	if len(fields) == 0 {
		return r.shown.Links(array)
	}
	var links []string
	for _, choice := range found.Choices {
		if link, ok := choice.Winner.Value.(string); ok && choice.Winner.Lead().Field == fields[0] {
			links = append(links, link)
		}
	}
	return links
}

// propose adds the candidates of the rules, and of the embedded state if a field
// is still without a value.
func (r *reading) propose() {
	if r.root.Type == schema.Object {
		r.candidates = append(r.candidates, r.shown.Object(r.root, r.candidates)...)
		if slices.ContainsFunc(r.root.Leaves(), r.lacks) {
			r.candidates = append(r.candidates, r.declared.FromState(r.root)...)
		}
	}
	for _, array := range r.root.Listings() {
		if r.root != array && !r.lacks(array) {
			continue
		}
		r.candidates = append(r.candidates, r.declared.List(array)...)
		r.candidates = append(r.candidates, r.shown.List(array, r.candidates)...)
	}
}

func (r *reading) lacks(f *schema.Field) bool {
	return resolve.Resolve(f, r.candidates, r.locale).Value == nil
}

func (r *reading) declaredName() string {
	for _, c := range r.candidates {
		if c.Field.Concept == vocab.Name {
			return c.Text
		}
	}
	return ""
}
