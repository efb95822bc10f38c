package hn

import (
	"context"
	"errors"
	"fmt"
)

// An Answer is the rows for one request of a person or an agent.
type Answer struct {
	Rows []Row
	// Notes say what the rows leave out.
	Notes []string
	// Incomplete says that an item which exists could not be had.
	Incomplete bool
}

func (a *Answer) add(row Row, err error) {
	if err != nil {
		a.Notes = append(a.Notes, fmt.Sprintf("item %d is left out: %v", row.ID, err))
		a.Incomplete = a.Incomplete || !errors.Is(err, ErrNull)
	} else {
		a.Rows = append(a.Rows, row)
	}
}

// ListRows returns the first stories of one of Lists, by rank.
func (c *Client) ListRows(ctx context.Context, name string, limit int) (a Answer, err error) {
	ids, err := c.List(ctx, name, limit)
	for i, result := range c.Items(ctx, ids) {
		a.add(Row{Rank: i + 1, Item: result.Item}, result.Err)
	}
	return a, errors.Join(err, ctx.Err())
}

// ThreadRows returns an item, and its replies as Thread does.
func (c *Client) ThreadRows(ctx context.Context, id int64, depth, limit int) (a Answer, err error) {
	root, err := c.Item(ctx, id)
	if err != nil {
		return a, fmt.Errorf("item %d: %w", id, err)
	}
	more := 0
	for _, post := range c.Thread(ctx, root, depth, limit) {
		a.add(Row{Item: post.Item, Depth: post.Depth, MoreReplies: post.MoreReplies}, post.Err)
		more += post.MoreReplies
	}
	if more > 0 && depth > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf("the thread is cut short: %d replies and all below them are left out, and counted in more_replies", more))
	}
	return a, ctx.Err()
}

// SearchRows returns a search's hits, and those so far if it fails midway.
func (c *Client) SearchRows(ctx context.Context, s Search) (a Answer, err error) {
	hits, err := c.Search(ctx, s)
	for i, hit := range hits {
		a.Rows = append(a.Rows, Row{Rank: i + 1, Item: hit})
	}
	if err != nil && len(hits) > 0 && ctx.Err() == nil {
		a.Notes, a.Incomplete, err = []string{"the search stopped early: " + err.Error()}, true, nil
	}
	return a, err
}
