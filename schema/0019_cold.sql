-- +goose Up
-- +goose StatementBegin

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- The catalog of cold storage. A file is listed by the transaction that drops its messages from the archive.
-- Its name follows from its stream and first_seq.
CREATE TABLE reckon.cold_files (
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    -- Fewer than the range if some were lost and written off.
    messages bigint NOT NULL,
    bytes bigint NOT NULL,
    last_stream_ts bigint NOT NULL,
    -- When it was last read whole, and found to have its digest.
    checked_at timestamptz NOT NULL DEFAULT now(),
    stream text COLLATE "C" NOT NULL,
    sha256 bytea NOT NULL,
    -- The digest that it is about to have, while it is being written again.
    next_sha256 bytea,
    -- The SHA-256 of its batches' verdicts as the file has them. The merge keeps the ledger's own only if they differ.
    verdicts_sha256 bytea NOT NULL,
    PRIMARY KEY (stream, next_seq)
);
CREATE INDEX cold_files_time ON reckon.cold_files (stream, last_stream_ts);

-- The streams whose folder was made ahead of their first file, and a version of the settings that names its place.
CREATE TABLE reckon.cold_folders (
    stream text COLLATE "C" PRIMARY KEY,
    settings_version integer NOT NULL
);

-- What is wrong with a stream's cold storage. The subject is a file's name, or the step that failed: move or list.
CREATE TABLE reckon.cold_faults (
    stream text COLLATE "C" NOT NULL,
    subject text COLLATE "C" NOT NULL,
    fault text NOT NULL,
    since timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (stream, subject)
);

-- A replay changes no cold file. So where one has changed what its messages gave, these take the place of its columns.
CREATE TABLE reckon.cold_verdicts (
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    stream text COLLATE "C" NOT NULL,
    verdicts bytea NOT NULL,
    PRIMARY KEY (stream, first_seq)
);

-- A row with a first_id stands for the expired batches from that one up to its own id, and has no verdicts.
ALTER TABLE reckon.batches ADD COLUMN first_id bigint;
-- When the batches of a merged row were cut, by the hour. A report tells from this which readings were added late.
CREATE TABLE reckon.merged_hours (
    first_id bigint NOT NULL,
    last_id bigint NOT NULL,
    first_cut timestamptz NOT NULL,
    last_cut timestamptz NOT NULL,
    stream text COLLATE "C" NOT NULL,
    fact_times tstzmultirange NOT NULL,
    PRIMARY KEY (stream, last_id)
);
-- Whether the batches of an expired segment are merged as far as they can be.
ALTER TABLE reckon.segments ADD COLUMN merged boolean NOT NULL DEFAULT false;
-- How many of the expired messages are in cold files.
ALTER TABLE reckon.minutes ADD COLUMN cold bigint NOT NULL DEFAULT 0;

CREATE OR REPLACE TRIGGER keep_rows BEFORE DELETE OR TRUNCATE ON reckon.batches FOR EACH STATEMENT
WHEN (current_setting('reckon.merging', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION reckon.keep_rows(
    'recounts, replays, traces and reports need them', 'Leave them. Retention merges those whose messages have expired.');

-- This differs from the earlier definition only in its last column.
CREATE OR REPLACE VIEW reckon.books AS
SELECT stream, minute,
    sum(received)::bigint AS messages,
    sum(received - archived - written_off)::bigint AS pending,
    sum(archived - stored - partial - dead - ignored - duplicate)::bigint AS in_flight,
    sum(stored)::bigint AS stored, sum(partial)::bigint AS partial, sum(dead)::bigint AS dead,
    sum(ignored)::bigint AS ignored, sum(duplicate)::bigint AS duplicate,
    sum(written_off)::bigint AS written_off, sum(expired)::bigint AS expired,
    sum(facts)::bigint AS facts, sum(dead_letters)::bigint AS dead_letters, sum(cold)::bigint AS cold
FROM (
    SELECT stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, cold
    FROM reckon.minutes
    UNION ALL
    SELECT stream, minute, messages, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM reckon.receipts
) tallies
GROUP BY stream, minute;

-- Counts by the same whole minutes as recount_start does for `expired`.
CREATE FUNCTION reckon.count_cold(of_stream text, from_time timestamptz, to_time timestamptz) RETURNS bigint
LANGUAGE sql STABLE AS $$
    SELECT coalesce(sum(cold), 0)::bigint FROM reckon.minutes
    WHERE stream = of_stream AND minute >= reckon.minute_of(coalesce(from_time, '-infinity')) AND minute < coalesce(to_time, 'infinity')
$$;

-- A function cannot gain a column, and users' views may depend on this one. They follow it to its new name.
ALTER FUNCTION reckon.reconciliation RENAME TO recount_streams;

CREATE FUNCTION reckon.reconciliation("from" timestamptz DEFAULT NULL, "to" timestamptz DEFAULT NULL)
RETURNS TABLE (stream text, balanced boolean, received bigint, pending bigint, archived bigint, expired bigint, in_flight bigint,
    stored bigint, partial bigint, dead bigint, ignored bigint, duplicate bigint, facts bigint, gaps bigint, written_off bigint,
    cold bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT r.*, reckon.count_cold(r.stream, "from", "to") FROM reckon.recount_streams("from", "to") r
$$;

-- Exactly those who could call it before can call it still.
DO $$
DECLARE
    rights aclitem[] := (SELECT proacl FROM pg_proc WHERE oid = 'reckon.recount_streams'::regproc);
    holder oid;
BEGIN
    IF rights IS NOT NULL THEN
        REVOKE ALL ON FUNCTION reckon.reconciliation FROM PUBLIC;
        FOR holder IN SELECT grantee FROM aclexplode(rights) LOOP
            EXECUTE format('GRANT EXECUTE ON FUNCTION reckon.reconciliation TO %s',
                CASE WHEN holder = 0 THEN 'PUBLIC' ELSE holder::regrole::text END);
        END LOOP;
    END IF;
END $$;

-- +goose StatementEnd
