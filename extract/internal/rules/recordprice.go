package rules

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// What speaks for and against an amount being the price.
var (
	priceOnPage   = weight{-2.2, ""} // most amounts on a page are not its price
	priceInRecord = weight{1.5, ""}  // most amounts in a listing's record are

	priceHinted    = weight{1.3, "in a price element"}
	priceLabelled  = weight{1.0, "labelled as the price"}
	priceCurrent   = weight{0.6, "marked as current"}
	priceAlone     = weight{0.6, ""} // on a line with little else
	priceByTitle   = weight{2.6, "near the title"}
	priceByButton  = weight{1.2, "near the buy button"}
	priceReduced   = weight{0.8, "lower than a former price beside it"}
	priceRepeated  = weight{0.5, "shown more than once"}
	priceDeclared  = weight{2.0, ""} // the resolver says that the markup agrees
	priceFirst     = weight{0.5, ""} // the first fit one after the title
	priceUnsigned  = weight{-0.8, "without a currency"}
	priceAbove     = weight{-0.9, "above the title"}
	priceFormer    = weight{-1.6, "marked as a former price"}
	priceListed    = weight{0.8, "a list price that nothing undercuts"}
	priceStruck    = weight{-4.0, "struck out"}
	priceCharge    = weight{-3.5, "worded as a charge, a saving or a rate"}
	priceChargeBox = weight{-1.6, "in an element for a charge or a saving"}
	priceUpper     = weight{-1.5, "the top of a range"}
	priceProse     = weight{-1.5, "within a sentence"}
	priceZero      = weight{-3.0, "zero"}
	priceAside     = weight{-2.5, "among other products"}
	priceInCard    = weight{-3.5, "in one of a run of product cards"}
	priceInLink    = weight{-1.5, "in a link to another page"}
	priceInFrame   = weight{-2.5, "in the site's frame"}
)

// Distances, in bytes of visible text, at which nearness counts half.
const (
	titleReach  = 700
	buttonReach = 200
)

type offer struct {
	*amount
	tally
}

// readPrices proposes the price, the former price and the currency.
func (fl *filler) readPrices() {
	if len(fl.meaning(vocab.Price, vocab.RegularPrice, vocab.Currency)) == 0 {
		return
	}
	offers := fl.rankPrices()
	if len(offers) == 0 {
		return
	}
	best := offers[0]
	for _, f := range fl.meaning(vocab.Price) {
		for _, o := range offers[:min(len(offers), 4)] {
			// Only one amount is the price, so each counts for less beside a likelier one.
			fl.found.Add(fl.priceCandidate(f, o.amount, o.confidence()*math.Exp(o.sum-best.sum), o.why()))
		}
	}
	fl.checkDeclaredPrices(offers)
	if best.confidence() < resolve.Enough {
		return
	}
	if former := fl.formerBeside(best.amount); former != nil {
		for _, f := range fl.meaning(vocab.RegularPrice) {
			fl.found.Add(fl.priceCandidate(f, former, best.confidence()*0.9, "a higher, former price beside the price"))
		}
	}
	for _, f := range fl.open(vocab.Currency) {
		c := fl.priceCandidate(f, best.amount, best.confidence(), "the price's sign")
		if c.Value = cmp.Or(fl.locale.Currency(best.Sign), fl.scriptCurrency(best.Sign)); c.Value != "" {
			fl.found.Add(c)
		}
	}
}

func (fl *filler) priceCandidate(f *schema.Field, a *amount, confidence float64, why string) resolve.Candidate {
	c := seen(f, "visible price", a.node, confidence, why)
	c.Text, c.Value, c.Machine = fl.doc.Text()[a.From:a.To], a.Number, true
	return c
}

// rankPrices judges the scope's amounts, the likeliest price first.
func (fl *filler) rankPrices() []offer {
	amounts := fl.pricesIn(fl.scope)
	declared := fl.declaredPrices()
	shown := map[string]int{}
	for _, a := range amounts {
		shown[a.Number]++
	}
	offers := make([]offer, len(amounts))
	first := true
	for i, a := range amounts {
		t := fl.judgeAlone(a)
		t.add(priceReduced, !a.former && !a.charge && fl.formerBeside(a) != nil)
		if fl.scope.whole {
			fit := t.sum > 0
			fit = fl.judgePlace(&t, a) && fit
			t.add(priceRepeated, shown[a.Number] > 1)
			t.add(priceDeclared, !a.former && slices.Contains(declared, a.Number))
			t.add(priceFirst, fit && first)
			first = first && !fit
		} else {
			t.add(priceInRecord, true)
			t.add(priceProse, fl.scope.title.Contains(a.node)) // as in "$25 gift card"
		}
		offers[i] = offer{a, t}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.sum, a.sum) })
	return offers
}

