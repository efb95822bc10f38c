package hn

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// plainText turns an item's HTML into text. A link becomes its whole address,
// since the site cuts long ones short in their labels.
func plainText(source string) string {
	var text, label strings.Builder
	out, href := &text, ""
	endLink := func() {
		if shown := strings.TrimSuffix(label.String(), "..."); strings.Contains(href, shown) {
			text.WriteString(href)
		} else if text.WriteString(label.String()); href != "" {
			text.WriteString(" (" + href + ")")
		}
		label.Reset()
		out, href = &text, ""
	}
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			out.WriteString(token.Data)
		case token.Data == "a":
			endLink()
			for _, attribute := range token.Attr {
				if attribute.Key == "href" {
					out, href = &label, attribute.Val
				}
			}
		case token.Data == "p", token.Data == "pre":
			out.WriteString("\n\n")
		case token.Data == "br":
			out.WriteString("\n")
		}
	}
	endLink()
	return strings.TrimRight(strings.TrimLeft(blankLines.ReplaceAllString(printable(text.String()), "\n\n"), "\n"), " \n")
}

var (
	blankLines = regexp.MustCompile(`\n{3,}`)
	entity     = regexp.MustCompile(`&#?\w+;`)
)

// plainTitle decodes only whole entities: a title may hold "S&P" and "<dialog>" as they are.
func plainTitle(source string) string {
	return oneLine(entity.ReplaceAllStringFunc(source, html.UnescapeString))
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// printable drops what a terminal obeys or PostgreSQL refuses. It must follow
// decoding, since an entity can stand for either.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
}
