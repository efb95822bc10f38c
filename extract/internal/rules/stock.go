package rules

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// Confidence in signs of stock.
const (
	liveButtonConfidence = 0.7
	statedConfidence     = 0.8  // wording in an element for stock, or on the buy button
	wordingConfidence    = 0.55 // wording elsewhere near the title
	// stockReach is how far below the title, in bytes of text, wording is the subject's.
	stockReach = 2500
)

// readStock proposes availability from wording and from a live buy button. A
// disabled button says nothing: many wait only for a size to be chosen.
func (fl *filler) readStock() {
	fields := fl.meaning(vocab.Availability)
	if len(fields) == 0 {
		return
	}
	signs := fl.stockWording(fl.scope)
	if button := fl.liveButton(); button != nil {
		c := seen(nil, "buy button", button, liveButtonConfidence, "a live buy button")
		if c.Text, c.Value = cmp.Or(c.Text, fl.caption(button)), string(value.InStock); vocab.Orderable.In(fl.caption(button)) {
			c.Value = string(value.PreOrder)
		}
		signs = append(signs, c)
	} else {
		fl.checkDeclaredStock(signs)
	}
	for _, f := range fields {
		for _, c := range signs {
			c.Field = f
			fl.found.Add(c)
		}
	}
}

func (fl *filler) liveButton() *dom.Node {
	if fl.scope.whole {
		for _, button := range fl.buyButtons() {
			if !fl.isDisabled(button) {
				return button
			}
		}
		return nil
	}
	for n := range fl.scope.all {
		if fl.buys(n) && !fl.isDisabled(n) {
			return n
		}
	}
	return nil
}

// stockWording finds short statements of stock in the subject's own region.
func (p *Page) stockWording(s scope) []resolve.Candidate {
	from, to := p.runs(s)
	if s.whole && s.title != p.doc.Root {
		from, to = p.doc.RunAt(s.title.From-300), p.doc.RunAt(s.title.To+stockReach)
	}
	var signs []resolve.Candidate
	for i := from; i < to && !p.doc.Runs[i].Hidden; i++ {
		run, folded := p.doc.Runs[i], p.fold(i)
		stock, stated := statedStock(folded)
		if !stated || s.title.Contains(run) && s.title != p.doc.Root || s.whole && !p.isSubjects(run) {
			continue
		}
		hints := p.near(run, 2*maxWording)
		if hints&vocab.HintOption != 0 && hints&vocab.HintStock == 0 || run.Closest(atom.Label) != nil {
			continue // one size or colour among several
		}
		c := seen(nil, "stock wording", run, wordingConfidence, "stock wording")
		if c.Value = string(stock); hints&(vocab.HintStock|vocab.HintBuy) != 0 || run.Closest(atom.Button) != nil {
			c.Confidence, c.Why = statedConfidence, "wording in the place for stock"
		}
		signs = append(signs, c)
	}
	return signs
}

// statedStock reads a run that says little else than a state of stock.
func statedStock(folded string) (value.Stock, bool) {
	const slack = 32
	for _, wording := range []struct {
		phrases *vocab.Phrases
		stock   value.Stock
	}{{vocab.OutOfStock, value.OutOfStock}, {vocab.Notify, value.OutOfStock}, {vocab.InStock, value.InStock}} {
		if start, end := wording.phrases.Find(folded); start >= 0 {
			rest := folded[:start] + " " + folded[end:]
			return wording.stock, len(rest) <= slack && !vocab.Conditional.In(strings.TrimSpace(rest))
		}
	}
	return "", false
}

// checkDeclaredStock doubts markup that says "in stock" on a page that says "sold
// out" and offers no way to buy.
func (fl *filler) checkDeclaredStock(signs []resolve.Candidate) {
	soldOut := false
	for _, sign := range signs {
		if sign.Value != string(value.OutOfStock) {
			return
		}
		soldOut = true
	}
	for i := range fl.declared {
		c := &fl.declared[i]
		if stock, _ := value.ReadStock(c.Text); soldOut && c.Field.Concept == vocab.Availability && stock == value.InStock {
			doubt(c, "the visible page says otherwise")
		}
	}
}
