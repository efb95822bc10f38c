-- +goose Up

ALTER TABLE workers ADD COLUMN browsers integer NOT NULL DEFAULT 0;
ALTER TABLE jobs ADD COLUMN browser boolean NOT NULL DEFAULT false; -- all its items need one
ALTER TABLE items ADD COLUMN browser boolean NOT NULL DEFAULT false; -- it was last dispatched to one

-- Hosts whose pages were last found to be empty without their scripts.
CREATE TABLE scripted_hosts (
    host text PRIMARY KEY
);
