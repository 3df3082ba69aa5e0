-- +goose Up
-- +goose StatementBegin

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- An alert's items are the devices, problems or kinds of gap that it is about. The lists are emptied when it ends.
ALTER TABLE reckon.alerts
    -- The items that last, and that a notice has covered.
    ADD told_items text[] NOT NULL DEFAULT '{}',
    -- The items that the next notice must name, even if they are over by then.
    ADD untold_items text[] NOT NULL DEFAULT '{}',
    -- The items that were under a silence at the last check.
    ADD silenced_items text[] NOT NULL DEFAULT '{}',
    -- At the last check, a silence covered each of its items, or its whole stream.
    ADD all_items_silenced boolean NOT NULL DEFAULT false,
    ADD stream_silenced boolean NOT NULL DEFAULT false;

-- Finds when a receiver last took a notice.
CREATE INDEX deliveries_delivered ON reckon.deliveries (receiver, delivered_at);

-- +goose StatementEnd
