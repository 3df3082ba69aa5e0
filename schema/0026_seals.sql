-- +goose Up
-- +goose StatementBegin

SET LOCAL lock_timeout = '10s';

-- The hash log. A seal covers each body and its position. The other columns only help to find and explain entries.
CREATE TABLE reckon.seal_log (
    position bigint PRIMARY KEY,
    ref bigint NOT NULL,
    stream text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    -- The entry's own hash, and then that of each subtree of the Merkle tree that it completes.
    hashes bytea NOT NULL,
    body text NOT NULL,
    -- The body has only a digest of each name. This spells them out by signal id, and an erasure removes its own.
    names jsonb
);
CREATE INDEX seal_log_ref ON reckon.seal_log (stream, kind, ref);

-- Dropping a stream files its entries under another name. No seal covers that column.
CREATE TRIGGER append_only BEFORE UPDATE OF position, ref, kind, hashes, body OR DELETE OR TRUNCATE ON reckon.seal_log
FOR EACH STATEMENT EXECUTE FUNCTION reckon.append_only();
CREATE TRIGGER keep_stream BEFORE UPDATE OF stream ON reckon.seal_log FOR EACH STATEMENT
WHEN (current_setting('reckon.dropping', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION reckon.append_only();

-- What is older than this row is sealed as found.
CREATE TABLE reckon.seal_start (at timestamptz PRIMARY KEY, last_signal bigint NOT NULL);
INSERT INTO reckon.seal_start SELECT now(), coalesce(max(id), 0) FROM reckon.signals;

-- Sealed ranges to look at again: a replay is changing them, or they did not meet the ledger.
CREATE TABLE reckon.seal_reviews (
    stream text COLLATE "C" NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    first_key bigint NOT NULL,
    last_key bigint NOT NULL,
    replay_id bigint,
    -- Hours whose facts differed from their seal before the replay came, and which it must not bless.
    suspect_hours bigint[] NOT NULL,
    looked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (stream, first_seq)
);

-- What verify last found wrong with a stream, and how far the schedule has come in checking its sealed ranges in turn.
CREATE TABLE reckon.seal_checks (
    stream text COLLATE "C" PRIMARY KEY,
    next_seq bigint NOT NULL DEFAULT 0,
    failure text,
    failed_at timestamptz,
    -- The hours concerned. Both are null if only names, acts or the log differ.
    from_hour bigint,
    to_hour bigint,
    -- The result of the last verify or report that somebody ran, for the console.
    verification json
);

-- The name that a signal had before its row was first changed. The ledger knows no names, so without this a change
-- just before the sealing would be sealed too.
CREATE TABLE reckon.first_names (
    id bigint PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL
);

CREATE FUNCTION reckon.keep_first_name() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO reckon.first_names VALUES (OLD.id, OLD.stream, OLD.device, OLD.name) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION reckon.keep_first_name() FROM PUBLIC;

CREATE TRIGGER keep_first_name AFTER UPDATE OF stream, device, name ON reckon.signals
FOR EACH ROW EXECUTE FUNCTION reckon.keep_first_name();

-- The old rows met a stricter check, so they need no scan.
ALTER TABLE reckon.write_offs DROP CONSTRAINT write_offs_kind_check;
ALTER TABLE reckon.write_offs ADD CONSTRAINT write_offs_kind_check
    CHECK (kind IN ('archive', 'results', 'again', 'landing', 'uncounted', 'sealed', 'cold')) NOT VALID;

-- +goose StatementEnd
