-- +goose Up

-- The confidence of a record's least sure key field. It is null for a record that was
-- imported, or was extracted before it was measured.
ALTER TABLE records ADD COLUMN confidence double precision;
ALTER TABLE items ADD COLUMN confidence double precision;

CREATE OR REPLACE VIEW sluice.records AS
SELECT c.name AS collection, r.key, r.url, r.data, r.input, r.checked_at, r.last_ok_at, r.last_status, r.last_reason,
       r.final_url, r.score, r.tier, r.evidence, r.version, r.confidence
FROM records r JOIN collections c ON c.id = r.collection_id;

CREATE OR REPLACE VIEW sluice.items AS
SELECT i.job_id AS job, i.key, i.url,
       coalesce(i.status, CASE WHEN j.cancelled_at IS NULL THEN 'pending' ELSE 'cancelled' END) AS status,
       i.reason, i.attempts, i.input::jsonb AS input, (i.result -> 'partial')::jsonb AS partial, i.finished_at, i.weight, i.confidence
FROM items i JOIN jobs j ON j.id = i.job_id WHERE NOT i.folded;
