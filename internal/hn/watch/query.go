// Package watch is the language in which a user says what to be told of on Hacker News.
package watch

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sluice/sluice/internal/hn"
)

type operator int

const (
	opAnd operator = iota
	opOr
	opNot
	opText
	opDomain
	opAuthor
	opReplyTo
	opType
	opScore // at least
)

// A Query is a tree of conditions. It never changes, and is safe for concurrent use.
type Query struct {
	op    operator
	terms []*Query
	text  string // folded, but for a user's name
	score int
}

// A Subject is an item made ready for any number of queries.
type Subject struct {
	item         hn.Item
	parentAuthor string
	text         string
	hosts        []string
}

var linkInText = regexp.MustCompile(`https?://[\pL\pN.-]*[\pL\pN]`)

// NewSubject prepares an item. Its parent's author matters only where a query NeedsParent.
func NewSubject(item hn.Item, parentAuthor string) Subject {
	s := Subject{item: item, parentAuthor: parentAuthor, text: fold(item.Title) + "\n" + fold(item.Text)}
	for _, link := range append(linkInText.FindAllString(s.text, -1), item.URL) {
		if address, err := url.Parse(link); err == nil {
			s.hosts = append(s.hosts, "."+strings.ToLower(address.Hostname()))
		}
	}
	return s
}

func fold(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), "’", "'")), " ")
}

// Matches reports whether the item is one to tell of. One that is dead, deleted or
// still held back never is.
func (q *Query) Matches(s Subject) bool {
	return !s.item.Dead && !s.item.Deleted && !s.item.Delayed() && q.holds(s)
}

// MayMatchLater reports whether only a higher score is wanting.
func (q *Query) MayMatchLater(s Subject) bool {
	if s.item.Score == nil || q.Matches(s) {
		return false
	}
	now := *s.item.Score
	return q.has(func(term *Query) bool {
		s.item.Score = &term.score
		return term.op == opScore && term.score > now && q.Matches(s)
	})
}

// MatchesAnyReply reports whether an item matches whoever it replies to.
func (q *Query) MatchesAnyReply(s Subject) bool {
	return q.Matches(s) && !q.has(func(term *Query) bool {
		s.parentAuthor = term.text
		return term.op == opReplyTo && !q.Matches(s)
	})
}

// NeedsParent reports whether the query asks who an item replies to.
func (q *Query) NeedsParent() bool {
	return q.has(func(term *Query) bool { return term.op == opReplyTo })
}

func (q *Query) has(test func(*Query) bool) bool {
	return test(q) || slices.ContainsFunc(q.terms, func(term *Query) bool { return term.has(test) })
}

func (q *Query) holds(s Subject) bool {
	switch q.op {
	case opAnd:
		return !slices.ContainsFunc(q.terms, func(term *Query) bool { return !term.holds(s) })
	case opOr:
		return slices.ContainsFunc(q.terms, func(term *Query) bool { return term.holds(s) })
	case opNot:
		return !q.terms[0].holds(s)
	case opText:
		return mentions(s.text, q.text)
	case opDomain:
		return slices.ContainsFunc(s.hosts, func(host string) bool { return strings.HasSuffix(host, "."+q.text) })
	case opAuthor:
		return strings.EqualFold(s.item.Author, q.text)
	case opReplyTo:
		return strings.EqualFold(s.parentAuthor, q.text)
	case opType:
		return s.item.Type == q.text || s.item.Type == "story" && strings.HasPrefix(s.text, q.text+" hn")
	default:
		return s.item.Score != nil && *s.item.Score >= q.score
	}
}

// mentions finds a term as whole words, or as their start if it ends in "*". So "c"
// is in neither "music" nor "c++", and ".net" is not in "example.net".
func mentions(text, term string) bool {
	term, open := strings.CutSuffix(term, "*")
	first, _ := utf8.DecodeRuneInString(term)
	last, _ := utf8.DecodeLastRuneInString(term)
	for from := 0; ; from++ {
		at := strings.Index(text[from:], term)
		if at < 0 {
			return false
		}
		from += at
		rest := text[from+len(term):]
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(rest)
		runsOn := inWord(last) && (inWord(after) || strings.HasPrefix(rest, "++") || after == '#')
		if (!inWord(before) || unspaced(first)) && (open || !runsOn) {
			return true
		}
	}
}

func inWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced(r) }

// unspaced knows the scripts that do not part their words.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
