package rules

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/schema"
	"github.com/sluice/sluice/extract/internal/value"
	"github.com/sluice/sluice/extract/internal/vocab"
)

const (
	ratingConfidence = 0.65
	// ratingReach is how far from the title, in bytes of text, a rating is the subject's.
	ratingReach = 600
)

var outOfFive = regexp.MustCompile(`(?i)(?:^|[^\d.,/])(\d(?:[.,]\d\d?)?) ?(?:/|out of|of|von|sur|de|su|van|av|z|из) ?(?:5|10)(?:$|[^\d/])`)

// readRating proposes the rating and the number of reviews beside the title.
func (fl *filler) readRating() {
	ratings, counts := fl.open(vocab.Rating), fl.open(vocab.ReviewCount)
	if len(ratings)+len(counts) == 0 {
		return
	}
	title := fl.scope.title
	for n := range fl.scope.all {
		if n.Hidden || n.Len() > maxWording || fl.scope.whole && (n.From < title.From-ratingReach/3 || n.From > title.To+ratingReach) || title != fl.doc.Root && title.Contains(n) {
			continue
		}
		text := cmp.Or(n.Attr("aria-label"), n.Attr("title"), n.Attr("alt"), n.Text())
		if len(text) > maxWording || !strings.ContainsAny(text, "0123456789") {
			continue
		}
		rating, count := fl.ratingIn(n, text), reviewCount(text)
		if rating+count == "" || fl.scope.whole && !fl.isSubjects(n) && fl.around(n, title)&vocab.HintReview == 0 {
			continue
		}
		ratings, counts = fl.proposeRating(ratings, n, text, rating), fl.proposeRating(counts, n, text, count)
	}
}

// proposeRating returns the fields that are still to be found.
func (fl *filler) proposeRating(fields []*schema.Field, n *dom.Node, text, number string) []*schema.Field {
	if number == "" {
		return fields
	}
	for _, f := range fields {
		c := seen(f, "rating", n, ratingConfidence, "beside the title")
		c.Text, c.Value = text, number
		fl.found.Add(c)
	}
	return nil
}

// ratingIn reads "4.5 out of 5", or a bare "4.5", in an element for ratings.
func (p *Page) ratingIn(n *dom.Node, text string) string {
	hinted := p.near(n, maxWording)&vocab.HintRating != 0
	if m := outOfFive.FindStringSubmatch(text); m != nil && (hinted || strings.ContainsAny(m[1], ".,") || vocab.Stars.In(vocab.Fold(text))) {
		return m[1]
	}
	if hinted && len(text) == 3 && text[0] <= '5' && (text[1] == '.' || text[1] == ',') {
		return text
	}
	return ""
}

// reviewCount reads "1,204 reviews".
func reviewCount(text string) string {
	for numeral := range value.Numerals(text) {
		if vocab.Reviews.Starts(vocab.Fold(strings.TrimLeft(text[numeral.To:], "kK"))) {
			count, _ := value.Count(text[numeral.From:])
			return count
		}
	}
	return ""
}
