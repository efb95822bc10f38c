package store

import (
	"context"
	"time"
)

// ModelUsage is what a job's calls of a language model have cost.
type ModelUsage struct {
	Calls        int `json:"llm_calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// AddModelUsage adds to a job's usage. It adds nothing, and returns false, if the
// calls of all workers would then be more than a limit above 0.
func (s *Store) AddModelUsage(ctx context.Context, job int64, more ModelUsage, limit int) (bool, error) {
	added, err := s.pool.Exec(ctx, `
UPDATE jobs SET llm_calls = llm_calls + $2, input_tokens = input_tokens + $3, output_tokens = output_tokens + $4
WHERE id = $1 AND ($5::bigint = 0 OR llm_calls + $2 <= $5)`, job, more.Calls, more.InputTokens, more.OutputTokens, limit)
	return added.RowsAffected() == 1, err
}

// ModelReply returns the reply saved under a digest, or "" if none is younger than maxAge.
func (s *Store) ModelReply(ctx context.Context, digest string, maxAge time.Duration) (reply string, err error) {
	err = s.pool.QueryRow(ctx, `
SELECT coalesce((SELECT reply FROM model_replies WHERE digest = $1 AND created_at > now() - $2::interval), '')`, digest, maxAge).Scan(&reply)
	return reply, err
}

// SaveModelReply saves a reply, and drops a few that are older than maxAge.
func (s *Store) SaveModelReply(ctx context.Context, digest, reply string, maxAge time.Duration) error {
	_, err := s.pool.Exec(ctx, `
WITH expired AS (
DELETE FROM model_replies WHERE digest IN (
SELECT digest FROM model_replies WHERE created_at < now() - $3::interval AND digest <> $1 LIMIT 100 FOR UPDATE SKIP LOCKED)
)
INSERT INTO model_replies (digest, reply) VALUES ($1, $2) ON CONFLICT (digest) DO UPDATE SET reply = $2, created_at = now()`,
		digest, storable(reply), maxAge)
	return err
}
