-- +goose Up
-- +goose StatementBegin

-- Compression of facts, where TimescaleDB has it. These are SECURITY DEFINER, so that the worker need not own the table.

-- Turns compression on, unless it is on: settings that a user chose are never replaced.
CREATE FUNCTION reckon.enable_compression() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    release integer[] := (
        SELECT regexp_match(extversion, '^(\d+)\.(\d+)')::integer[] FROM pg_extension WHERE extname = 'timescaledb');
BEGIN
    IF (SELECT compression_enabled FROM timescaledb_information.hypertables
        WHERE hypertable_schema = 'reckon' AND hypertable_name = 'facts') THEN
        RETURN;
    END IF;
    -- Recounts and replays ask for a range of batches, which only the lowest and highest key of each block can serve.
    -- Newer releases would make a Bloom filter of the index on batch_key.
    EXECUTE $sql$ALTER TABLE reckon.facts SET (timescaledb.compress, timescaledb.compress_segmentby = 'signal_id',
        timescaledb.compress_orderby = 'time'$sql$
        || CASE WHEN release >= '{2,22}' THEN $sql$, timescaledb.sparse_index = 'minmax(batch_key)')$sql$ ELSE ')' END;
END $$;
REVOKE ALL ON FUNCTION reckon.enable_compression() FROM PUBLIC;

-- Keeps writers out of a chunk of facts, and compresses the rows that lie outside its blocks.
CREATE FUNCTION reckon.compress_facts(chunk regclass) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = chunk AND inhparent = 'reckon.facts'::regclass) THEN
        RAISE undefined_table USING MESSAGE = format('%s is not a chunk of reckon.facts', chunk);
    END IF;
    -- A replay that deleted beside this could miss the rows that are being moved.
    EXECUTE format('LOCK ONLY %s IN SHARE ROW EXCLUSIVE MODE', chunk);
    EXECUTE format('SELECT %s.compress_chunk($1, if_not_compressed => true)',
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'timescaledb')) USING chunk;
END $$;
REVOKE ALL ON FUNCTION reckon.compress_facts(regclass) FROM PUBLIC;

-- Ends the work on a chunk that vacuum has emptied, which proves that no snapshot still needs its rows. It marks the
-- chunk as wholly compressed, and frees its indexes, whose pages vacuum never gives back.
CREATE FUNCTION reckon.settle_chunk(chunk regclass, compressed boolean) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = chunk AND inhparent = 'reckon.facts'::regclass) THEN
        RAISE undefined_table USING MESSAGE = format('%s is not a chunk of reckon.facts', chunk);
    END IF;
    EXECUTE format('LOCK ONLY %s IN SHARE ROW EXCLUSIVE MODE', chunk);
    IF pg_relation_size(chunk) > 0 THEN
        RETURN;
    END IF;
    IF compressed THEN
        PERFORM reckon.compress_facts(chunk);
    END IF;
    EXECUTE format('REINDEX TABLE %s', chunk);
END $$;
REVOKE ALL ON FUNCTION reckon.settle_chunk(regclass, boolean) FROM PUBLIC;

-- +goose StatementEnd
