package rules

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"
)

// formerBeside returns a higher, former price that stands next to an amount.
func (p *Page) formerBeside(a *amount) *amount {
	return p.beside(a, func(other *amount) bool { return other.former && number(other.Number) > number(a.Number) })
}

// beside returns an amount next to a that is no charge and passes a test, or nil.
func (p *Page) beside(a *amount, test func(*amount) bool) *amount {
	const reach, spread = 80, 300
	all := p.prices()
	at, _ := slices.BinarySearchFunc(all, a.From, func(other *amount, from int) int { return other.From - from })
	for i := max(0, at-2); i < min(len(all), at+3); i++ {
		other := all[i]
		if parted := (i == at-2 || i == at+2) && all[(i+at)/2].charge; parted && !a.current && !other.current && !a.struck && !other.struck {
			continue // two figures of a table of prices
		}
		near := max(other.From-a.To, a.From-other.To) <= reach && a.node.Common(other.node).Len() <= spread
		if near && !other.charge && test(other) && !p.inOtherCard(a, other) {
			return other
		}
	}
	return nil
}

// inOtherCard reports whether a picture or a heading parts two amounts.
func (p *Page) inOtherCard(a, b *amount) bool {
	from, to := min(a.node.Index, b.node.Index), max(a.node.Index, b.node.Index)
	for n := range p.doc.Between(from, to) {
		if n.Tag == atom.A && n.Len() > 15 && isLink(n) || n.Tag == atom.H2 || n.Tag == atom.H3 {
			return true
		}
	}
	return false
}

func number(decimal string) float64 {
	n, _ := strconv.ParseFloat(decimal, 64) // amounts are plain decimals
	return n
}
