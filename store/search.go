package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/sluice/sluice/internal/hn"
)

// A Match is a document and how well it fits, from 0 to 1.
type Match struct {
	Document int64
	Score    float64
}

// probe is how many neighbours are taken from the index before a filter is applied.
const probe = 400

// Nearest returns up to limit documents by the cosine of their best passage. The index
// filters only after it has scanned, so where it leaves fewer than enough, an exact scan
// of what passes the filter takes its place.
func (s *Store) Nearest(ctx context.Context, m EmbeddingModel, query []float32, f Filter, enough, limit int) ([]Match, error) {
	p := params{query, limit}
	filter := f.sql(&p)
	var matches []Match
	var batch pgx.Batch
	batch.Queue(fmt.Sprintf(`SELECT set_config('hnsw.ef_search', '%d', true), set_config('enable_sort', 'off', true), set_config('enable_seqscan', 'off', true)`, probe))
	batch.Queue(fmt.Sprintf(`
		WITH near AS MATERIALIZED (SELECT digest, %[1]s AS distance FROM vectors WHERE model_id = %[2]d ORDER BY %[1]s LIMIT %[3]d)
		SELECT id, 1 - min(distance) FROM near, LATERAL (
			SELECT d.id FROM passages p JOIN documents d ON d.id = p.document_id WHERE p.digest = near.digest AND %[4]s LIMIT $2
		) passing GROUP BY id ORDER BY 2 DESC, 1 LIMIT $2`, m.distance(), m.ID, probe, filter), p...).Query(collect(&matches))
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil || len(matches) >= enough {
		return matches, err
	}
	return s.ExactlyNearest(ctx, m, query, f, limit)
}

// ExactlyNearest is Nearest without the index.
func (s *Store) ExactlyNearest(ctx context.Context, m EmbeddingModel, query []float32, f Filter, limit int) ([]Match, error) {
	p := params{query, limit}
	filter := f.sql(&p)
	rows, _ := s.pool.Query(ctx, fmt.Sprintf(`
		SELECT id, 1 - distance FROM documents d, LATERAL (
			SELECT min((SELECT %s FROM vectors v WHERE (v.digest, v.model_id) = (p.digest, %d))) AS distance FROM passages p WHERE p.document_id = d.id
		) best
		WHERE %s AND distance <> 'NaN' ORDER BY distance, id LIMIT $2`, m.distance(), m.ID, filter), p...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Match])
}

func collect[T any](into *[]T) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, pgx.RowToStructByPos[T])
		return err
	}
}

const (
	// common is the number of documents from which a word says little, and counting stops.
	common = 1000
	// titleShare is the part of a word's weight that it has only in a title.
	titleShare = 0.2
)

// A term is a word of a query, as a tsquery, and the number of documents that have it.
type term struct {
	Query     string
	Documents int
}

func (t term) weight(documents float64) float64 {
	if t.Documents == common {
		return math.Log(1 + min(documents/common, 10)) // it may be in every document
	}
	return math.Log(1 + documents/float64(max(1, t.Documents)))
}

