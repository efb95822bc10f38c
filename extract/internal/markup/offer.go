package markup

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/value"
)

func (e *entity) isOffer() bool { return e.is("offer", "aggregateoffer") }

// A view is an entity narrowed to one variant and one offer.
type view struct {
	*entity
	// unsure marks the properties that came from one of several variants or
	// offers that disagree on them, when the URL named none.
	unsure map[string]bool
}

// narrow picks the variant and the offer that the page's URL names, or else the
// first that can be bought, as shops do.
func narrow(e *entity, address *url.URL) view {
	v := view{entity: e.overlaid(nil), unsure: map[string]bool{}}
	if variants := e.entities("hasvariant"); len(variants) > 0 {
		variant, named := choose(variants, address)
		if v.entity = e.overlaid(variant); !named {
			v.doubt(variants, "sku", "gtin", "gtin13", "gtin12", "mpn", "color", "size", "offers.price")
			for _, name := range []string{"name", "sku", "url"} {
				if own := e.props[name]; len(own) > 0 {
					v.props[name], v.unsure[name] = own, false
				}
			}
		}
	} else if groups := e.entities("isvariantof"); len(groups) > 0 {
		v.entity = groups[0].overlaid(e)
	}
	offers := v.offers()
	if len(offers) == 0 {
		return v
	}
	offer, named := choose(offers, address)
	if named && len(offers) > 1 && offer.text("sku") != "" {
		v.props["sku"] = offer.props["sku"]
	}
	if !named {
		for _, name := range []string{"price", "sku", "gtin13", "gtin12", "mpn"} {
			v.unsure["offers."+name] = v.unsure["offers."+name] || disagree(offers, name)
		}
	}
	v.props["offers"] = []item{{entity: offer}}
	if len(offers) > 1 {
		for _, other := range offers {
			v.add("alloffers", item{entity: other})
		}
	}
	return v
}

func (v view) doubt(among []*entity, paths ...string) {
	for _, path := range paths {
		v.unsure[path] = disagree(among, path)
	}
}

func disagree(among []*entity, path string) bool {
	seen := map[string]bool{}
	for _, e := range among {
		if items := e.follow(path); len(items) > 0 {
			seen[items[0].text] = true
		}
	}
	return len(seen) > 1
}

// overlaid returns a copy of e in which top's properties replace its own.
func (e *entity) overlaid(top *entity) *entity {
	merged := *e
	merged.props = maps.Clone(e.props)
	if top != nil {
		maps.Copy(merged.props, top.props)
	}
	return &merged
}

// offers lists an entity's offers, each with a plain price and list price.
func (e *entity) offers() []*entity {
	outer := slices.Concat(e.entities("offers"), e.entities("offer"), e.entities("offerdetails"))
	if len(outer) == 0 && (e.isOffer() || e.text("price") != "") {
		outer = []*entity{e}
	}
	var offers []*entity
	for _, offer := range outer {
		inner := offer.entities("offers")
		if len(inner) == 0 {
			offers = append(offers, offer.priced())
		}
		for _, each := range inner {
			offers = append(offers, offer.overlaid(each).priced())
		}
	}
	return offers
}

// priced moves an offer's price to "price" and its former price to "listprice",
// from wherever schema.org lets them stand.
func (e *entity) priced() *entity {
	offer := e.overlaid(nil)
	fill := func(name string, from []item) {
		if len(offer.props[name]) == 0 {
			offer.props[name] = from
		}
	}
	for _, specification := range e.entities("pricespecification") {
		switch kind := key(specification.text("pricetype")); {
		case kind == "listprice", kind == "strikethroughprice", kind == "msrp", kind == "srp":
			fill("listprice", specification.props["price"])
		case len(specification.props["validformembertier"]) == 0:
			fill("price", specification.props["price"])
		}
		fill("pricecurrency", specification.props["pricecurrency"])
	}
	fill("price", e.props["lowprice"])
	fill("pricecurrency", e.props["currency"])
	return offer
}

// choose returns the variant or offer that an address names, or else the first
// in stock.
func choose(among []*entity, address *url.URL) (chosen *entity, named bool) {
	best, ties := 0, 0
	for _, e := range among {
		if fit := e.namedBy(address); fit > best {
			chosen, best, ties = e, fit, 1
		} else if fit == best {
			ties++
		}
	}
	if best > 0 && (ties < len(among) || len(among) == 1) {
		return chosen, ties == 1
	}
	for _, e := range among {
		stated := slices.Concat(e.props["availability"], e.follow("offers.availability"))
		if len(stated) == 0 {
			return e, false
		}
		if stock, _ := value.ReadStock(stated[0].text); stock != value.OutOfStock {
			return e, false
		}
	}
	return among[0], false
}

// namedBy counts the signs that an address is that of e: the same path, each
// shared parameter, its SKU. A parameter that differs rules it out.
func (e *entity) namedBy(address *url.URL) int {
	fit := 0
	asked := address.Query()
	if sku := e.text("sku"); sku != "" {
		parts := strings.FieldsFunc(address.Path+"&"+address.RawQuery+"&"+address.Fragment, func(r rune) bool { return strings.ContainsRune("/&=", r) })
		if slices.Contains(parts, sku) {
			fit += 2
		}
	}
	links := slices.Concat(e.props["url"], e.follow("offers.url"), e.props["@id"])
	if len(links) == 0 {
		return fit
	}
	own, err := address.Parse(links[0].text)
	if err != nil {
		return fit
	}
	for name, values := range own.Query() {
		if asked.Has(name) && asked.Get(name) != values[0] {
			return 0
		} else if asked.Has(name) {
			fit += 2
		}
	}
	if own.Fragment != "" && own.Fragment == address.Fragment {
		fit += 2
	}
	if strings.TrimSuffix(own.Path, "/") == strings.TrimSuffix(address.Path, "/") {
		fit++
	}
	return fit
}
