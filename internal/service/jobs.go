package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sluice/sluice/internal/app"
	"github.com/sluice/sluice/internal/fetch"
	"github.com/sluice/sluice/internal/hn"
	"github.com/sluice/sluice/internal/input"
	"github.com/sluice/sluice/store"
	"github.com/sluice/sluice/tasks"
)

// An ExtractJobRequest queues pages.
type ExtractJobRequest struct {
	URLs       []string `json:"urls,omitempty" jsonschema:"http or https addresses; at most 100,000"`
	Sitemaps   []string `json:"sitemaps,omitempty" jsonschema:"addresses of sitemaps, whose pages are all taken"`
	Schema     Schema   `json:"schema" jsonschema:"product, products, article, or a JSON Schema"`
	Collection string   `json:"collection,omitempty" jsonschema:"where the records go; named for the schema by default"`
	Pages      int      `json:"pages,omitempty" jsonschema:"for a listing, how many pages to follow by its next link"`
	Render     bool     `json:"render,omitempty" jsonschema:"run the scripts of each page in a browser"`
}

const maxJobURLs = 100_000

// SubmitExtract stores a job.
func (s *Service) SubmitExtract(ctx context.Context, r ExtractJobRequest) (store.Receipt, error) {
	schema, collection, err := r.Schema.parse()
	if err != nil {
		return store.Receipt{}, err
	}
	if n := len(r.URLs) + len(r.Sitemaps); n == 0 || n > maxJobURLs || r.Pages < 0 || r.Pages > tasks.MaxPages {
		return store.Receipt{}, bad(fmt.Errorf("give from 1 to %d URLs or sitemaps, and at most %d pages", maxJobURLs, tasks.MaxPages))
	}
	job := tasks.ExtractJob{
		Schema: schema, Collection: cmp.Or(r.Collection, collection), Pages: r.Pages, Render: r.Render, Rate: fetch.DefaultRate, Proxy: s.app.Settings.Proxy,
		Inputs: app.Inputs(webRows(r.URLs, "")),
	}
	for _, address := range r.Sitemaps {
		row := input.Web(address)
		if row.Problem != "" {
			return store.Receipt{}, bad(errors.New(row.Problem))
		}
		job.Sitemaps = append(job.Sitemaps, row.Address)
	}
	return s.submit(ctx, func(queue *tasks.Queue) (store.Receipt, error) { return queue.SubmitExtract(ctx, job) })
}

// An HNJobRequest queues a crawl of Hacker News.
type HNJobRequest struct {
	List     string           `json:"list,omitempty" jsonschema:"top, newest, best, ask, show or jobs"`
	Limit    int              `json:"limit,omitempty" jsonschema:"of the list; 30 by default"`
	IDs      []int64          `json:"ids,omitempty"`
	Search   *HNSearchRequest `json:"search,omitempty"`
	Comments bool             `json:"comments,omitempty" jsonschema:"take the whole tree under each item"`
}

// SubmitHN stores a job.
func (s *Service) SubmitHN(ctx context.Context, r HNJobRequest) (store.Receipt, error) {
	job := tasks.HNJob{List: r.List, IDs: r.IDs, Comments: r.Comments}
	var err error
	if job.Limit, err = limit(r.Limit, 30, maxHNRows); err == nil && r.Search != nil {
		job.Search = new(hn.Search)
		*job.Search, err = r.Search.parse(hn.MaxHits)
	}
	if err := cmp.Or(err, bad(job.Check())); err != nil {
		return store.Receipt{}, err
	}
	return s.submit(ctx, func(queue *tasks.Queue) (store.Receipt, error) { return queue.SubmitHN(ctx, job) })
}

func (s *Service) submit(ctx context.Context, send func(*tasks.Queue) (store.Receipt, error)) (store.Receipt, error) {
	queue, _, err := s.app.Queue(ctx)
	if err != nil {
		return store.Receipt{}, err
	}
	receipt, err := send(queue)
	if err == nil {
		s.follow(receipt.Job)
	}
	return receipt, err
}

// follow sees a job through, with a worker of this process whenever none is alive.
func (s *Service) follow(job int64) {
	s.following.Go(func() { _, _ = s.app.Wait(s.life, job, func(store.Job) {}) }) // its status tells what came of it
}

// A StatusRequest asks how a job stands.
type StatusRequest struct {
	Job         int64 `json:"job"`
	WaitSeconds int   `json:"wait_seconds,omitempty" jsonschema:"wait up to this long for its end; at most 50"`
}

// Status returns a job's counts and reasons.
func (s *Service) Status(ctx context.Context, r StatusRequest) (report store.Report, err error) {
	ledger, err := s.app.Store(ctx)
	if err != nil {
		return report, err
	}
	waiting, cancel := context.WithTimeout(ctx, time.Duration(min(r.WaitSeconds, 50))*time.Second)
	defer cancel()
	if report, err = ledger.Report(ctx, r.Job); err != nil || report.State != store.StateRunning || waiting.Err() != nil {
		return report, err
	}
	_, _ = s.app.Wait(waiting, r.Job, func(store.Job) {}) // a job that is still running is an answer too
	return ledger.Report(ctx, r.Job)
}
