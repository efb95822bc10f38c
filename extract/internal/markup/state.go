package markup

import (
	"bytes"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

const (
	// stateConfidence is modest: such state follows no vocabulary.
	stateConfidence = 0.55
	// stateMatch is how well an object's name must match the page's.
	stateMatch = 0.72
	// maxStateObjects bounds the objects decoded from one page, and maxStateNames
	// the names compared with the page's.
	maxStateObjects = 8
	maxStateNames   = 2000
)

// FromState proposes values from the JSON that a page embeds for its scripts.
// Only objects named like the page are decoded, and the fullest one answers.
func (p *Page) FromState(root *schema.Field) resolve.Set {
	var best resolve.Set
	s := stateScanner{page: p}
	for _, script := range p.doc.Scripts {
		if !strings.Contains(script.Tag, "ld+json") && (bytes.Contains(script.Body, nameKeys[0]) || bytes.Contains(script.Body, nameKeys[1])) {
			s.scan(script.Body)
		}
	}
	for _, object := range s.objects {
		r := jsonReader{syntax: "script state"}
		fl := filler{page: p, confidence: stateConfidence}
		fl.object(root, narrow(asSchemaOrg(r.object(gjson.ParseBytes(object), nil, "", maxJSONDepth-4)), p.doc.URL))
		// An object with nothing but the page's name, such as a breadcrumb, is no witness.
		if len(fl.set) > len(best) && (len(fl.set) > 1 || fl.set[0].Field.Concept != vocab.Name) {
			best = fl.set
		}
	}
	return best
}

// nameKeys end the keys that hold a name, such as "title" and "productName".
var nameKeys = [][]byte{[]byte(`ame":`), []byte(`itle":`)}

type stateScanner struct {
	page    *Page
	objects [][]byte
	names   int
}

// scan finds the objects named like the page in one pass, so it works on JSON
// inside JavaScript as well.
func (s *stateScanner) scan(script []byte) {
	type frame struct {
		from  int
		named bool
	}
	var open []frame
	for at := 0; at < len(script) && len(s.objects) < maxStateObjects; at++ {
		switch script[at] {
		case '{':
			open = append(open, frame{from: at})
		case '}':
			if len(open) > 0 {
				if last := open[len(open)-1]; last.named {
					s.objects = append(s.objects, script[last.from:at+1])
				}
				open = open[:len(open)-1]
			}
		case '"':
			from := at
			at = stringEnd(script, at)
			if len(open) > 0 && isNameKey(script[from:at]) && s.namesPage(script[min(at+1, len(script)):]) {
				open[len(open)-1].named = true
			}
		}
	}
}

// stringEnd returns the offset of the quote that closes a string. A line break
// ends it too, so a stray quote in JavaScript spoils only one line.
func stringEnd(script []byte, open int) int {
	for at := open + 1; at < len(script); at++ {
		switch script[at] {
		case '\\':
			at++
		case '"', '\n':
			return at
		}
	}
	return len(script)
}

func isNameKey(quoted []byte) bool {
	switch string(quoted[1:]) {
	case "name", "title", "productName", "product_name", "productTitle", "product_title", "displayName":
		return true
	}
	return false
}

func (s *stateScanner) namesPage(afterKey []byte) bool {
	rest := bytes.TrimLeft(afterKey, ": ")
	if s.names++; s.names > maxStateNames || len(rest) == 0 || rest[0] != '"' {
		return false
	}
	name := gjson.ParseBytes(rest[:min(stringEnd(rest, 0)+1, len(rest))]).Str
	return s.page.titles.Match(name) >= stateMatch
}

// stateNames maps schema.org's properties to what programs call them.
var stateNames = map[string][]string{
	"name":          {"productname", "producttitle", "title", "displayname"},
	"price":         {"saleprice", "currentprice", "finalprice", "sellingprice", "specialprice", "price", "prices", "productprice"},
	"listprice":     {"compareatprice", "originalprice", "regularprice", "oldprice", "wasprice", "msrp"},
	"pricecurrency": {"currency", "currencycode"},
	"availability":  {"available", "instock", "isavailable", "isinstock", "availableforsale", "stockstatus"},
	"brand":         {"brandname", "vendor"},
	"image":         {"images", "imageurl", "featuredimage"},
	"gtin":          {"barcode", "ean", "upc"},
	"hasvariant":    {"variants"},
}

// asSchemaOrg renames a state object's properties, and its variants'.
func asSchemaOrg(e *entity) *entity {
	// Storefronts that have "compare_at_price" and the like count in cents.
	cents := len(e.props["pricemin"])+len(e.props["requiresshipping"])+len(e.props["compareatpricemin"]) > 0
	for term, names := range stateNames {
		for _, name := range names {
			if len(e.props[name]) > 0 && (term == "price" || len(e.props[term]) == 0) {
				e.props[term] = e.props[name]
				break
			}
		}
	}
	for _, holder := range e.entities("price") {
		e.props["price"] = nil
		for _, name := range []string{"current", "sale", "value", "amount", "price"} {
			if text := holder.text(name); text != "" {
				e.add("price", item{text: text, machine: true})
			}
		}
		e.add("pricecurrency", item{text: holder.text("currency", "currencycode")})
	}
	for _, name := range []string{"price", "listprice"} {
		if amount := e.text(name); cents && amount != "" && strings.Trim(amount, "0123456789") == "" {
			e.props[name] = []item{{text: value.Shift(amount, -2), machine: true}}
		}
	}
	for _, variant := range e.entities("hasvariant") {
		if id := variant.text("id"); variant.text("url") == "" && id != "" {
			variant.add("url", item{text: "?variant=" + id})
		}
		if asSchemaOrg(variant); vocab.Coverage(vocab.Words(e.name()), vocab.Words(variant.name())) < 1 {
			variant.props["name"] = []item{{text: e.name() + " " + variant.name()}}
		}
	}
	return e
}
