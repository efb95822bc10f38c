package tasks

import (
	"strings"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/store"
)

// detailsCollection is the index, among a job's, of the collection for details.
const detailsCollection = 1

// follow returns the items that a listing leads to: the own pages of its elements,
// and its next page. They keep the columns of the user's row.
func (p *plan) follow(from store.Item, payload extractPayload, record extract.Record) []store.Item {
	if record.Status != extract.StatusOK || payload.Detail {
		return nil
	}
	child := func(link string, next extractPayload) store.Item {
		link, _, _ = strings.Cut(link, "#")
		next.Elsewhere = payload.Elsewhere || !fetch.SameSite(from.Key, link)
		return Input{URL: link, Columns: from.Input}.item(next)
	}
	var children []store.Item
	for _, link := range record.Links {
		detail := child(link, extractPayload{Detail: true})
		detail.Collection = detailsCollection
		children = append(children, detail)
	}
	if record.NextPage != "" && payload.Turns+1 < p.Pages {
		children = append(children, child(record.NextPage, extractPayload{Turns: payload.Turns + 1}))
	}
	return children
}
