package template

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"iter"
	"sort"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A Page is a document indexed for templates. It is not safe for concurrent use.
type Page struct {
	doc    *dom.Document
	locale value.Locale

	// words are the runs that landmarks count in: all in document order, but for
	// bare punctuation and the marks of advertisements, which come and go.
	words    []*dom.Node
	wordings []int          // by word: its wording, the same number for the same letters
	numbers  map[string]int // by squeezed text
	asked    map[string]int // by a template's text; see wording
	passed   []int          // by node: the number of words before it

	named map[string][]*dom.Node // by id, class or naming attribute; see names
	spots map[Read][]spot
	title string // squeezed
	print Fingerprint
}

// maxLandmark is the length of the longest text that may be a landmark.
const maxLandmark = 60

// NewPage indexes a document.
func NewPage(doc *dom.Document, locale value.Locale) *Page {
	p := &Page{
		doc: doc, locale: locale, title: vocab.Squeeze(doc.Title), passed: make([]int, doc.Root.End+1),
		numbers: map[string]int{}, asked: map[string]int{}, named: map[string][]*dom.Node{}, spots: map[Read][]spot{},
	}
	for n := range doc.Root.All() {
		if n.IsText() {
			p.addWord(n)
		} else {
			for _, name := range names(n) {
				p.named[name] = append(p.named[name], n)
			}
		}
		p.passed[n.Index+1] = len(p.words)
	}
	p.print = p.fingerprint()
	return p
}

func (p *Page) addWord(run *dom.Node) {
	number := 0
	if run.Len() <= maxLandmark {
		squeezed := vocab.Squeeze(run.Lines())
		if squeezed == "" || vocab.Advert.Is(squeezed) {
			return
		}
		if number = p.numbers[squeezed]; number == 0 {
			number = len(p.numbers) + 1
			p.numbers[squeezed] = number
		}
	}
	p.words, p.wordings = append(p.words, run), append(p.wordings, number)
}

// wording returns the number of the words that say a text, or -1 if none does.
func (p *Page) wording(text string) int {
	if p.asked[text] == 0 {
		p.asked[text] = cmp.Or(p.numbers[vocab.Squeeze(text)], -1)
	}
	return p.asked[text]
}

// digest tells this page's content from another's.
func (p *Page) digest() string {
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(p.doc.Text())))
}

// A scope is a run of siblings in which values are looked for: the page, or a record.
type scope struct{ first, last *dom.Node }

func (p *Page) whole() scope { return scope{p.doc.Root, p.doc.Root} }

func (s scope) holds(n *dom.Node) bool { return s.first.Index <= n.Index && n.Index < s.last.End }

// tops yields the siblings.
func (s scope) tops() iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		n := s.first
		for yield(n) && n != s.last {
			n = n.Next()
		}
	}
}

// within returns those of a list in document order that lie in a scope.
func within[T any](list []T, s scope, node func(T) *dom.Node) []T {
	from := sort.Search(len(list), func(i int) bool { return node(list[i]).Index >= s.first.Index })
	to := sort.Search(len(list), func(i int) bool { return node(list[i]).Index >= s.last.End })
	return list[from:to]
}

// wordAt returns the wording of a word, or 0 if it lies outside the scope.
func (p *Page) wordAt(word int, s scope) int {
	if word < p.passed[s.first.Index] || word >= p.passed[s.last.End] {
		return 0
	}
	return p.wordings[word]
}

// isAdvert reports whether an element only marks an advertisement.
func (p *Page) isAdvert(n *dom.Node) bool {
	return n.Len() > 0 && p.passed[n.Index] == p.passed[n.End] && n.IsBlock() && vocab.Advert.Is(vocab.Fold(n.Lines()))
}

// isBareLink reports whether an element is a link around one text and nothing
// more. Sites link some values of a field and not others, so it counts as its text.
func isBareLink(n *dom.Node) bool {
	return n.Tag == atom.A && n.Size() <= 2 && !n.Has("class") && (n.Size() == 1 || n.Len() > 0)
}
