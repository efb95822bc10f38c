package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/sluice/sluice/internal/alert"
	"github.com/sluice/sluice/internal/hn"
	"github.com/sluice/sluice/internal/hn/watch"
	"github.com/sluice/sluice/store"
)

const (
	// watchStep is the number of ids that one pass fetches.
	watchStep = 500
	// defaultRecheck is the first pause of a recheck where no watch sets one.
	defaultRecheck = 10 * time.Second
	// maxRecheckFaults is the number of failures in a row after which an id is given up.
	maxRecheckFaults = 200
	// lateWindow is how long an id may stay null or delayed, or dead until users vouch for it.
	lateWindow = 24 * time.Hour
	// scoreWindow is how long a story may take to reach a watch's score. Moderators give
	// some a second chance days later.
	scoreWindow = 7 * 24 * time.Hour
)

// A watcher follows Hacker News for the watches. Each of its passes ends in one
// transaction that may be repeated, so workers may die or overlap at any point.
type watcher struct {
	store  *store.Store
	client *hn.Client
	lease  time.Duration
}

// advance moves the cursors toward the newest item, until they are there or cannot move.
func (w watcher) advance(ctx context.Context) error {
	for {
		watches, err := w.store.TakeWatches(ctx, w.lease)
		if err != nil || len(watches) == 0 {
			return err
		}
		seen, failure := w.step(ctx, watches)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if failure != nil {
			seen = store.Sighting{Pause: pace(watches), Problem: failure.Error()}
		}
		for _, each := range watches {
			if each.Problem = seen.Problem; each.Cursor >= seen.Cursor && each.Idle >= max(store.StallAfter, 2*each.Every) {
				seen.Alerts = append(seen.Alerts, stallAlert(each))
			}
		}
		seen.Watches = watches
		if err := cmp.Or(w.store.SaveSighting(ctx, seen), failure); err != nil || seen.Pause > 0 {
			return err
		}
	}
}

func pace(watches []store.Watch) time.Duration {
	if len(watches) == 0 {
		return defaultRecheck
	}
	return slices.MinFunc(watches, func(a, b store.Watch) int { return cmp.Compare(a.Every, b.Every) }).Every
}

func (w watcher) step(ctx context.Context, watches []store.Watch) (store.Sighting, error) {
	newest, err := w.client.MaxItem(ctx)
	if err != nil {
		return store.Sighting{}, err
	}
	cursor := slices.MinFunc(watches, func(a, b store.Watch) int { return cmp.Compare(a.Cursor, b.Cursor) }).Cursor
	last := min(newest, cursor+watchStep)
	results := w.client.Items(ctx, hn.Span(cursor+1, last))
	if err := outage(ctx, results); err != nil {
		return store.Sighting{}, err
	}
	seen, err := w.match(ctx, watches, results, make([]store.Recheck, len(results)))
	seen.Rechecks = slices.DeleteFunc(seen.Rechecks, func(r store.Recheck) bool { return r.Pause == 0 })
	if seen.Cursor = last; last == newest {
		seen.Pause = pace(watches)
	}
	return seen, err
}

// recheck fetches again the ids whose time has come.
func (w watcher) recheck(ctx context.Context) error {
	due, err := w.store.TakeRechecks(ctx, watchStep, w.lease)
	if err != nil || len(due) == 0 {
		return err
	}
	ids := make([]int64, len(due))
	for i, r := range due {
		ids[i] = r.ID
	}
	results := w.client.Items(ctx, ids)
	watches, err := w.store.Watches(ctx)
	if err != nil {
		return err
	}
	seen, err := w.match(ctx, watches, results, due)
	if err != nil {
		return err
	}
	return w.store.SaveSighting(ctx, seen)
}

