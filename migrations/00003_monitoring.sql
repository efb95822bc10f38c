-- +goose Up

-- An item may stand for many, as a batch of ids does. Once it has handed its work to
-- its children it is folded, and they count in its place.
ALTER TABLE items
    ADD COLUMN weight integer NOT NULL DEFAULT 1,
    ADD COLUMN folded boolean NOT NULL DEFAULT false;

CREATE TABLE hn_items (
    id          bigint PRIMARY KEY,
    type        text,
    time        timestamptz,
    parent      bigint, -- which need not be stored
    story_id    bigint,
    author      text,
    title       text,
    url         text,
    text        text,
    score       integer,
    descendants integer,
    dead        boolean NOT NULL,
    deleted     boolean NOT NULL,
    kids        bigint[],
    fetched_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX hn_items_parent ON hn_items (parent);
CREATE INDEX hn_items_story ON hn_items (story_id);

CREATE TABLE hn_scores (
    id          bigint NOT NULL,
    seen_at     timestamptz NOT NULL,
    score       integer NOT NULL,
    descendants integer,
    PRIMARY KEY (id, seen_at)
);

-- Ids to fetch again: null, delayed, dead, failed, or short of a watch's score.
CREATE TABLE hn_rechecks (
    id     bigint PRIMARY KEY,
    since  timestamptz NOT NULL DEFAULT now(),
    due_at timestamptz NOT NULL,
    faults integer NOT NULL DEFAULT 0 -- in a row
);
CREATE INDEX hn_rechecks_due ON hn_rechecks (due_at);

CREATE TABLE webhooks (
    id     integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url    text NOT NULL, -- a secret
    slack  boolean NOT NULL,
    due_at timestamptz NOT NULL DEFAULT now(), -- its next turn
    UNIQUE (url, slack)
);

ALTER TABLE ledger ADD COLUMN webhook_secret text NOT NULL
    DEFAULT 'whsec_' || encode(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()), 'base64');

-- The outbox.
CREATE TABLE alerts (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    message_id text NOT NULL UNIQUE DEFAULT 'msg_' || replace(gen_random_uuid()::text, '-', ''),
    key        text UNIQUE, -- of what may be noticed twice
    source     text NOT NULL,
    job_id     bigint,
    type       text NOT NULL,
    text       text NOT NULL,
    url        text NOT NULL,
    data       json NOT NULL,
    webhook_id integer REFERENCES webhooks,
    state      text NOT NULL CHECK (state IN ('recorded', 'pending', 'delivered', 'failed')),
    attempts   integer NOT NULL DEFAULT 0,
    reason     text, -- why the latest attempt failed
    due_at     timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX alerts_pending ON alerts (webhook_id, due_at, id) WHERE state = 'pending';

-- What a job's rules last saw of a record.
CREATE TABLE alert_memories (
    id     uuid PRIMARY KEY, -- a digest of who watches, and of the record's key
    memory jsonb
);

CREATE TABLE deliveries (
    alert_id bigint NOT NULL REFERENCES alerts ON DELETE CASCADE,
    tried_at timestamptz NOT NULL DEFAULT now(),
    failure  text
);
CREATE INDEX deliveries_alert ON deliveries (alert_id);

CREATE TABLE watches (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL UNIQUE,
    query       text NOT NULL,
    every       interval NOT NULL,
    webhook_id  integer REFERENCES webhooks,
    after_id    bigint NOT NULL, -- the newest item when it began
    cursor      bigint NOT NULL, -- each id up to here is matched or in hn_rechecks
    advanced_at timestamptz NOT NULL DEFAULT now(),
    idle        interval NOT NULL DEFAULT '0', -- spent polling since then
    problem     text NOT NULL DEFAULT '',
    due_at      timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE jobs
    ADD COLUMN schedule   text,
    ADD COLUMN webhook_id integer REFERENCES webhooks,
    ADD COLUMN at_end     text; -- when its end is reported: 'finished' or 'failures'

-- Each tick repeats the last job, so that job is the schedule's snapshot.
CREATE TABLE schedules (
    name     text PRIMARY KEY,
    every    interval NOT NULL,
    cron     text NOT NULL,
    zone     text NOT NULL,
    paused   boolean NOT NULL DEFAULT false,
    next_at  timestamptz NOT NULL,
    last_job bigint NOT NULL REFERENCES jobs
);

CREATE OR REPLACE VIEW sluice.jobs AS
SELECT j.id AS job, j.kind, c.name AS collection,
       CASE WHEN j.cancelled_at IS NOT NULL THEN 'cancelled'
            WHEN j.active AND EXISTS (SELECT FROM items i WHERE i.job_id = j.id AND i.state <> 'done') THEN 'running'
            ELSE 'done' END AS state,
       j.created_at, j.llm_calls, j.input_tokens, j.output_tokens, j.schedule
FROM jobs j LEFT JOIN collections c ON c.id = j.collection_ids[1];

CREATE OR REPLACE VIEW sluice.items AS
SELECT i.job_id AS job, i.key, i.url,
       coalesce(i.status, CASE WHEN j.cancelled_at IS NULL THEN 'pending' ELSE 'cancelled' END) AS status,
       i.reason, i.attempts, i.input::jsonb AS input, (i.result -> 'partial')::jsonb AS partial, i.finished_at, i.weight
FROM items i JOIN jobs j ON j.id = i.job_id WHERE NOT i.folded;

CREATE VIEW sluice.hn_items AS
SELECT id, type, time, parent, story_id, author, title, url, text, score, descendants, dead, deleted, kids, fetched_at FROM hn_items;

CREATE VIEW sluice.hn_scores AS
SELECT id, seen_at, score, descendants FROM hn_scores;

CREATE VIEW sluice.alerts AS
SELECT message_id AS id, created_at, source, job_id AS job, type, text, url, data::jsonb AS data, state, attempts, reason FROM alerts;

CREATE VIEW sluice.alert_deliveries AS
SELECT a.message_id AS alert, d.tried_at, d.failure IS NULL AS delivered, d.failure FROM deliveries d JOIN alerts a ON a.id = d.alert_id;
