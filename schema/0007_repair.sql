-- +goose Up
-- +goose StatementBegin

-- The record of what operators did about the past, and what retention needs.

CREATE TABLE reckon.dismissals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    code text COLLATE "C" NOT NULL,
    -- Null if the whole problem was dismissed.
    seq bigint,
    dead_letters bigint NOT NULL DEFAULT 0,
    first_arrival timestamptz,
    last_arrival timestamptz,
    reason text NOT NULL,
    dismissed_by text NOT NULL,
    dismissed_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX dismissals_problem ON reckon.dismissals (stream, code, device);

-- A replay's cursor moves in the transaction that swaps the batches, so Temporal holds nothing that matters.
CREATE TABLE reckon.replays (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    selection json NOT NULL,
    rules_version integer NOT NULL,
    reason text NOT NULL,
    started_by text NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    -- Set only if somebody started the workflow in Temporal, under an id of their own.
    workflow_id text NOT NULL,
    state text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'done', 'cancelled')),
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    cursor_seq bigint NOT NULL,
    -- Messages of the range that had expired, and were left out.
    expired bigint NOT NULL,
    changes json NOT NULL DEFAULT '{}',
    unbalanced_batches bigint NOT NULL DEFAULT 0,
    -- When the messages that it changed arrived.
    first_arrival timestamptz,
    last_arrival timestamptz,
    -- It met dead letters that were changed by hand, so the problems are counted afresh at its end.
    recount_problems boolean NOT NULL DEFAULT false,
    advanced_at timestamptz,
    -- Why the latest attempt to advance failed, until one succeeds.
    failure text NOT NULL DEFAULT '',
    ended_at timestamptz,
    cancelled_by text NOT NULL DEFAULT ''
) WITH (fillfactor = 50);
CREATE UNIQUE INDEX replays_one_at_a_time ON reckon.replays (stream) WHERE state = 'running';

-- Dead letters that a replay did away with.
CREATE TABLE reckon.resolved_dead_letters (
    seq bigint NOT NULL,
    replay_id bigint NOT NULL,
    arrived_at timestamptz NOT NULL,
    resolved_at timestamptz NOT NULL DEFAULT now(),
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    code text COLLATE "C" NOT NULL,
    reason text NOT NULL
);
CREATE INDEX resolved_dead_letters_seq ON reckon.resolved_dead_letters (stream, seq);

CREATE TABLE reckon.write_offs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('archive', 'results', 'again', 'landing', 'uncounted')),
    messages bigint NOT NULL,
    -- Null for messages that never got a seq.
    seqs int8multirange,
    -- The minutes of arrival concerned, both included.
    first_minute timestamptz NOT NULL,
    last_minute timestamptz NOT NULL,
    reason text NOT NULL,
    written_off_by text NOT NULL,
    written_off_at timestamptz NOT NULL DEFAULT now()
);

-- For the tables whose rows neither a replay nor a write-off can make up for. It takes a reason and a hint.
CREATE FUNCTION reckon.keep_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'rows of reckon.% cannot be deleted, since %', TG_TABLE_NAME, TG_ARGV[0] USING ERRCODE = 'restrict_violation', HINT = TG_ARGV[1];
END $$;

-- Workers remember the ids of signals. With a row gone they would write facts that balance, and that no view shows.
CREATE TRIGGER keep_rows BEFORE DELETE OR TRUNCATE ON reckon.signals FOR EACH STATEMENT EXECUTE FUNCTION reckon.keep_rows(
    'facts that are yet to be written may refer to them', 'Leave them. A signal with no facts shows in neither readings nor latest.');

CREATE TRIGGER keep_rows BEFORE DELETE OR TRUNCATE ON reckon.batches FOR EACH STATEMENT EXECUTE FUNCTION reckon.keep_rows(
    'recounts, replays, traces and reports need them', 'Leave them. For fewer in future, raise the stream''s batch.interval.');

-- The caller holds the stream's row lock. Dropping a partition locks the whole archive, and others
-- queue behind the wait, so it gives up quickly, and before PostgreSQL would look for a deadlock.
CREATE FUNCTION reckon.drop_segment(segment bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '500ms' AS $$
BEGIN
    UPDATE reckon.segments SET expired_at = now() WHERE id = segment;
    EXECUTE format('DROP TABLE IF EXISTS reckon.%I', 'archive_' || segment);
END $$;
REVOKE ALL ON FUNCTION reckon.drop_segment(bigint) FROM PUBLIC;

-- +goose StatementEnd
