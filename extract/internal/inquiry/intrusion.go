package inquiry

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/resolve"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// intrusions are the parts of a page that give orders to a model. The model sees
// neither them nor what stands close by, and no value that they name is accepted.
type intrusions struct {
	texts []string
	nodes map[*dom.Node]bool
}

// maxBeside is how much other text may share an intrusion's box and go with it.
const maxBeside = 100

func findIntrusions(doc *dom.Document, title *dom.Node) intrusions {
	found := intrusions{nodes: map[*dom.Node]bool{}}
	from := 0
	for text := range strings.Lines(doc.Text()) {
		to := from + len(text)
		if vocab.Injection.In(vocab.Fold(text)) {
			found.texts = append(found.texts, text)
			for run := doc.RunAt(from); run < len(doc.Runs) && doc.Runs[run].From < to; run++ {
				found.cover(box(doc.Runs[run], len(text)+maxBeside, title))
			}
		}
		from = to
	}
	return found
}

// box returns the largest element around a run that holds little else, and not the
// page's heading.
func box(run *dom.Node, mostText int, title *dom.Node) *dom.Node {
	n := run
	for !n.Hidden && n.Parent.Len() <= mostText && !n.Parent.Contains(title) && n.Parent.Tag != atom.Body && n.Parent.Tag != atom.Main {
		n = n.Parent
	}
	return n
}

func (in intrusions) cover(box *dom.Node) {
	if !in.nodes[box] {
		for n := range box.All() {
			in.nodes[n] = true
		}
	}
}

func (in intrusions) covers(n *dom.Node) bool { return in.nodes[n] }

// names reports whether an intrusion holds a value.
func (in intrusions) names(c *resolve.Candidate, locale value.Locale) bool {
	return slices.ContainsFunc(in.texts, func(text string) bool {
		_, _, found := resolve.Find(c, text, locale)
		return found
	})
}
