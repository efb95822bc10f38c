package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// An EmbeddingModel is one whose vectors the ledger keeps, apart from any other's.
type EmbeddingModel struct {
	ID         int32
	Dimensions int
}

const (
	// maxDimensions is the most that HNSW indexes.
	maxDimensions = 4000
	// modelLife is how long the vectors of a model that nobody uses are kept.
	modelLife = 30 * 24 * time.Hour
)

// vector is the expression that the model's index is on.
func (m EmbeddingModel) vector() string { return fmt.Sprintf("embedding::halfvec(%d)", m.Dimensions) }

// distance is the cosine distance from the query in $1.
func (m EmbeddingModel) distance() string {
	return fmt.Sprintf("%s <=> $1::real[]::halfvec(%d)", m.vector(), m.Dimensions)
}

// UseModel notes that a model is in use. For a new one it makes an index, and queues every
// text. It also drops what belongs to models that are long out of use.
func (s *Store) UseModel(ctx context.Context, name string, dimensions int) (EmbeddingModel, error) {
	m := EmbeddingModel{Dimensions: dimensions}
	if dimensions > maxDimensions {
		return m, fmt.Errorf("the model's vectors have %d dimensions, and the limit is %d", dimensions, maxDimensions)
	}
	name = fmt.Sprintf("%s (%d)", storable(name), dimensions)
	if s.pool.QueryRow(ctx, `SELECT id FROM embedding_models WHERE name = $1 AND used_at > now() - interval '1 day'`, name).Scan(&m.ID) == nil {
		return m, nil
	}
	err := s.locked(ctx, indexLock, func(tx pgx.Tx) error {
		var isNew bool
		var unused []int32
		err := tx.QueryRow(ctx, `
			WITH unused AS (DELETE FROM embedding_models WHERE name <> $1 AND used_at < now() - $3::interval RETURNING id)
			INSERT INTO embedding_models (name, dimensions) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET used_at = now()
			RETURNING id, xmax = 0, ARRAY(SELECT id FROM unused)`, name, dimensions, modelLife).Scan(&m.ID, &isNew, &unused)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, id := range unused {
			batch.Queue(fmt.Sprintf(`DROP INDEX vectors_of_%d`, id))
			batch.Queue(`DELETE FROM vectors WHERE model_id = $1`, id)
		}
		if isNew {
			batch.Queue(fmt.Sprintf(`CREATE INDEX vectors_of_%[1]d ON vectors USING hnsw ((%s) halfvec_cosine_ops) WHERE model_id = %[1]d`, m.ID, m.vector()))
			batch.Queue(`INSERT INTO vectors (digest, model_id) SELECT digest, $1 FROM texts`, m.ID)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	return m, err
}

// HasTexts reports whether anything is there to embed.
func (s *Store) HasTexts(ctx context.Context) (has bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM texts)`).Scan(&has)
	return has, err
}

// TakeTexts returns some from a model's queue, and hides them from others for a lease.
func (s *Store) TakeTexts(ctx context.Context, m EmbeddingModel, limit int, lease time.Duration) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `
		UPDATE vectors v SET due_at = now() + $3::interval WHERE model_id = $1 AND digest = ANY (ARRAY(
			SELECT digest FROM vectors WHERE model_id = $1 AND embedding IS NULL AND due_at <= now() ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED))
		RETURNING (SELECT text FROM texts t WHERE t.digest = v.digest)`, m.ID, limit, lease)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// SaveVectors saves the vector of each text that is still wanted.
func (s *Store) SaveVectors(ctx context.Context, m EmbeddingModel, texts []string, vectors [][]float32) error {
	var batch pgx.Batch
	for i, text := range texts {
		// A row that is locked is being dropped, and waiting for it could deadlock.
		batch.Queue(fmt.Sprintf(`
			UPDATE vectors SET embedding = $3::real[]::halfvec(%d), due_at = NULL
			WHERE (digest, model_id) = (SELECT digest, model_id FROM vectors WHERE (digest, model_id) = ($1, $2) AND embedding IS NULL FOR UPDATE SKIP LOCKED)`, m.Dimensions),
			digest(text), m.ID, vectors[i])
	}
	return s.pool.SendBatch(ctx, &batch).Close()
}
