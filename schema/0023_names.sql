-- +goose Up
-- +goose StatementBegin

-- Names that can change.

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- The name under which a device or a signal is stored, where that is not the one that its route gives it. An alias is
-- looked up once and never in a chain, so two names can trade places.
CREATE TABLE reckon.aliases (
    stream text COLLATE "C" NOT NULL,
    sent_device text COLLATE "C" NOT NULL,
    -- Empty in the alias of a device.
    sent_signal text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    PRIMARY KEY (stream, sent_device, sent_signal)
);
CREATE INDEX aliases_device ON reckon.aliases (stream, name) WHERE sent_signal = '';

-- Drawn anew whenever a stream's names change or signals go, so that workers forget what they knew. It is no counter,
-- since a database that has gone back in time would give the same number to other names.
CREATE TABLE reckon.name_stamps (
    stream text COLLATE "C" PRIMARY KEY,
    stamp bigint NOT NULL
);

CREATE FUNCTION reckon.stored_device(of_stream text, sent text) RETURNS text LANGUAGE sql STABLE
RETURN coalesce((SELECT name FROM reckon.aliases WHERE stream = of_stream AND sent_device = sent AND sent_signal = ''), sent);

-- The names that routes may give to a device.
CREATE FUNCTION reckon.senders_of(of_stream text, of_device text) RETURNS TABLE (sender text) LANGUAGE sql STABLE AS $$
    SELECT sent_device FROM reckon.aliases WHERE stream = of_stream AND sent_signal = '' AND name = of_device
    UNION ALL
    SELECT of_device WHERE NOT EXISTS (SELECT FROM reckon.aliases WHERE stream = of_stream AND sent_device = of_device AND sent_signal = '')
$$;

-- The names that routes may give to a signal and its device.
CREATE FUNCTION reckon.sent_as(of_stream text, of_device text, of_signal text)
RETURNS TABLE (sent_device text, sent_signal text) LANGUAGE sql STABLE AS $$
    SELECT sender, n.sent FROM reckon.senders_of(of_stream, of_device), LATERAL (
        SELECT a.sent_signal AS sent FROM reckon.aliases a
        WHERE a.stream = of_stream AND a.sent_device = sender AND a.sent_signal <> '' AND a.name = of_signal
        UNION ALL
        SELECT of_signal WHERE NOT EXISTS (
            SELECT FROM reckon.aliases a WHERE a.stream = of_stream AND a.sent_device = sender AND a.sent_signal = of_signal)
    ) n
$$;

-- A person may call a device by its present name or by a former one. If a name is both, the present one counts.
CREATE FUNCTION reckon.meant_device(of_stream text, called text) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN EXISTS (SELECT FROM reckon.aliases WHERE stream = of_stream AND sent_signal = '' AND name = called)
    THEN called ELSE reckon.stored_device(of_stream, called) END;

-- The device that a row was written with, once a rename has changed it. Checksums and acts go by that.
ALTER TABLE reckon.dead_letters ADD COLUMN first_device text COLLATE "C";
ALTER TABLE reckon.dismissals ADD COLUMN first_device text COLLATE "C";
ALTER TABLE reckon.silences ADD COLUMN first_device text COLLATE "C";

-- This differs from the first release's in first_device, and in taking the archive's hashes from archive_hashes.
CREATE OR REPLACE FUNCTION reckon.recount_rows(
    of_stream text, of_stream_id integer, segment bigint, from_seq bigint, to_seq bigint, first_batch bigint, last_batch bigint,
    early_from timestamptz, early_to timestamptz, late_from timestamptz, late_to timestamptz)
RETURNS TABLE (source text, seq bigint, arrived_at timestamptz, archive_hash integer, fact_hash integer, letter_hash integer, label text)
LANGUAGE sql STABLE AS $$
    SELECT 'archive' AS source, seq, arrived_at, hash AS archive_hash,
        NULL::integer AS fact_hash, NULL::integer AS letter_hash, NULL::text AS label
    FROM reckon.archive_hashes(segment, from_seq, to_seq)
    UNION ALL
    SELECT 'facts', seq, NULL, NULL, reckon.fact_hash(seq, time, signal_id, value, time_source, value_text, quality), NULL, NULL
    FROM reckon.facts
    WHERE batch_key BETWEEN reckon.batch_key(of_stream_id, first_batch) AND reckon.batch_key(of_stream_id, last_batch)
        AND time >= early_from AND time < early_to
    UNION ALL
    SELECT 'facts', seq, NULL, NULL, reckon.fact_hash(seq, time, signal_id, value, time_source, value_text, quality), NULL, NULL
    FROM reckon.facts
    WHERE batch_key BETWEEN reckon.batch_key(of_stream_id, first_batch) AND reckon.batch_key(of_stream_id, last_batch)
        AND time >= late_from AND time < late_to
    UNION ALL
    SELECT 'dead_letters', seq, NULL, NULL, NULL, reckon.dead_letter_hash(seq, coalesce(first_device, device), code, reason), NULL
    FROM reckon.dead_letters WHERE stream = of_stream AND seq >= from_seq AND seq < to_seq
    UNION ALL
    SELECT 'outcome_runs', generate_series(first_seq, next_seq - 1), NULL, NULL, NULL, NULL, outcome
    FROM reckon.outcome_runs WHERE stream = of_stream AND first_seq >= from_seq AND first_seq < to_seq
$$;

-- These two differ from their earlier definitions only in first_device.
CREATE OR REPLACE TRIGGER keep_rows BEFORE DELETE OR TRUNCATE ON reckon.signals FOR EACH STATEMENT
WHEN (current_setting('reckon.dropping', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION reckon.keep_rows(
    'facts that are yet to be written may refer to them', '`reckon drop --signals` removes those that have neither facts nor rollups.');

-- +goose StatementEnd