// Matching returns up to limit documents that have any of some words, by the share of the
// words that they have. A rare word weighs more, which PostgreSQL's own ranking does not
// do. A word that ends in ":*" is a prefix. Each must hold only letters and digits besides.
func (s *Store) Matching(ctx context.Context, words []string, f Filter, enough, limit int) ([]Match, error) {
	var terms []term
	var total float64
	var batch pgx.Batch
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('client_min_messages', 'warning', true)`)
	batch.Queue(`
		SELECT query::text, (SELECT count(*) FROM (SELECT FROM documents WHERE words @@ query LIMIT $2) found) AS documents
		FROM (SELECT DISTINCT to_tsquery('english', word) AS query FROM unnest($1::text[]) word) words WHERE numnode(query) = 1`, words, common).Query(collect(&terms))
	batch.Queue(`SELECT greatest(reltuples, (SELECT count(*) FROM (SELECT FROM documents ORDER BY id LIMIT $1) found)) FROM pg_class WHERE oid = 'documents'::regclass`, 2*common).
		QueryRow(func(row pgx.Row) error { return row.Scan(&total) })
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, err
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Or(a.Documents-b.Documents, cmp.Compare(a.Query, b.Query)) })
	asked := 0.0 // the weight of all the words, also those that no document has
	for _, t := range terms {
		if t.Documents > 0 || !strings.HasSuffix(t.Query, "*") {
			asked += t.weight(total)
		}
	}
	terms = slices.DeleteFunc(terms, func(t term) bool { return t.Documents == 0 })
	weights := column(terms, func(t term) float64 { return t.weight(total) / asked })
	if len(terms) == 0 {
		return nil, nil
	}
	// Only the rarest words bring candidates, unless those are too few.
	rare := 1
	for candidates := terms[0].Documents; rare < len(terms) && candidates+terms[rare].Documents <= common; rare++ {
		candidates += terms[rare].Documents
	}
	matches, err := s.rank(ctx, terms, weights, rare, f, limit)
	if err == nil && len(matches) < enough && rare < len(terms) {
		more, err := s.rank(ctx, terms, weights, len(terms), f, limit)
		more = slices.DeleteFunc(more, func(m Match) bool { return slices.Contains(matches, m) })
		matches = slices.SortedStableFunc(slices.Values(append(matches, more...)), func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
		return matches[:min(len(matches), limit)], err
	}
	return matches, err
}

// rank scores the documents that have all the terms, or any of the first few.
func (s *Store) rank(ctx context.Context, terms []term, weights []float64, few int, f Filter, limit int) (matches []Match, err error) {
	queries := column(terms, func(t term) string { return t.Query })
	inTitle := column(queries, func(query string) string { return strings.Replace(query+":A", ":*:A", ":*A", 1) })
	p := params{limit, strings.Join(queries, " & "), strings.Join(queries[:few], " | "), queries, inTitle, weights}
	filter := f.sql(&p)
	var batch pgx.Batch
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true)`)
	batch.Queue(fmt.Sprintf(`
		WITH terms AS MATERIALIZED (SELECT * FROM unnest($4::text[]::tsquery[], $5::text[]::tsquery[], $6::float8[]) t (query, in_title, weight))
		SELECT id, (SELECT sum(weight * (1 - %[3]v * (NOT words @@ in_title)::int)) FROM terms WHERE words @@ query)
		FROM documents WHERE id = ANY (ARRAY(
			(SELECT id FROM documents d WHERE words @@ $2::text::tsquery AND %[1]s LIMIT %[2]d)
			UNION (SELECT id FROM documents d WHERE words @@ $3::text::tsquery AND %[1]s LIMIT %[2]d)))
		ORDER BY 2 DESC, length(words), id LIMIT $1`, filter, common, titleShare), p...).Query(collect(&matches))
	err = s.pool.SendBatch(ctx, &batch).Close()
	return matches, err
}

// Latest returns the documents that pass a filter, the last indexed first.
func (s *Store) Latest(ctx context.Context, f Filter, limit int) ([]Match, error) {
	p := params{limit}
	filter := f.sql(&p)
	rows, _ := s.pool.Query(ctx, `SELECT id, 0::float8 FROM documents d WHERE `+filter+` ORDER BY id DESC LIMIT $1`, p...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Match])
}

// A Hit is a document as a search shows it.
type Hit struct {
	Score      float64         `json:"score"`
	Collection string          `json:"collection"`
	Key        string          `json:"key"`
	URL        string          `json:"url,omitempty"`
	Element    int             `json:"element,omitempty"` // of a listing, from 1
	Data       json.RawMessage `json:"data"`
	Input      json.RawMessage `json:"input,omitempty"`
}

// Hits returns the documents of some matches, in their order.
func (s *Store) Hits(ctx context.Context, matches []Match) ([]Hit, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT round(m.score::numeric, 3), coalesce(c.name, $3), coalesce(r.key, d.source_id::text), coalesce(r.url, $4 || d.source_id), coalesce(d.element, 0), d.data, r.input
		FROM unnest($1::bigint[], $2::float8[]) WITH ORDINALITY m (id, score, rank) JOIN documents d USING (id)
		LEFT JOIN collections c ON c.id = d.collection_id LEFT JOIN records r ON r.id = d.source_id AND d.collection_id > 0 ORDER BY rank`,
		column(matches, func(m Match) int64 { return m.Document }), column(matches, func(m Match) float64 { return m.Score }), HNCollection, hn.ItemPage)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Hit])
}
