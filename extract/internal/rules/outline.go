package rules

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// Declared is what a page's markup says of its kind.
type Declared struct {
	Product bool // it is named for a product
	List    bool // it is a collection, or lists several products
}

// What speaks for a page being a category, and against it.
var (
	kindPrior         = weight{-0.8, ""}
	kindListMarkup    = weight{1.5, "its markup declares a list"}
	kindCategoryURL   = weight{1.8, "its address is a category's"}
	kindBrowse        = weight{1.5, "it offers sorting or filters"}
	kindCounted       = weight{1.2, "it counts its products"}
	kindCards         = weight{2.5, "it shows a run of products"}
	kindCardsFirst    = weight{1.5, "its first price is one of many"}
	kindNoOffer       = weight{1.0, "it offers nothing of its own"}
	kindHub           = weight{0.7, "it leads on to other pages"} // only where it offers nothing
	kindHome          = weight{2.4, "it is the site's home page"}
	kindHomeUnpriced  = weight{2.0, ""} // a shop with one product would show its price
	kindProductMarkup = weight{-3.0, ""}
	kindProductURL    = weight{-2.0, ""}
	kindOwnPrice      = weight{-1.5, ""}
	kindLatePrice     = weight{-1.0, ""} // its own, after a few cards
	kindOwnButton     = weight{-1.5, ""}
	kindLoneButton    = weight{-0.8, ""}
	kindFacts         = weight{-2.0, ""} // it labels values for the schema's fields
	kindDetails       = weight{-2.0, ""}
)

// kindEnough gives a product the benefit of the doubt.
const kindEnough = 0.3

// hubText is more text than a product's bare page has.
const hubText = 1000

// The numbers of priced cards, and of pictures that link elsewhere, that count fully.
const (
	manyCards = 16
	manyLinks = 6
)

// Category reports whether the page lists products and is not about one, and why.
// found are the candidates for the whole page.
func (p *Page) Category(declared Declared, found resolve.Set) (bool, string) {
	var t tally
	t.add(kindPrior, true)
	t.add(kindProductMarkup, declared.Product || strings.Contains(p.doc.Meta("og:type"), "product") && !strings.Contains(p.doc.Meta("og:type"), "group"))
	t.add(kindListMarkup, declared.List)
	step := p.lastKindStep()
	t.add(kindCategoryURL, step == vocab.CategorySteps)
	t.add(kindProductURL, step == vocab.ProductSteps)

	cards, ownPrice, cardsFirst := p.countCards()
	t.scaled(kindCards, min(1, float64(cards)/manyCards))
	t.add(kindCardsFirst, cardsFirst && cards > 1)
	t.add(kindOwnPrice, ownPrice)
	buttons := 0
	for _, button := range p.buyButtons() {
		if ownPrice || p.around(button, p.title)&frame == 0 && closeness(button.From-p.title.To, stockReach) >= 0.5 {
			buttons++
		}
	}
	t.add(kindOwnButton, buttons > 0 && !cardsFirst && ownPrice)
	t.add(kindLoneButton, buttons > 0 && !cardsFirst && !ownPrice)
	t.scaled(kindFacts, min(1, float64(labelledFacts(found))/2))
	priced := slices.ContainsFunc(found, func(c resolve.Candidate) bool {
		return c.Field.Concept == vocab.Price && c.Confidence >= resolve.Enough
	})
	t.add(kindLatePrice, priced && !ownPrice && cardsFirst && cards < manyCards/2)
	if !ownPrice && (!priced || cards >= manyCards/2) && buttons == 0 && len(p.stockWording(p.whole())) == 0 {
		t.add(kindNoOffer, true)
		t.scaled(kindHub, min(1, float64(p.picturedLinks())/manyLinks+when(len(p.doc.Shown()) > hubText, 0.5)))
	}
	t.add(kindHome, p.isHome())
	t.add(kindHomeUnpriced, p.isHome() && !priced)

	if t.sum+kindBrowse.odds+kindCounted.odds <= kindEnough {
		return false, "" // no wording would change that
	}
	browse, counted, details := p.kindWording()
	t.scaled(kindBrowse, min(1, float64(browse)/2))
	t.add(kindCounted, counted)
	t.scaled(kindDetails, min(1, float64(details)/3))
	return t.sum > kindEnough, t.why()
}

