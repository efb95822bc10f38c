-- +goose Up

-- The page was missing, or of another kind, and no visit has found it since.
ALTER TABLE records ADD COLUMN gone boolean NOT NULL DEFAULT false;

-- These hold customers' details, so no view shows them.
CREATE TABLE orders (
    number     text PRIMARY KEY, -- in capitals, without a "#"
    customer   text NOT NULL,
    email      text NOT NULL,    -- in lower case
    details    jsonb NOT NULL,
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX orders_customer ON orders (customer);
CREATE INDEX orders_email ON orders (email);

CREATE TABLE tickets (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key          text NOT NULL UNIQUE, -- of the draft that the customer confirmed
    customer     text NOT NULL,
    contact      text NOT NULL,
    order_number text NOT NULL,
    subject      text NOT NULL,
    description  text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    closed_at    timestamptz
);

CREATE TABLE audit (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at        timestamptz NOT NULL DEFAULT now(),
    actor     text NOT NULL,
    action    text NOT NULL,
    ticket_id bigint NOT NULL REFERENCES tickets,
    note      text NOT NULL
);
