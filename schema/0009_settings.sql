-- +goose Up
-- +goose StatementBegin

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- The settings that can lose data or end an alert, which every worker obeys whatever its own file says.
-- The highest version is the current one. It holds no secret.
CREATE TABLE reckon.settings (
    version integer PRIMARY KEY,
    body jsonb NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now(),
    applied_by text NOT NULL
);

-- The settings of every file that a worker has started with, or that was applied. Those take no effect at a later start.
CREATE TABLE reckon.settings_seen (
    body jsonb NOT NULL,
    -- The changes, as key=value, that the file asked for and that wait for `reckon apply`.
    waiting text[] NOT NULL
);
-- Without a key, a table in a publication refuses UPDATE unless it logs whole rows.
ALTER TABLE reckon.settings_seen REPLICA IDENTITY FULL;

-- The settings in the worker's own file. They are null for a worker of the first release.
ALTER TABLE reckon.workers ADD settings jsonb, ADD pid integer;

-- +goose StatementEnd
