package store

import (
	"context"
	"iter"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/internal/hn"
)

// An HNItem is an item of Hacker News.
type HNItem = hn.Item

// HNKey is the key, in a job, of one item of Hacker News.
func HNKey(id int64) string { return "hn:" + strconv.FormatInt(id, 10) }

// delayedPause is how soon a text that is held back is asked for again.
const delayedPause = 10 * time.Second

// queueHN saves items with any change of their scores. Writers take turns, so that a
// parent and its reply cannot miss each other.
func queueHN(batch *pgx.Batch, items []HNItem, embedComments bool) {
	if len(items) == 0 {
		return
	}
	batch.Queue(`SELECT pg_advisory_xact_lock($1)`, hnLock)
	batch.Queue(`
		WITH given AS (
			SELECT DISTINCT ON (id) * FROM jsonb_populate_recordset(NULL::hn_items, $1)
		), scored AS (
			INSERT INTO hn_scores SELECT id, clock_timestamp(), score, descendants FROM given g
			WHERE score IS NOT NULL AND (SELECT true FROM hn_items i WHERE i.id = g.id AND (i.score, i.descendants) IS NOT DISTINCT FROM (g.score, g.descendants)) IS NULL
		)
		INSERT INTO hn_items AS i (id, type, time, parent, story_id, author, title, url, text, score, descendants, dead, deleted, kids, embed)
		SELECT id, type, time, parent, story_id, author, title, url, text, score, descendants, dead IS TRUE, deleted IS TRUE, kids, $2 FROM given
		ON CONFLICT (id) DO UPDATE SET
			(type, time, parent, author, title, url, text, score, descendants, dead, deleted, kids, fetched_at) = (
				excluded.type, excluded.time, excluded.parent, excluded.author, excluded.title, excluded.url, excluded.text,
				excluded.score, excluded.descendants, excluded.dead, excluded.deleted, excluded.kids, now()),
			story_id = coalesce(excluded.story_id, CASE WHEN i.parent = excluded.parent THEN i.story_id END),
			embed = i.embed OR $2,
			indexed = i.indexed AND (i.embed OR NOT $2) AND (i.title, i.url, i.text, i.score, i.descendants, i.dead, i.deleted)
				IS NOT DISTINCT FROM (excluded.title, excluded.url, excluded.text, excluded.score, excluded.descendants, excluded.dead, excluded.deleted)`, items, embedComments)
	// An item takes its parent's story, and hands it down to the replies stored before it.
	batch.Queue(`
		WITH RECURSIVE placed (id, story_id) AS (
			SELECT id, coalesce(story_id, (SELECT story_id FROM hn_items p WHERE p.id = i.parent)) FROM hn_items i WHERE id = ANY ($1)
			UNION
			SELECT unnest(ARRAY(SELECT id FROM hn_items WHERE parent = placed.id AND story_id IS NULL)), story_id FROM placed WHERE story_id IS NOT NULL
		)
		UPDATE hn_items i SET story_id = placed.story_id, indexed = false FROM placed
		WHERE i.id = ANY (ARRAY(SELECT id FROM placed)) AND i.id = placed.id AND placed.story_id IS NOT NULL AND i.story_id IS NULL`,
		column(items, func(i HNItem) int64 { return i.ID }))
	for _, item := range items {
		if item.Delayed() {
			batch.Queue(`INSERT INTO hn_rechecks (id, due_at) VALUES ($1, now() + $2::interval) ON CONFLICT DO NOTHING`, item.ID, delayedPause)
		}
	}
}

// HNAuthors returns the authors of those of some items that are stored.
func (s *Store) HNAuthors(ctx context.Context, ids []int64) (authors map[int64]string, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(jsonb_object_agg(id, coalesce(author, '')), '{}') FROM hn_items WHERE id = ANY ($1)`, ids).Scan(&authors)
	return authors, err
}

// HNResults streams the items of Hacker News that a job has stored, by id.
func (s *Store) HNResults(ctx context.Context, job int64) iter.Seq2[HNItem, error] {
	return stream(ctx, s, pgx.RowTo[HNItem], `
		SELECT to_jsonb(h) FROM hn_items h
		WHERE id IN (SELECT substring(key FROM '^hn:(\d+)$')::bigint FROM items WHERE job_id = $1 AND status = 'ok') ORDER BY id`, job)
}
