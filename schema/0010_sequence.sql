-- +goose Up
-- +goose StatementBegin

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- The values just before a Sparkplug node's latest seq that were skipped, and so may still arrive. Bit 0 is the nearest.
ALTER TABLE reckon.counters ADD COLUMN skipped bigint NOT NULL DEFAULT 0;

-- +goose StatementEnd
