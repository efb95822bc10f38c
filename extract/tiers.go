package extract

import (
	"context"
	"slices"
	"strings"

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
	doc      *dom.Document
	options  Options
	root     *schema.Field
	locale   value.Locale
	declared *markup.Page
	shown    *rules.Page
	free     resolve.Set // the candidates of the markup and the rules
	consultation
}

func read(ctx context.Context, doc *dom.Document, options Options) Record {
	r := &reading{doc: doc, options: options, root: options.Schema.root, locale: value.NewLocale(doc.Lang, doc.Base()), declared: markup.Read(doc)}
	if r.root.Type == schema.Object {
		r.free = r.declared.Object(r.root)
	}
	r.shown = rules.Read(doc, r.locale, r.declaredName())
	r.propose()
	r.recall(ctx)
	if category, why := r.isCategory(); category {
		return Record{Status: StatusEmpty, Reason: "this page is not about one product (" + why + "): for a category use an array schema, such as --schema products"}
	}
	r.consult(ctx)

	candidates := r.gather()
	record := Record{Status: StatusEmpty, Reason: "the page has none of the schema's fields"}
	if found := resolve.Resolve(r.root, candidates, r.locale); found.Value != nil {
		record = report(r.root, found)
		if listings := r.root.Listings(); len(listings) > 0 {
			if record.NextPage = r.shown.NextPage(); options.Links {
				record.Links = r.links(listings[0], found)
			}
		}
	}
	if r.known != nil {
		record.Doubts = r.doubts(candidates)
	}
	record.Reason = strings.TrimPrefix(strings.Join(append([]string{record.Reason}, r.notes...), "; "), "; ")
	return record
}

// isCategory reports whether one product is asked of a page that has many. A
// template that finds its values, or a user who insists on the model, knows better.
func (r *reading) isCategory() (bool, string) {
	overruled := r.pinned.Found() || r.match.Found() || r.options.Model != nil && (r.options.AlwaysAsk || r.options.Instruction != "")
	if overruled || r.root.Type != schema.Object || r.root.Subject() != schema.Product || len(r.root.Listings()) > 0 {
		return false, ""
	}
	product, list := r.declared.Kind()
	return r.shown.Category(rules.Declared{Product: product, List: list}, r.free)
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
		r.free = append(r.free, r.shown.Object(r.root, r.free)...)
		if slices.ContainsFunc(r.root.Leaves(), r.lacks) {
			r.free = append(r.free, r.declared.FromState(r.root)...)
		}
	}
	for _, array := range r.root.Listings() {
		if r.root != array && !r.lacks(array) {
			continue
		}
		r.free = append(r.free, r.declared.List(array)...)
		r.free = append(r.free, r.shown.List(array, r.free)...)
	}
}

func (r *reading) lacks(f *schema.Field) bool {
	return resolve.Resolve(f, r.free, r.locale).Value == nil
}

func (r *reading) declaredName() string {
	for _, c := range r.free {
		if c.Field.Concept == vocab.Name {
			return c.Text
		}
	}
	return ""
}
