package extract

import (
	"slices"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// The probability of being a product's page that a page needs. The model for the kind
// of page has seen only shops, so it has less say where more than a shop's fields are
// asked for, as of a flat or a course, and less still where the page has such a field.
const (
	shopKindThreshold      = 0.5
	otherKindThreshold     = 0.1
	evidencedKindThreshold = 0.005
)

// whyNoProduct says why a page that is asked for one product is not about one. It is
// empty if the page is, or if something else is asked for.
func (r *reading) whyNoProduct() string {
	insisted := r.options.Model != nil && (r.options.AlwaysAsk || r.options.Instruction != "")
	if insisted || r.product == nil || r.root.Subject() != schema.Product || len(r.root.Listings()) > 0 {
		return ""
	}
	if r.isTooBareToJudge() {
		return ""
	}
	// Every page has a name and a picture, so those prove nothing.
	telling := slices.DeleteFunc(r.root.Leaves(), func(f *schema.Field) bool { return slices.Contains(vocab.Universal, f.Concept) })
	unusual := slices.DeleteFunc(slices.Clone(telling), func(f *schema.Field) bool { return slices.Contains(vocab.OfShops, f.Concept) })
	templateGives := slices.ContainsFunc(telling, r.pinned.Gives) || slices.ContainsFunc(telling, r.match.Gives)

	threshold := shopKindThreshold
	switch {
	case templateGives && (r.pinned.Intact() || r.match.Intact()):
		return ""
	case slices.ContainsFunc(unusual, r.hasValue):
		threshold = evidencedKindThreshold
	case templateGives, len(unusual) > 0:
		threshold = otherKindThreshold
	}
	if r.product.ProductProbability() >= threshold {
		return ""
	}
	return r.product.WhyNoProduct()
}

// isTooBareToJudge reports whether a page shows nothing but its name, and has no script
// that could add to that. It gives no sign of being any other kind of page.
func (r *reading) isTooBareToJudge() bool {
	return len(r.doc.Scripts) == 0 && len(r.doc.Shown()) == r.shown.Title().Len() && (r.shown.Title() != r.doc.Root || r.doc.Shown() == "")
}

// hasValue reports whether the free tiers or a template found a value for a field.
func (r *reading) hasValue(f *schema.Field) bool {
	return resolve.Resolve(f, r.gatherFor(f), r.locale).Value != nil
}

// sellsItsHeading reports whether the page offers a product under its heading. Such a
// page is no notice, even if the product is named "404 Page Not Found".
func (r *reading) sellsItsHeading() bool {
	return r.product != nil && r.product.SellsItsHeading()
}
