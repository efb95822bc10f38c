package rules

import (
	"sort"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
	"github.com/sluice/sluice/internal/clip"
)

// An amount is a sum of money that the page shows, and what its surroundings say.
type amount struct {
	value.Amount
	node *dom.Node  // the run that holds its digits
	own  vocab.Hint // of the elements that hold it and no other amount
	box  vocab.Hint // of the few elements around it

	labelled bool // as a price
	current  bool // by wording or class
	former   bool // by wording or class, or struck out
	struck   bool
	charge   bool // shipping, a saving, an instalment, a unit price
	upper    bool // the upper end of a range
	prose    bool // within a sentence
}

const (
	// maxPriceText is the text that an element may hold and still be a price's own.
	maxPriceText = 70
	// contextReach is how far around an amount its wording is read.
	contextReach = 90
)

// prices returns the page's amounts of money in reading order.
func (p *Page) prices() []*amount {
	if p.amounts != nil {
		return p.amounts
	}
	p.amounts = []*amount{}
	taken := 0
	for found := range value.Amounts(p.doc.Shown()) {
		// "R60" is a model's name everywhere but in South Africa.
		if found.Sign == "R" && found.From+1 == found.Numeral.From && p.locale.Country != "ZA" && !strings.ContainsAny(found.Numeral.Digits, ".,") {
			found.Sign, found.From = "", found.Numeral.From
		}
		if found.Numeral.From < taken {
			continue
		}
		a := &amount{Amount: found, node: p.doc.Runs[p.doc.RunAt(found.Numeral.From)]}
		if a.From = max(a.From, taken); p.joinCents(a) || a.Sign != "" || p.isBarePrice(a) {
			p.amounts, taken = append(p.amounts, a), a.To
		}
	}
	for i, a := range p.amounts {
		from, to := 0, len(p.doc.Shown())
		if i > 0 {
			from = p.amounts[i-1].To
		}
		if i+1 < len(p.amounts) {
			to = p.amounts[i+1].From
		}
		p.readClasses(i)
		p.readWording(a, from, to)
	}
	return p.amounts
}

// pricesIn returns the amounts of a scope.
func (p *Page) pricesIn(s scope) []*amount {
	all := p.prices()
	from, to := s.span()
	first := sort.Search(len(all), func(i int) bool { return all[i].Numeral.From >= from })
	return all[first:sort.Search(len(all), func(i int) bool { return all[i].Numeral.From >= to })]
}

// joinCents completes an amount whose cents have an element of their own, as in
// 68<sup>50</sup> € and 68€<sup>50</sup>. It reports whether that made it a price.
func (p *Page) joinCents(a *amount) bool {
	text := p.doc.Shown()
	next := p.doc.RunAt(a.To)
	if next < len(p.doc.Runs)-1 && (p.doc.Runs[next].Lines() == "." || p.doc.Runs[next].Lines() == ",") {
		next++
	}
	if strings.Contains(a.Number, ".") || next == len(p.doc.Runs) {
		return false
	}
	run := p.doc.Runs[next]
	if run.Hidden || run.From < a.To || run.From-a.To > 3 || strings.Trim(text[a.To:run.From], " \n.,") != "" {
		return false
	}
	cents := strings.TrimLeft(run.Lines(), "., ")
	rest := strings.TrimLeft(cents, "0123456789")
	if len(cents)-len(rest) != 2 || a.node.Common(run).Len() > maxPriceText {
		return false
	}
	end := run.To - len(rest)
	sign, length := value.SignAfter(strings.TrimPrefix(text[end:], "\n"))
	if rest != "" && sign == "" || len(a.Numeral.Digits) > 2 && strings.ContainsAny(a.Numeral.Digits[len(a.Numeral.Digits)-3:], ".,") {
		return false
	}
	priced := p.near(run, maxPriceText)&vocab.HintPrice != 0
	if !priced && (a.Sign == "" && sign == "" || p.near(run, run.Len())&vocab.HintCents == 0) || a.Sign != "" && sign != "" {
		return false
	}
	if a.To = end; sign != "" {
		a.Sign, a.To = sign, end+length+len(text[end:])-len(strings.TrimPrefix(text[end:], "\n"))
	}
	a.Number = value.Shift(a.Number+cents[:2], -2)
	return true
}