// judgeAlone weighs what an amount's own elements and words say.
func (p *Page) judgeAlone(a *amount) tally {
	var t tally
	start, end := p.line(a.From, a.To, contextReach)
	t.add(priceHinted, a.box&vocab.HintPrice != 0)
	t.add(priceLabelled, a.labelled)
	t.add(priceCurrent, a.current)
	t.add(priceAlone, end-start <= a.To-a.From+24)
	t.add(priceUnsigned, a.Sign == "")
	if a.former && !a.struck {
		// A list price with nothing lower beside it is the only price there is.
		undercut := p.beside(a, func(other *amount) bool { return number(other.Number) < number(a.Number) }) != nil
		t.add(priceFormer, undercut)
		t.add(priceListed, !undercut)
	}
	t.add(priceStruck, a.struck)
	t.add(priceCharge, a.charge)
	t.add(priceChargeBox, a.own&vocab.HintCharge != 0)
	t.add(priceUpper, a.upper)
	t.add(priceProse, a.prose)
	t.add(priceZero, a.Number == "0")
	return t
}

// judgePlace weighs where on the page an amount stands. It reports whether that
// is after the title and in the subject's own region.
func (p *Page) judgePlace(t *tally, a *amount) bool {
	t.add(priceOnPage, true)
	gap := a.From - p.title.To
	if p.title == p.doc.Root {
		gap = a.From
	} else if gap < 0 {
		gap = min(0, a.To-p.title.From)
	}
	t.scaled(priceByTitle, closeness(gap, titleReach))
	t.add(priceAbove, gap < 0)
	byButton := 0.0
	for _, button := range p.buyButtons() {
		byButton = max(byButton, closeness(button.From-a.To, buttonReach))
	}
	t.scaled(priceByButton, byButton)
	around, inCard := p.around(a.node, p.title), p.inCard(a.node)
	t.add(priceAside, around&(vocab.HintAside|vocab.HintReview|vocab.HintFilter) != 0)
	// What follows the title at once is the subject's, whatever its box is called.
	byTitle := gap >= 0 && gap <= titleReach && a.box&vocab.HintPrice != 0
	t.add(priceInFrame, around&vocab.HintPopup != 0 || around&vocab.HintChrome != 0 && !byTitle || around&vocab.HintHeader != 0 && gap < 0)
	t.add(priceInCard, inCard)
	t.add(priceInLink, p.leadsAway(a.node.Closest(atom.A)))
	return gap >= 0 && !inCard && around&vocab.HintAside == 0 && (byTitle || around&vocab.HintChrome == 0)
}

// declaredPrices returns the amounts that the markup surely gives as the price.
func (fl *filler) declaredPrices() []string {
	var numbers []string
	for _, c := range fl.declared {
		if c.Field.Concept == vocab.Price && c.Confidence >= sure {
			numbers = append(numbers, declaredNumber(c))
		}
	}
	return numbers
}

func declaredNumber(c resolve.Candidate) string {
	if _, err := strconv.ParseFloat(c.Text, 64); err == nil && c.Machine {
		number, _ := value.Number(c.Text, '.')
		return number
	}
	amount, _ := value.Money(c.Text)
	return amount.Number
}

// checkDeclaredPrices doubts a declared price that the page shows only as a former
// one, or not at all, while it plainly shows another.
func (fl *filler) checkDeclaredPrices(offers []offer) {
	const plainly = 0.7
	best, former := offers[0], fl.formerBeside(offers[0].amount)
	if best.confidence() < plainly || best.box&vocab.HintPrice == 0 && !best.labelled && former == nil {
		return
	}
	for i := range fl.declared {
		c := &fl.declared[i]
		if c.Field.Concept != vocab.Price {
			continue
		}
		declared := declaredNumber(*c)
		stands := slices.ContainsFunc(offers, func(o offer) bool {
			return o.Number == declared && o.confidence() >= resolve.Enough && o.amount != former
		})
		if !stands {
			doubt(c, "the visible page shows another price")
		}
	}
}
