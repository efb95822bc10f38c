package extract

import (
	"fmt"

	"golang.org/x/net/html/atom"

	"github.com/sluice/sluice/extract/internal/dom"
	"github.com/sluice/sluice/extract/internal/vocab"
)

// A wall or a notice has a short title and, menus aside, little to say.
const (
	maxNoticeTitle = 150
	maxWallText    = 1500
)

// obstacle recognises a page that stands in place of the one asked for. It
// returns an empty status for any other.
func obstacle(doc *dom.Document) (Status, string) {
	titles := dom.TitleParts(doc.Title)
	if h1 := doc.H1(); h1 != nil {
		titles = append(titles, h1.Text())
	}
	short := len(doc.Shown()) <= maxWallText
	for _, title := range titles {
		if len(title) > maxNoticeTitle {
			continue
		}
		switch folded := vocab.Fold(title); {
		case vocab.Challenge.Is(folded), short && vocab.Challenge.Starts(folded):
			return StatusBlocked, fmt.Sprintf("the site sent a bot check in place of the page (%q)", title)
		case vocab.MissingAlone.Is(folded), isNotice(folded, vocab.Missing):
			return StatusNotFound, fmt.Sprintf("the page says that it is missing (%q)", title)
		case isNotice(folded, vocab.Login) && asksPassword(doc):
			return StatusBlocked, "the site asks for a login: pass a session with --header 'Cookie: ...'"
		}
	}
	if short && vocab.ChallengeText.In(vocab.Fold(doc.Shown())) {
		return StatusBlocked, "the site sent a bot check in place of the page"
	}
	return "", ""
}

// isNotice reports whether a title says little else than one of the phrases, and
// so is not that of an article about them.
func isNotice(folded string, phrases *vocab.Phrases) bool {
	const courtesy = 32 // room for "Sorry, but the page that you are"
	start, end := phrases.Find(folded)
	return start >= 0 && len(folded)-(end-start) <= courtesy && !vocab.Advice.In(folded)
}

func asksPassword(doc *dom.Document) bool {
	for n := range doc.Root.All() {
		if n.Tag == atom.Input && !n.Hidden && n.Attr("type") == "password" {
			return true
		}
	}
	return false
}