// isBarePrice reports whether a number without a sign is a price all the same:
// alone in an element that says so, or with its sign on a line of its own.
func (p *Page) isBarePrice(a *amount) bool {
	if a.node.Len()-(a.To-a.From) > 3 || strings.ContainsAny(a.node.Lines(), "%()") || strings.Contains(p.doc.Text()[a.To:min(a.To+2, len(p.doc.Text()))], "%") {
		return false
	}
	if p.near(a.node, a.node.Len()+12)&(vocab.HintPrice|vocab.HintRating) != vocab.HintPrice {
		return false
	}
	for at := a.node; at != nil && at.Len() <= a.node.Len()+6; at = at.Parent {
		if whole, ok := value.Money(at.Text()); ok && whole.Sign != "" && whole.Number == a.Number {
			a.Sign = whole.Sign
		}
	}
	return true
}

// readClasses reads the elements around an amount. Only one that holds no other
// amount can say which kind this one is; a repeat for screen readers is no other.
func (p *Page) readClasses(i int) {
	a := p.amounts[i]
	a.box = p.near(a.node, 3*maxPriceText)
	holdsOther := func(n *dom.Node) bool {
		for _, other := range p.amounts[max(0, i-2):min(len(p.amounts), i+3)] {
			if other.Number != a.Number && n.Contains(other.node) {
				return true
			}
		}
		return false
	}
	for at := a.node.Parent; at != nil && at.Len() <= maxPriceText && a.node.Depth-at.Depth <= 4; at = at.Parent {
		hints := p.hints(at)
		struck := isStruck(at)
		if a.struck = a.struck || struck; holdsOther(at) {
			break
		}
		if hints&vocab.HintPrice == 0 && !struck && at.Len() > 2*(a.To-a.From) {
			hints &^= vocab.HintOld | vocab.HintCurrent // "list", "new" and "main" mean other things too
		}
		a.own |= hints
	}
	a.former = a.struck || a.own&vocab.HintOld != 0
	a.current = a.own&vocab.HintCurrent != 0 && !a.former
}

// readWording reads the words beside an amount, between its neighbours.
func (p *Page) readWording(a *amount, from, to int) {
	text := p.doc.Shown()
	start, end := p.line(a.From, a.To, contextReach)
	end = min(end, len(text))
	a.prose = end-start > contextReach
	lead, trail := text[max(start, from):a.From], text[a.To:max(a.To, min(end, to))]
	a.upper = from >= start && from > 0 && value.OpensRange(lead)
	before := vocab.Fold(lead)
	if before == "" && from < start-1 { // the label may have a line or a cell of its own
		if above, _ := p.line(start-1, start-1, contextReach); above >= from && start-above <= 32 && p.mayLabel(p.doc.Runs[p.doc.RunAt(above)], a) {
			before = vocab.Fold(text[above:start])
		}
	}
	before = lastWords(before, 5)
	after := vocab.Fold(clip.Bytes(trail, 30))
	switch {
	case vocab.Former.Ends(before), vocab.Former.In(before) && !vocab.Current.Ends(before):
		a.former, a.current = true, false
	case vocab.Current.Ends(before) && !vocab.Charge.In(before):
		a.labelled, a.current = true, !a.struck
	case vocab.Price.Labels.Ends(before) && !vocab.Charge.In(lastWords(before, 3)):
		a.labelled = true
	case vocab.Charge.In(before):
		a.charge = true
	}
	signed := strings.TrimRight(lead, " ")
	a.charge = a.charge || vocab.Trailer.Starts(after) && !strings.HasPrefix(strings.TrimSpace(trail), "+") || isInstalment(before) ||
		strings.HasSuffix(signed, "+") || !a.upper && (lead == "-" || lead == "−")
}

// mayLabel rules out the title, and a control or link that the amount is not in.
func (p *Page) mayLabel(run *dom.Node, a *amount) bool {
	control := run.Closest(atom.Button, atom.A)
	return (p.title == p.doc.Root || !p.title.Contains(run)) && (control == nil || control.Contains(a.node))
}

// isInstalment recognises the end of "10x de" and "3 x".
func isInstalment(before string) bool {
	words := strings.Fields(lastWords(before, 3))
	for i, word := range words {
		count, times := strings.CutSuffix(word, "x")
		if count == "" && i > 0 {
			count = words[i-1]
		}
		if times && count != "" && len(count) <= 2 && strings.Trim(count, "0123456789") == "" {
			return true
		}
	}
	return false
}

func lastWords(folded string, count int) string {
	at := len(folded)
	for ; count > 0 && at >= 0; count-- {
		at = strings.LastIndexByte(folded[:at], ' ')
	}
	return folded[at+1:]
}

func isStruck(n *dom.Node) bool {
	if n.Tag == atom.Del || n.Tag == atom.S || n.Tag == atom.Strike {
		return true
	}
	for _, a := range n.Attrs() {
		if strings.Contains(a.Key, "strike") || (a.Key == "class" || a.Key == "style") && (strings.Contains(a.Val, "line-through") || strings.Contains(a.Val, "trike")) {
			return true
		}
	}
	return false
}
