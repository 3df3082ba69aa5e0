-- +goose Up
-- +goose StatementBegin

-- What the messages became, and the ledger that says what should be there.

-- The ledger. Sums are of row hashes, computed by the worker before it wrote the rows. Only
-- their low 32 bits count. Marks hold each message's share of a sum, so that a recount can name the
-- messages, and a replay can replace one share without trusting any row. Retention frees the marks.
CREATE TABLE reckon.batches (
    stream text COLLATE "C" NOT NULL,
    id bigint NOT NULL,
    state text NOT NULL DEFAULT 'cut' CHECK (state IN ('cut', 'transformed', 'grouped', 'reconciled')),
    -- Raised by each replay or write-off that changes the batch.
    generation integer NOT NULL DEFAULT 0,

    segment_id bigint NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    bytes bigint NOT NULL,
    first_arrival timestamptz NOT NULL,
    last_arrival timestamptz NOT NULL,
    -- The cap ended this batch, so the next follows without a pause.
    capped boolean NOT NULL,
    cut_at timestamptz NOT NULL DEFAULT now(),
    archive_sum bigint NOT NULL,
    archive_marks bytea NOT NULL,

    -- That of the first Transform. A replay's is in verdicts.
    rules_version integer,
    stored bigint NOT NULL DEFAULT 0,
    partial bigint NOT NULL DEFAULT 0,
    dead bigint NOT NULL DEFAULT 0,
    ignored bigint NOT NULL DEFAULT 0,
    duplicate bigint NOT NULL DEFAULT 0,
    facts bigint NOT NULL DEFAULT 0,
    dead_letters bigint NOT NULL DEFAULT 0,
    result_sum bigint NOT NULL DEFAULT 0,
    result_marks bytea,
    -- Each message's outcome, minute of arrival, numbers of rows, rules version and replay, as runs of seq.
    verdicts bytea,
    -- Messages that were written off, and how many archive rows they lack between them.
    written_off bigint NOT NULL DEFAULT 0,
    lost_rows bigint NOT NULL DEFAULT 0,
    -- Where its facts lie in time. Only a bound on time keeps a query out of other chunks.
    fact_times tstzmultirange NOT NULL DEFAULT '{}',
    transformed_at timestamptz,

    reconciled_at timestamptz,
    -- What the latest recount found wrong, or null.
    discrepancy text,
    PRIMARY KEY (stream, id)
) WITH (fillfactor = 90);
ALTER TABLE reckon.batches ALTER archive_marks SET STORAGE EXTERNAL, ALTER result_marks SET STORAGE EXTERNAL;
CREATE UNIQUE INDEX batches_seq ON reckon.batches (stream, first_seq);
CREATE INDEX batches_unfinished ON reckon.batches (stream, id) WHERE state <> 'reconciled';
CREATE INDEX batches_unbalanced ON reckon.batches (stream, id) WHERE discrepancy IS NOT NULL;

