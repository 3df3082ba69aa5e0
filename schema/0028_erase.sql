-- +goose Up
-- +goose StatementBegin

-- The messages whose content an act has erased. Their rows stay in the archive or a cold file, with a notice for payload.
CREATE TABLE reckon.erasures (
    seq bigint NOT NULL,
    act_id bigint NOT NULL,
    -- Only to the minute, if the message had expired.
    arrived_at timestamptz NOT NULL,
    facts bigint NOT NULL,
    dead_letters bigint NOT NULL,
    -- The times of its facts, by which a report on those times finds it.
    first_time timestamptz,
    last_time timestamptz,
    -- Cold storage may still hold its content.
    unfinished boolean NOT NULL,
    stream text COLLATE "C" NOT NULL,
    PRIMARY KEY (stream, seq)
);

-- Without a key, a table in a publication refuses UPDATE unless it logs whole rows. The change locks the partition, so
-- it is made only where it is needed.
CREATE FUNCTION reckon.allow_erasure(segment bigint) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '2s' AS $$
DECLARE
    part regclass := format('reckon.%I', 'archive_' || segment);
BEGIN
    IF EXISTS (SELECT FROM pg_publication WHERE pubupdate) AND (SELECT relreplident = 'd' FROM pg_class WHERE oid = part) THEN
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', part);
    END IF;
END $$;
REVOKE ALL ON FUNCTION reckon.allow_erasure(bigint) FROM PUBLIC;

-- +goose StatementEnd