// match holds each result against each watch, and decides from its state so far when
// it must be fetched again.
func (w watcher) match(ctx context.Context, watches []store.Watch, results []hn.Result, states []store.Recheck) (seen store.Sighting, err error) {
	queries := make([]*watch.Query, len(watches))
	for i, each := range watches {
		if queries[i], err = watch.Parse(each.Query); err != nil {
			return seen, fmt.Errorf("this worker cannot read the watch %s, and may need an upgrade: %w", each.Name, err)
		}
	}
	for _, result := range results {
		if result.Err == nil {
			seen.Items = append(seen.Items, result.Item)
		}
	}
	var parents map[int64]hn.Result
	if slices.ContainsFunc(queries, (*watch.Query).NeedsParent) {
		if parents, err = w.parents(ctx, seen.Items); err != nil {
			return seen, err
		}
	}
	for i, result := range results {
		parent, rising := parents[result.Parent], false
		subject := watch.NewSubject(result.Item, parent.Author)
		for j, query := range queries {
			if result.Err != nil || result.ID <= watches[j].After {
				continue
			}
			if query.Matches(subject) && (parent.Err == nil || query.MatchesAnyReply(subject)) {
				seen.Alerts = append(seen.Alerts, matchAlert(watches[j].ID, result.Item))
			}
			rising = rising || query.MayMatchLater(subject)
		}
		states[i].ID, result.Err = result.ID, cmp.Or(result.Err, parent.Err)
		seen.Rechecks = append(seen.Rechecks, nextRecheck(states[i], result, rising, pace(watches)))
	}
	return seen, ctx.Err()
}

// parents returns what some items reply to, with at least its author.
func (w watcher) parents(ctx context.Context, items []hn.Item) (map[int64]hn.Result, error) {
	ids := watch.Parents(items)
	authors, err := w.store.HNAuthors(ctx, ids)
	if err != nil {
		return nil, err
	}
	parents := map[int64]hn.Result{}
	for id, author := range authors {
		parents[id] = hn.Result{Item: hn.Item{Author: author}}
	}
	for _, item := range items {
		parents[item.ID] = hn.Result{Item: item}
	}
	for _, result := range w.client.Items(ctx, slices.DeleteFunc(ids, func(id int64) bool { _, known := parents[id]; return known })) {
		parents[result.ID] = result
	}
	return parents, nil
}

// nextRecheck lets the pauses grow with an id's age. After a failure they start small
// again, so that a network that comes back is soon noticed.
func nextRecheck(r store.Recheck, result hn.Result, rising bool, pace time.Duration) store.Recheck {
	if result.Err != nil && !errors.Is(result.Err, hn.ErrNull) {
		if r.Faults++; r.Faults < maxRecheckFaults {
			r.Pause = min(pace*time.Duration(min(r.Faults*r.Faults, 3600)), max(pace, time.Hour))
		}
		return r
	}
	r.Faults = 0
	if (result.Err != nil || result.Delayed() || result.Dead && !result.Deleted) && r.Age < lateWindow || rising && r.Age < scoreWindow {
		r.Pause = max(pace, r.Age/8)
	}
	return r
}

func matchAlert(watchID int64, item hn.Item) store.WatchAlert {
	text := fmt.Sprintf("%s (%s by %s)", item.Title, item.Type, item.Author)
	if item.Title == "" {
		text = fmt.Sprintf("%s wrote: %s", item.Author, item.Text)
	}
	item.Kids = nil
	return store.WatchAlert{Watch: watchID, Key: strconv.FormatInt(item.ID, 10), Alert: alert.New("hn.match", text, hn.Link(item.ID), item)}
}

func stallAlert(w store.Watch) store.WatchAlert {
	text := fmt.Sprintf("the watch has not advanced since %s: %s", w.AdvancedAt.UTC().Format(time.RFC3339), w.Stall())
	return store.WatchAlert{Watch: w.ID, Key: fmt.Sprint("stalled at ", w.Cursor), Alert: alert.New("watch.stalled", text, "", map[string]int64{"cursor": w.Cursor})}
}

// StartWatch saves a watch that follows the items after w.After, and raises an alert for
// each of some earlier matches.
func (q *Queue) StartWatch(ctx context.Context, w store.Watch, past []store.HNItem) (store.Watch, error) {
	if _, err := watch.Parse(w.Query); err != nil || w.Every <= 0 || w.After <= 0 {
		return w, cmp.Or(err, errors.New("a watch needs an interval, and an item to start after"))
	}
	alerts := make([]store.WatchAlert, len(past))
	for i, item := range past {
		alerts[i] = matchAlert(0, item)
	}
	return q.store.SaveWatch(ctx, w, alerts)
}