-- Names the advisory lock that a batch's Transform holds. It keeps a twin out, and the next batch waits on it.
CREATE FUNCTION reckon.transform_key(stream text, batch bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE RETURN hashtextextended('reckon.transform/' || stream, batch);

CREATE FUNCTION reckon.awaits_transform(of_stream text, batch bigint) RETURNS boolean
LANGUAGE sql STABLE RETURN EXISTS (SELECT FROM reckon.batches WHERE stream = of_stream AND id = batch AND state = 'cut');

-- Waits for a batch's Transform, and fails if that does. The error frees the caller's locks even if its worker is frozen.
CREATE FUNCTION reckon.follow_transform(stream text, batch bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(reckon.transform_key(stream, batch));
    IF reckon.awaits_transform(stream, batch) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = format('batch %s of stream %s failed, so the next will be written again', batch, stream);
    END IF;
END $$;

-- Outcomes other than stored, as runs within one batch.
CREATE TABLE reckon.outcome_runs (
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    stream text COLLATE "C" NOT NULL,
    outcome text NOT NULL CHECK (outcome IN ('partial', 'dead', 'ignored', 'duplicate', 'written_off')),
    PRIMARY KEY (stream, first_seq)
);

CREATE TABLE reckon.signals (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    type text NOT NULL,
    unit text,
    -- Whether the type is a route's, and not a guess.
    declared boolean NOT NULL,
    UNIQUE (stream, device, name)
);

-- Names a batch among those of all streams. A stream's keys are in the order of its batches.
CREATE FUNCTION reckon.batch_key(stream_id integer, batch_id bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (stream_id::bigint << 40) + batch_id;

-- No key and no foreign key: the ledger makes writes idempotent, and the recount checks them.
-- A ninth column would add eight bytes to each row's header.
CREATE TABLE reckon.facts (
    time timestamptz NOT NULL,
    signal_id bigint NOT NULL,
    seq bigint NOT NULL,
    batch_key bigint NOT NULL,
    value double precision,
    -- 0 client, 1 arrival, 2 assumed_utc, 3 adjusted. The view readings spells it out.
    time_source smallint NOT NULL,
    value_text text,
    quality text
);
-- Its keys seldom repeat, so looking for repeats before each page split would be work in vain.
CREATE INDEX facts_signal_time ON reckon.facts (signal_id, time) WITH (deduplicate_items = off);
CREATE INDEX facts_batch ON reckon.facts (batch_key);

CREATE TABLE reckon.dead_letters (
    seq bigint NOT NULL,
    segment_id bigint NOT NULL,
    arrived_at timestamptz NOT NULL,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    code text COLLATE "C" NOT NULL,
    reason text NOT NULL,
    -- Null while it is open.
    dismissal_id bigint
);
CREATE INDEX dead_letters_seq ON reckon.dead_letters (stream, seq);
CREATE INDEX dead_letters_problem ON reckon.dead_letters (stream, code, device, seq) WHERE dismissal_id IS NULL;

-- Dead letters grouped by cause.
CREATE TABLE reckon.problems (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    code text COLLATE "C" NOT NULL,
    -- That of the latest dead letter.
    reason text NOT NULL,
    open bigint NOT NULL,
    first_seq bigint NOT NULL,
    last_seq bigint NOT NULL,
    first_seen timestamptz NOT NULL,
    last_seen timestamptz NOT NULL,
    opened_at timestamptz NOT NULL DEFAULT now(),
    dismissed bigint NOT NULL DEFAULT 0,
    resolved bigint NOT NULL DEFAULT 0,
    -- The latest dismissal of the whole problem. It also covers a late batch's messages below dismissed_before.
    dismissal_id bigint,
    dismissed_before bigint NOT NULL DEFAULT 0,
    -- It came back after all its dead letters were dismissed or mended.
    reopened boolean NOT NULL DEFAULT false,
    UNIQUE (stream, code, device)
) WITH (fillfactor = 70);

-- Loss upstream of landing, which the books cannot see.
CREATE TABLE reckon.gap_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C",
    kind text NOT NULL CHECK (kind IN ('intake_down', 'session_lost', 'broker_dropped', 'sequence', 'silent')),
    started_at timestamptz NOT NULL,
    -- Null while the gap lasts.
    ended_at timestamptz,
    missing bigint,
    detail text,
    detected_at timestamptz NOT NULL DEFAULT now()
);
-- It finds a device's open gap too. When a whole plant falls silent, an index of its own would add a quarter to the cost.
CREATE INDEX gap_log_end ON reckon.gap_log (stream, coalesce(ended_at, 'infinity'), device);

-- Each producer's latest counter. value holds the bits of an unsigned number.
CREATE TABLE reckon.counters (
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    value bigint NOT NULL,
    arrived_at timestamptz NOT NULL,
    PRIMARY KEY (stream, device)
) WITH (fillfactor = 50);

-- Births to ask Sparkplug nodes for. Transform writes them, and whoever holds the broker's session sends them.
CREATE TABLE reckon.rebirth_requests (
    stream text COLLATE "C" NOT NULL,
    topic text COLLATE "C" NOT NULL,
    requested_at timestamptz NOT NULL DEFAULT now(),
    sent boolean NOT NULL DEFAULT false,
    PRIMARY KEY (stream, topic)
);

-- Statistics of a queue are always out of date, so the planner is held to the index.
CREATE FUNCTION reckon.oldest_landed(of_stream text) RETURNS TABLE (arrived_at timestamptz)
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
BEGIN
    RETURN QUERY SELECT l.arrived_at FROM reckon.landing l WHERE l.stream = of_stream ORDER BY l.id LIMIT 1;
END $$;

-- What the starter polls. A function, so that the server keeps its plan.
CREATE FUNCTION reckon.progress(of_stream text)
RETURNS TABLE (next_batch bigint, unfinished bigint[], waiting boolean, last_capped boolean, since_last_cut interval)
LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
BEGIN
    RETURN QUERY
    SELECT s.next_batch,
        ARRAY(SELECT b.id FROM reckon.batches b WHERE b.stream = of_stream AND b.state <> 'reconciled' ORDER BY b.id LIMIT 4),
        s.next_seq > coalesce(last.next_seq, 0)
            -- From the newest end: the oldest is behind all the rows that were claimed since the last vacuum.
            OR (SELECT l.id FROM reckon.landing l WHERE l.stream = of_stream ORDER BY l.id DESC LIMIT 1) IS NOT NULL,
        coalesce(last.capped, false),
        make_interval(secs => coalesce(extract(epoch FROM clock_timestamp() - last.cut_at), 1e9))
    FROM reckon.streams s
    LEFT JOIN LATERAL (SELECT * FROM reckon.batches b WHERE b.stream = of_stream AND b.id = s.next_batch - 1 LIMIT 1) last ON true
    WHERE s.name = of_stream;
END $$;

-- Without a key, a table in a publication refuses DELETE unless it logs whole rows.
ALTER TABLE reckon.facts REPLICA IDENTITY FULL;
ALTER TABLE reckon.dead_letters REPLICA IDENTITY FULL;
ALTER TABLE reckon.landing REPLICA IDENTITY FULL;
ALTER TABLE reckon.receipts REPLICA IDENTITY FULL;
ALTER TABLE reckon.metadata REPLICA IDENTITY FULL;

-- +goose StatementEnd
