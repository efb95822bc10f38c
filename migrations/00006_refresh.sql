-- +goose Up

-- How a record's page was last seen, and the item that has the result. With both, a page that
-- has not changed need not be read again.
ALTER TABLE records
    ADD COLUMN seen    jsonb,
    ADD COLUMN item_id bigint;

CREATE INDEX record_versions_replaced ON record_versions (created_at) WHERE version > 1;
CREATE INDEX items_file ON items (file_sha256) WHERE file_sha256 IS NOT NULL;

ALTER TABLE jobs ADD COLUMN ended_at timestamptz;
