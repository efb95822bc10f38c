package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc64"
	"slices"

	"github.com/sluice/sluice/extract"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/internal/hn"
	"github.com/sluice/sluice/store"
)

type (
	// HNOptions says where the APIs of Hacker News are. Its zero value stands for the public ones.
	HNOptions = hn.Config
	// An HNSearch asks the site's search index.
	HNSearch = hn.Search
)

// An HNJob stores items of Hacker News: those of a list, of a search, of a range and
// with given ids, as far as each is set.
type HNJob struct {
	List     string // top, newest, best, ask, show or jobs
	Limit    int    // of the list; 0 for all of it
	Search   *HNSearch
	From, To int64
	IDs      []int64

	Comments      bool // take the whole tree under each
	EmbedComments bool // for semantic search, as stories always are
	// Articles, if set, is the collection that each story's link is extracted into.
	Articles string
	Rate     float64 // of those pages: requests a second to one host; 0 for no limit
	Monitoring
	Once store.Once
}

const (
	// HNKind is the kind of a job of Hacker News.
	HNKind = "hn"
	// hnVersion is that of hnPayload, which is stored.
	hnVersion = 1
	// hnBatch is the number of ids that one task fetches and one transaction writes.
	hnBatch = 100
	// MaxHNRange is the number of ids in the longest range.
	MaxHNRange = 100_000_000
)

// hnPayload holds one of a list, a search, a range and ids.
type hnPayload struct {
	Version int        `json:"v"`
	List    string     `json:"list,omitempty"`
	Limit   int        `json:"limit,omitempty"`
	Search  *hn.Search `json:"search,omitempty"`
	From    int64      `json:"from,omitempty"`
	To      int64      `json:"to,omitempty"`
	IDs     []int64    `json:"ids,omitempty"`

	hnReach
}

// hnReach is what an item hands down to those that it leads to.
type hnReach struct {
	Comments      bool `json:"comments,omitempty"`
	EmbedComments bool `json:"embed_comments,omitempty"`
	Articles      bool `json:"articles,omitempty"`
}

// Check reports a job that could not be submitted.
func (job HNJob) Check() error {
	switch {
	case job.List == "" && job.Search == nil && job.To == 0 && len(job.IDs) == 0:
		return errors.New("name a list, a search, a range or ids")
	case job.List != "" && !slices.ContainsFunc(hn.Lists, func(l hn.List) bool { return l.Name == job.List }):
		return fmt.Errorf("there is no list %q", job.List)
	case slices.ContainsFunc(job.IDs, func(id int64) bool { return id < 1 }):
		return errors.New("ids begin at 1")
	case job.From < 0, job.To < job.From, job.From == 0 && job.To != 0:
		return errors.New("a range goes from an id of 1 or more up to another")
	case job.To-job.From >= MaxHNRange:
		return fmt.Errorf("the range is longer than the limit of %d ids", MaxHNRange)
	}
	return job.Monitoring.Check()
}

// SubmitHN stores a job and queues its first items, as SubmitExtract does.
func (q *Queue) SubmitHN(ctx context.Context, job HNJob) (store.Receipt, error) {
	submission := store.Submission{Kind: HNKind, Rate: job.Rate, Items: job.items}
	spec := extractSpec{Version: extractVersion, Policy: fetch.Policy{Rate: job.Rate}, NoLLM: true} // that of its articles
	if job.Articles != "" {
		article, err := extract.BuiltinSchema("article")
		if err != nil {
			return store.Receipt{}, err
		}
		spec.Schema, submission.Collections = article.JSON(), []store.Collection{{Name: job.Articles, Schema: article.JSON()}}
	}
	var err error
	if submission.Spec, err = json.Marshal(spec); err != nil || job.Check() != nil {
		return store.Receipt{}, errors.Join(err, job.Check())
	}
	submission.Once = job.Once
	return q.submit(ctx, submission, job.Monitoring, nil)
}

func (job HNJob) items(yield func(store.Item, error) bool) {
	base := hnPayload{hnReach: hnReach{job.Comments, job.EmbedComments, job.Articles != ""}}
	items := base.batches(job.IDs)
	if list := base; job.List != "" {
		list.List, list.Limit = job.List, job.Limit
		items = append(items, list.item("hn:"+job.List, 1))
	}
	if search := base; job.Search != nil {
		search.Search = job.Search
		items = append(items, search.item("hn:search", 1))
	}
	for _, item := range items {
		if !yield(item, nil) {
			return
		}
	}
	for span := base; span.To < job.To; {
		span.From = max(job.From, span.To+1)
		span.To = span.From + min(job.To-span.From, hnBatch-1)
		if !yield(span.item(fmt.Sprintf("hn:%d-%d", span.From, span.To), int(span.To-span.From+1)), nil) {
			return
		}
	}
}

func (p hnPayload) item(key string, weight int) store.Item {
	p.Version = hnVersion
	payload, _ := json.Marshal(p) // plain fields always encode
	return store.Item{Kind: HNKind, Key: key, URL: key, Payload: payload, Collection: store.NoCollection, Weight: weight}
}

// single returns the item for one id, which is the job's record of that id.
func (p hnPayload) single(id int64) store.Item {
	item := hnPayload{IDs: []int64{id}, hnReach: p.hnReach}.item(store.HNKey(id), 1)
	item.URL = hn.Link(id)
	return item
}

var batchKeys = crc64.MakeTable(crc64.ECMA)

func (p hnPayload) batches(ids []int64) (items []store.Item) {
	for batch := range slices.Chunk(ids, hnBatch) {
		if len(batch) == 1 {
			return append(items, p.single(batch[0]))
		}
		key := fmt.Sprintf("hn:batch-%x", crc64.Checksum(fmt.Append(nil, batch), batchKeys))
		items = append(items, hnPayload{IDs: batch, hnReach: p.hnReach}.item(key, len(batch)))
	}
	return items
}
