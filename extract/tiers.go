package extract

import (
	"context"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/markup"
	"github.com/sluice/sluice/extract/internal/product"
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
	product  *product.Page // nil unless the schema asks for a product
	free     resolve.Set   // the candidates of the markup and the rules
	consultation
}

func read(ctx context.Context, doc *dom.Document, options Options) Record {
	root := options.Schema.root
	r := &reading{doc: doc, options: options, root: root, locale: value.NewLocale(doc.Lang, doc.Base()), declared: markup.Read(doc)}
	r.shown = rules.Read(doc, r.locale, r.declared.Name(root.Subject()))
	if product.Fills(root) {
		r.product = product.New(doc, r.declared, r.shown)
		r.product.DecideAll(product.ModelsOf(ctx))
	}
	if status, reason := obstacle(doc); status != "" && !r.sellsItsHeading() {
		return Record{Status: status, Reason: reason}
	}
	r.propose()
	r.recall(ctx)
	if why := r.whyNoProduct(); why != "" {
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

// propose finds the candidates of the markup and the rules, and of the embedded state
// if a field is still without a value.
func (r *reading) propose() {
	if r.root.Type == schema.Object {
		r.free = r.declared.Object(r.root)
		r.free = append(r.free, r.shown.Object(r.root, r.free)...)
		if slices.ContainsFunc(r.root.Leaves(), r.lacks) {
			r.free = append(r.free, r.declared.FromState(r.root)...)
		}
		if r.product != nil {
			r.free = r.product.Revise(r.root, r.free, r.locale)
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
