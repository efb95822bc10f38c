-- +goose Up

-- A submission that is repeated under its key gets the first one's receipt.
CREATE TABLE submissions (
    key     text PRIMARY KEY,
    digest  text NOT NULL, -- of the request
    job_id  bigint NOT NULL UNIQUE REFERENCES jobs ON DELETE CASCADE,
    receipt json NOT NULL
);
