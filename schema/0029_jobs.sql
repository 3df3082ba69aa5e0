-- +goose Up
-- +goose StatementBegin

-- The console's recounts and previews, so that any worker can show what another has begun. They are shown for a day,
-- and deleted when a later one of their kind begins.
CREATE TABLE reckon.jobs (
    id text PRIMARY KEY,
    kind text NOT NULL,
    stream text NOT NULL,
    -- What was asked for. Whoever asks for the same while it runs joins it.
    request text NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    -- The worker keeps moving this ahead, so a job whose worker has died is known as such.
    alive_until timestamptz NOT NULL,
    ended_at timestamptz,
    result json,
    failure text NOT NULL DEFAULT ''
);

-- +goose StatementEnd
