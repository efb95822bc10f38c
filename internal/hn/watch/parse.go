package watch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sluice/sluice/internal/hn"
)

// MaxQueryBytes is the length of the longest query, which bounds its nesting too.
const MaxQueryBytes = 4000

var (
	token      = regexp.MustCompile(`[()]|-?"[^"]*"?|[^\s()"]+`)
	spacedSign = regexp.MustCompile(`(?i)\b(score|points)\s*([<>]=?)\s*`)
	scoreTerm  = regexp.MustCompile(`(?i)^(?:score|points):?([<>]=?)(\d{1,9})$`)
	qualified  = regexp.MustCompile(`^([A-Za-z_-]+):([^:].*|)$`)
	listed     = regexp.MustCompile(`,(\D|$)|\|`)
	compared   = regexp.MustCompile(`^(score|points):?[<>=]|^\pL+[<>]=?\d`)
	quotes     = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)
)

// Parse reads a query. Terms side by side must all hold, and AND binds closer than OR.
func Parse(text string) (*Query, error) {
	if len(text) > MaxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the limit of %d bytes", MaxQueryBytes)
	}
	p := parser(token.FindAllString(spacedSign.ReplaceAllString(quotes.Replace(text), "$1$2"), -1))
	q, err := p.alternatives()
	if err == nil && len(p) > 0 {
		err = errors.New(`a ")" has no "("`)
	}
	return q, err
}

// A parser is the tokens that are left.
type parser []string

func (p *parser) take(token string) bool {
	if len(*p) == 0 || (*p)[0] != token {
		return false
	}
	*p = (*p)[1:]
	return true
}

func (p *parser) alternatives() (*Query, error) {
	either := &Query{op: opOr}
	for more := true; more; more = p.take("OR") {
		all := &Query{op: opAnd}
		for more := true; more; more = p.take("AND") || len(*p) > 0 && (*p)[0] != "OR" && (*p)[0] != ")" {
			term, err := p.term()
			if err != nil {
				return nil, err
			}
			all.terms = append(all.terms, term)
		}
		either.terms = append(either.terms, all)
	}
	return either, nil
}

func not(q *Query, err error) (*Query, error) { return &Query{op: opNot, terms: []*Query{q}}, err }

func (p *parser) term() (*Query, error) {
	switch {
	case len(*p) == 0:
		return nil, errors.New("the query ends where a term should follow")
	case p.take("NOT"), p.take("-"):
		return not(p.term())
	case p.take("("):
		inner, err := p.alternatives()
		if err == nil && !p.take(")") {
			err = errors.New(`a "(" is never closed`)
		}
		return inner, err
	}
	word := (*p)[0]
	*p = (*p)[1:]
	if rest, negated := strings.CutPrefix(word, "-"); negated {
		return not(leaf(rest))
	}
	return leaf(word)
}

func leaf(word string) (*Query, error) {
	if match := scoreTerm.FindStringSubmatch(word); match != nil {
		return scoreLeaf(match[1], match[2])
	}
	if match := qualified.FindStringSubmatch(word); match != nil {
		return qualifiedLeaf(strings.ToLower(match[1]), match[2])
	}
	text := fold(strings.Trim(word, `"`))
	switch quoted := strings.HasPrefix(word, `"`); {
	case quoted && strings.Count(word, `"`) < 2:
		return nil, errors.New("a quote is never closed")
	case strings.Trim(text, "*") == "", word == ")", word == "AND", word == "OR":
		return nil, fmt.Errorf("a term should stand before or in place of %s", word)
	case !quoted && (slices.Contains([]string{"and", "or", "not", "|", "||", "&&"}, text) || listed.MatchString(text)):
		return nil, fmt.Errorf("%q is unclear: write AND, OR or NOT in capitals, or put a phrase in quotes", word)
	case !quoted && compared.MatchString(text):
		return nil, fmt.Errorf("%q is not a score: write score>=100, or put the word in quotes", word)
	case !quoted && strings.ContainsAny(text[:1], "+*"):
		return nil, fmt.Errorf("%q is unclear: a word needs no +, and * stands only at its end", word)
	}
	return &Query{op: opText, text: text}, nil
}

func scoreLeaf(sign, number string) (*Query, error) {
	q := &Query{op: opScore}
	if q.score, _ = strconv.Atoi(number); sign == ">" || sign == "<=" { // scoreTerm let only digits through
		q.score++
	}
	if sign[0] == '<' {
		return &Query{op: opAnd, terms: []*Query{{op: opScore}, {op: opNot, terms: []*Query{q}}}}, nil // a comment has no score
	}
	return q, nil
}

func qualifiedLeaf(name, value string) (*Query, error) {
	if value == "" {
		return nil, fmt.Errorf("write the value straight after %s:, or put the word in quotes", name)
	}
	switch name {
	case "domain", "site":
		domain := strings.TrimSuffix(fold(value), "/")
		if _, rest, hasScheme := strings.Cut(domain, "://"); hasScheme {
			domain = rest
		}
		if strings.Contains(domain, "/") {
			return nil, fmt.Errorf("%s: takes a host, such as github.com, and no path", name)
		}
		return &Query{op: opDomain, text: strings.TrimPrefix(strings.TrimLeft(domain, "*."), "www.")}, nil
	case "author", "by":
		return &Query{op: opAuthor, text: strings.TrimPrefix(value, "@")}, nil
	case "reply-to":
		return &Query{op: opReplyTo, text: strings.TrimPrefix(value, "@")}, nil
	case "type":
		if hn.SearchTypes[fold(value)] == "" {
			return nil, errors.New("type: takes story, comment, job, poll, ask or show")
		}
		return &Query{op: opType, text: fold(value)}, nil
	}
	return nil, fmt.Errorf("%s: is none of domain:, author:, reply-to:, type: and score>=; put the word in quotes to look for it", name)
}