// lastKindStep returns the kind of page that the address's last telling step names.
func (p *Page) lastKindStep() *vocab.Phrases {
	if p.doc.URL.Host == "" {
		return nil // a file's folders say nothing
	}
	var kind *vocab.Phrases
	steps := strings.Split(strings.Trim(p.doc.URL.Path, "/"), "/")
	for i, step := range steps {
		if step = vocab.Fold(step); vocab.CategorySteps.Is(step) {
			kind = vocab.CategorySteps
		} else if vocab.ProductSteps.Is(step) && i < len(steps)-1 {
			kind = vocab.ProductSteps
		}
	}
	return kind
}

// countCards counts the priced cards that are not set apart as other products. It
// also reports whether the subject has a price of its own, and whether the first
// price after the title is a card's.
func (p *Page) countCards() (cards int, ownPrice, cardsFirst bool) {
	var last *dom.Node
	first := true
	for _, a := range p.prices() {
		t := p.judgeAlone(a)
		if a.charge || a.From < p.title.From || p.around(a.node, p.title)&(frame|vocab.HintFilter) != 0 {
			continue
		}
		if card := p.cardOf(a.node); card != nil {
			if card != last && p.around(card, p.title)&vocab.HintAside == 0 {
				cards++
			}
			last, cardsFirst = card, cardsFirst || first
		} else if p.judgePlace(&t, a); t.sum > 0.5 && !cardsFirst {
			ownPrice = true
		}
		first = first && t.sum <= 0 && last == nil
	}
	return cards, ownPrice, cardsFirst
}

// kindWording counts the different controls for browsing and the different parts
// of a product's description that the page has.
func (p *Page) kindWording() (browse int, counted bool, details int) {
	said := map[string]bool{}
	for i, run := range p.doc.Runs {
		if run.Len() > maxLabel || said[p.fold(i)] {
			continue
		}
		folded := p.fold(i)
		isBrowse, isDetail := vocab.Browse.Is(folded) || vocab.Browse.Ends(folded) && strings.Contains(folded, " to "), vocab.Details.Is(folded)
		isCount := len(folded) > 2 && countsProducts(folded)
		if !isBrowse && !isDetail && !isCount || p.around(run, p.title)&(vocab.HintReview|vocab.HintHeader) != 0 {
			continue
		}
		said[folded] = true
		browse += int(when(isBrowse, 1))
		details += int(when(isDetail && !run.Hidden && p.isSubjects(run), 1))
		counted = counted || isCount && !run.Hidden
	}
	return browse, counted, details
}

// countsProducts recognises "48 products" and "1-24 of 310 results".
func countsProducts(folded string) bool {
	start, _ := vocab.Counted.Find(folded)
	count := lastWords(strings.TrimSpace(folded[:max(start, 0)]), 1)
	return count != "" && count != "0" && count != "1" && strings.Trim(count, "0123456789") == ""
}

// isHome reports whether the address is a site's root, or that of one language.
func (p *Page) isHome() bool {
	steps := strings.FieldsFunc(p.doc.URL.Path, func(r rune) bool { return r == '/' || r == '-' })
	return p.doc.URL.Host != "" && len(urlCodes(p.doc.URL)) == 0 && !slices.ContainsFunc(steps, func(step string) bool {
		return step != "global" && step != "home" && (len(step) != 2 || isDigit(step[1]))
	})
}

// picturedLinks counts, up to manyLinks, the pages that the content's pictures and
// headings link to.
func (p *Page) picturedLinks() int {
	targets := map[string]bool{}
	for n := range p.doc.Root.All() {
		if n.Hidden || !isLink(n) || n.Find(atom.Img, atom.Picture, atom.H2, atom.H3) == nil && !isHeading(n.Parent) {
			continue
		}
		if href := n.Attr("href"); !isImageFile(href) && p.around(n, p.title)&frame == 0 && p.leadsAway(n) {
			if targets[href] = true; len(targets) == manyLinks {
				break
			}
		}
	}
	return len(targets)
}

// labelledFacts counts the fields, other than those that every card has, for which
// the page plainly labels a value.
func labelledFacts(found resolve.Set) int {
	const plainly = 0.55
	fields := map[*schema.Field]bool{}
	for _, c := range found {
		if c.Source == "label" && c.Confidence >= plainly && c.Field.Concept != vocab.Name && c.Field.Concept != vocab.Description {
			fields[c.Field] = true
		}
	}
	return len(fields)
}
