-- +goose Up

-- A template is never changed in place: each repair is a new version.
CREATE TABLE templates (
    site       text NOT NULL,
    schema     text NOT NULL, -- a digest of the schema and the instruction
    version    integer NOT NULL,
    body       json NOT NULL, -- versioned
    why        text NOT NULL,
    changes    text[] NOT NULL,
    restores   integer, -- the version that an undo brought back
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (site, schema, version)
);

-- Whose turn it is to revise a template.
CREATE TABLE template_turns (
    site       text NOT NULL,
    schema     text NOT NULL,
    holder     text NOT NULL,
    held_until timestamptz NOT NULL,
    PRIMARY KEY (site, schema)
);

-- A field that was left out among candidates, as the first such page showed it.
CREATE TABLE doubts (
    site       text NOT NULL,
    schema     text NOT NULL,
    field      text NOT NULL,
    url        text NOT NULL,
    choices    json NOT NULL, -- each holds a versioned template
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (site, schema, field)
);

CREATE TABLE doubted_items (
    site    text NOT NULL,
    schema  text NOT NULL,
    field   text NOT NULL,
    item_id bigint NOT NULL,
    PRIMARY KEY (site, schema, field, item_id)
);

CREATE TABLE model_replies (
    digest     text PRIMARY KEY, -- of the model and the prompt
    reply      text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX model_replies_age ON model_replies (created_at);

ALTER TABLE jobs
    ADD COLUMN llm_calls     bigint NOT NULL DEFAULT 0,
    ADD COLUMN input_tokens  bigint NOT NULL DEFAULT 0,
    ADD COLUMN output_tokens bigint NOT NULL DEFAULT 0;

CREATE OR REPLACE VIEW sluice.jobs AS
SELECT j.id AS job, j.kind, c.name AS collection,
       CASE WHEN j.cancelled_at IS NOT NULL THEN 'cancelled'
            WHEN j.active AND EXISTS (SELECT FROM items i WHERE i.job_id = j.id AND i.state <> 'done') THEN 'running'
            ELSE 'done' END AS state,
       j.created_at, j.llm_calls, j.input_tokens, j.output_tokens
FROM jobs j LEFT JOIN collections c ON c.id = j.collection_ids[1];
