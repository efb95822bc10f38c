-- +goose Up

-- One row. The id names this ledger's queue and its login for users' SQL.
CREATE TABLE ledger (
    id              text NOT NULL DEFAULT left(replace(gen_random_uuid()::text, '-', ''), 12),
    reader_password text NOT NULL DEFAULT replace(gen_random_uuid()::text, '-', ''),
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);
INSERT INTO ledger DEFAULT VALUES;

CREATE TABLE collections (
    id         integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name       text NOT NULL UNIQUE,
    schema     json NOT NULL, -- not jsonb, which would lose the order of fields
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE jobs (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind           text NOT NULL,
    spec           json NOT NULL, -- versioned; may hold the user's headers and proxy
    collection_ids integer[] NOT NULL,
    rate           double precision NOT NULL,
    active         boolean NOT NULL DEFAULT true, -- it may have lanes
    created_at     timestamptz NOT NULL DEFAULT now(),
    cancelled_at   timestamptz
);
CREATE INDEX jobs_active ON jobs (id) WHERE active;

-- The content of local files, so that any worker can read them.
CREATE TABLE files (
    sha256  bytea PRIMARY KEY,
    content bytea NOT NULL
);

CREATE TABLE items (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job_id        bigint NOT NULL REFERENCES jobs,
    parent_id     bigint,
    position      bigint, -- in the user's input; null for a child
    collection_id integer,
    kind          text NOT NULL,
    key           text NOT NULL,
    url           text NOT NULL,
    host          text NOT NULL, -- empty where nothing is fetched
    payload       json NOT NULL, -- versioned
    input         json,
    file_sha256   bytea,
    state         text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'queued', 'running', 'done')),
    token         bigint NOT NULL DEFAULT 0, -- raised at each dispatch; fences off older tasks and claims
    due_at        timestamptz NOT NULL DEFAULT now(),
    lease_until   timestamptz,
    attempts      integer NOT NULL DEFAULT 0,
    throttles     integer NOT NULL DEFAULT 0,
    lost_claims   integer NOT NULL DEFAULT 0,
    status        text,
    reason        text, -- of the status, or of the wait
    result        json,
    finished_at   timestamptz,
    CHECK ((state = 'done') = (status IS NOT NULL))
) WITH (autovacuum_vacuum_scale_factor = 0.02);
-- A key may be longer than an index entry.
CREATE UNIQUE INDEX items_key ON items (job_id, md5(key));
CREATE INDEX items_pending ON items (job_id, host, due_at, id) WHERE state = 'pending';
CREATE INDEX items_in_flight ON items (lease_until) WHERE state IN ('queued', 'running');

-- Rows of the user's input whose key an earlier row already had.
CREATE TABLE repeats (
    job_id   bigint NOT NULL REFERENCES jobs,
    position bigint NOT NULL,
    item_id  bigint NOT NULL,
    url      text NOT NULL,
    input    json,
    PRIMARY KEY (job_id, position)
);

-- A lane is a job's open items on one host. Dispatch takes turns among lanes.
CREATE TABLE lanes (
    job_id bigint NOT NULL REFERENCES jobs,
    host   text NOT NULL,
    due_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (job_id, host)
);
CREATE INDEX lanes_due ON lanes (job_id, due_at);

CREATE TABLE workers (
    id          text PRIMARY KEY,
    concurrency integer NOT NULL,
    alive_until timestamptz NOT NULL
);

CREATE TABLE records (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    collection_id integer NOT NULL REFERENCES collections,
    key           text NOT NULL,
    url           text NOT NULL,
    final_url     text,
    data          jsonb NOT NULL,
    input         jsonb,
    evidence      jsonb NOT NULL,
    score         double precision NOT NULL,
    tier          text NOT NULL,
    version       integer NOT NULL DEFAULT 1,
    checked_at    timestamptz NOT NULL DEFAULT now(),
    last_ok_at    timestamptz NOT NULL DEFAULT now(),
    last_status   text NOT NULL DEFAULT 'ok',
    last_reason   text
);
CREATE UNIQUE INDEX records_key ON records (collection_id, md5(key));

CREATE TABLE record_versions (
    record_id  bigint NOT NULL REFERENCES records,
    version    integer NOT NULL,
    job_id     bigint NOT NULL,
    data       jsonb NOT NULL,
    evidence   jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (record_id, version)
);

-- What users may query. docs/sql.md describes each view.
CREATE SCHEMA IF NOT EXISTS sluice;

CREATE VIEW sluice.collections AS
SELECT name, schema::jsonb AS schema, created_at FROM collections;

CREATE VIEW sluice.records AS
SELECT c.name AS collection, r.key, r.url, r.data, r.input, r.checked_at, r.last_ok_at, r.last_status, r.last_reason,
       r.final_url, r.score, r.tier, r.evidence, r.version
FROM records r JOIN collections c ON c.id = r.collection_id;

CREATE VIEW sluice.record_versions AS
SELECT c.name AS collection, r.key, v.version, v.data, v.evidence, v.job_id AS job, v.created_at
FROM record_versions v JOIN records r ON r.id = v.record_id JOIN collections c ON c.id = r.collection_id;

CREATE VIEW sluice.jobs AS
SELECT j.id AS job, j.kind, c.name AS collection,
       CASE WHEN j.cancelled_at IS NOT NULL THEN 'cancelled'
            WHEN j.active AND EXISTS (SELECT FROM items i WHERE i.job_id = j.id AND i.state <> 'done') THEN 'running'
            ELSE 'done' END AS state,
       j.created_at
FROM jobs j LEFT JOIN collections c ON c.id = j.collection_ids[1];

CREATE VIEW sluice.items AS
SELECT i.job_id AS job, i.key, i.url,
       coalesce(i.status, CASE WHEN j.cancelled_at IS NULL THEN 'pending' ELSE 'cancelled' END) AS status,
       i.reason, i.attempts, i.input::jsonb AS input, (i.result -> 'partial')::jsonb AS partial, i.finished_at
FROM items i JOIN jobs j ON j.id = i.job_id;
