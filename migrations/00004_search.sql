-- +goose Up

CREATE EXTENSION IF NOT EXISTS vector SCHEMA public;

ALTER TABLE collections
    ADD COLUMN view_name  text UNIQUE,
    ADD COLUMN view_paths jsonb NOT NULL DEFAULT '[]'; -- of the view's fields, in its order
ALTER TABLE record_versions ALTER COLUMN job_id DROP NOT NULL; -- for an import

-- A writer only clears "indexed". The rest is done later, so that it never waits.
ALTER TABLE records ADD COLUMN indexed boolean NOT NULL DEFAULT false;
CREATE INDEX records_unindexed ON records (id) WHERE NOT indexed;
ALTER TABLE hn_items
    ADD COLUMN indexed boolean NOT NULL DEFAULT false,
    ADD COLUMN embed   boolean NOT NULL DEFAULT false; -- asked for, though it is a comment
CREATE INDEX hn_items_unindexed ON hn_items (id) WHERE NOT indexed;

-- What a search can hit: a record, an element of a listing, or an item of Hacker News.
CREATE TABLE documents (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    collection_id integer NOT NULL, -- 0 for Hacker News
    source_id     bigint NOT NULL,  -- in records or hn_items
    element       integer,
    time          timestamptz,      -- of an item; a record's is its last_ok_at
    words         tsvector NOT NULL,
    data          jsonb NOT NULL
);
CREATE INDEX documents_source ON documents (collection_id, source_id);
CREATE INDEX documents_words ON documents USING gin (words) WITH (gin_pending_list_limit = 256);

-- A text is embedded once, however many documents have it and however often they change.
CREATE TABLE texts (
    digest uuid PRIMARY KEY,
    text   text NOT NULL
);

CREATE TABLE passages (
    document_id bigint NOT NULL,
    digest      uuid NOT NULL,
    PRIMARY KEY (document_id, digest)
);
CREATE INDEX passages_text ON passages (digest, document_id);

CREATE TABLE embedding_models (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    dimensions integer NOT NULL,
    used_at    timestamptz NOT NULL DEFAULT now()
);

-- Each model has a row for each text, and an HNSW index of its own. The rows without an
-- embedding are its queue.
CREATE TABLE vectors (
    digest    uuid NOT NULL,
    model_id  integer NOT NULL,
    due_at    timestamptz DEFAULT now(),
    embedding halfvec,
    PRIMARY KEY (digest, model_id)
);
CREATE INDEX vectors_queue ON vectors (model_id, due_at) WHERE embedding IS NULL;

CREATE OR REPLACE VIEW sluice.collections AS
SELECT name, schema::jsonb AS schema, created_at, view_name AS view FROM collections;

CREATE VIEW sluice.changes AS
SELECT c.name AS collection, r.key, r.url, v.version, v.created_at AS changed_at, f.field, f.before, f.after, v.job_id AS job
FROM records r JOIN collections c ON c.id = r.collection_id
JOIN record_versions v ON v.record_id = r.id
LEFT JOIN record_versions p ON p.record_id = r.id AND p.version = v.version - 1,
LATERAL (
    SELECT key AS field, old.value AS before, new.value AS after
    FROM jsonb_each(CASE jsonb_typeof(v.data) WHEN 'object' THEN v.data END) new
    FULL JOIN jsonb_each(CASE jsonb_typeof(p.data) WHEN 'object' THEN p.data END) old USING (key)
    UNION ALL
    SELECT NULL, p.data, v.data WHERE jsonb_typeof(v.data) <> 'object'
) f
WHERE f.before IS DISTINCT FROM f.after;

CREATE VIEW sluice.failures AS
SELECT i.job_id AS job, c.name AS collection, i.key, i.url, i.status, i.reason, i.attempts, i.input::jsonb AS input, i.finished_at
FROM items i LEFT JOIN collections c ON c.id = i.collection_id WHERE i.status <> 'ok';
