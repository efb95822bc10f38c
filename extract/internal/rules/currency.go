package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sluice/sluice/extract/internal/vocab"
)

// Currency returns the ISO code that a sign stands for on this page, or "".
func (p *Page) Currency(sign string) string {
	if code := p.locale.Currency(sign); code != "" {
		return code
	}
	return p.scriptCurrency(sign)
}

// scriptCurrency settles a shared sign by the page's scripts, if all the codes
// that they give for a currency are the same.
func (p *Page) scriptCurrency(sign string) string {
	const reach = 24
	if code, asked := p.currencies[sign]; asked {
		return code
	}
	var found []string
	for _, script := range p.doc.Scripts {
		for rest := script.Body; len(found) < 2; {
			at := bytes.Index(rest, []byte("urrency"))
			if at < 0 {
				break
			}
			rest = rest[at+len("urrency"):]
			for _, code := range vocab.SharedSigns[strings.ToLower(sign)] {
				if bytes.Contains(rest[:min(len(rest), reach)], []byte(code)) && !slices.Contains(found, code) {
					found = append(found, code)
				}
			}
		}
	}
	if p.currencies[sign] = ""; len(found) == 1 {
		p.currencies[sign] = found[0]
	}
	return p.currencies[sign]
}
