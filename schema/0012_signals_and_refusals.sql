-- +goose Up

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- This shows which devices keep making new signals. The default is set apart, so that older signals have no time.
ALTER TABLE reckon.signals ADD COLUMN created_at timestamptz;
ALTER TABLE reckon.signals ALTER COLUMN created_at SET DEFAULT now();
CREATE INDEX signals_created ON reckon.signals (stream, created_at) WHERE created_at IS NOT NULL;

-- Without a key, a table in a publication refuses UPDATE and DELETE unless it logs whole rows.
ALTER TABLE reckon.installation REPLICA IDENTITY FULL;
ALTER TABLE reckon.resolved_dead_letters REPLICA IDENTITY FULL;

-- Inserts facts one at a time, and returns the errors of those that were refused, by their place in the arrays.
-- An error whose SQLSTATE does not match the pattern `refusals` is raised.
-- +goose StatementBegin
CREATE FUNCTION reckon.offer_facts(
    refusals text, times timestamptz[], signal_ids bigint[], seqs bigint[], batch_keys bigint[],
    numbers double precision[], time_sources smallint[], texts text[], qualities text[]
) RETURNS TABLE (place bigint, code text, message text, on_table text, on_constraint text)
LANGUAGE plpgsql AS $$
DECLARE
    f record;
BEGIN
    -- A trigger that refuses even a statement with no rows is an outage, and no fact's fault.
    INSERT INTO reckon.facts (time) SELECT NULL WHERE false;
    FOR f IN
        SELECT * FROM unnest(times, signal_ids, seqs, batch_keys, numbers, time_sources, texts, qualities)
            WITH ORDINALITY u (time, signal_id, seq, batch_key, value, time_source, value_text, quality, n)
    LOOP
        BEGIN
            INSERT INTO reckon.facts (time, signal_id, seq, batch_key, value, time_source, value_text, quality)
            VALUES (f.time, f.signal_id, f.seq, f.batch_key, f.value, f.time_source, f.value_text, f.quality);
        EXCEPTION WHEN OTHERS OR assert_failure THEN
            IF SQLSTATE !~ refusals THEN
                RAISE;
            END IF;
            GET STACKED DIAGNOSTICS code = RETURNED_SQLSTATE, message = MESSAGE_TEXT,
                on_table = TABLE_NAME, on_constraint = CONSTRAINT_NAME;
            place := f.n - 1;
            RETURN NEXT;
        END;
    END LOOP;
END $$;
-- +goose StatementEnd
