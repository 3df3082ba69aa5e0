-- +goose Up
-- +goose StatementBegin

-- The log: where messages land, how they are counted in, and the archive that keeps them.

-- Workflow ids and the task queue start with this id, so installations can share a Temporal namespace.
CREATE TABLE reckon.installation (
    id text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX installation_is_single ON reckon.installation ((true));
INSERT INTO reckon.installation (id) VALUES (left(gen_random_uuid()::text, 8));

-- Servers that a worker has reached. If one of these is down at start, that is an outage and no typing error.
CREATE TABLE reckon.known_servers (address text PRIMARY KEY);

CREATE FUNCTION reckon.minute_of(instant timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_bin('1 minute', instant, timestamptz '1970-01-01 00:00:00+00');

-- No constraint here depends on content: an outside writer may drop what the table refuses.
CREATE TABLE reckon.landing (
    id bigint GENERATED ALWAYS AS IDENTITY,
    arrived_at timestamptz DEFAULT clock_timestamp(),
    client_ts bigint,
    qos smallint,
    retain boolean,
    stream text COLLATE "C" NOT NULL,
    topic text,
    payload bytea,
    -- The bytes of a topic that is not valid text; topic is then their escaped form.
    raw_topic bytea
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
-- A queue is analysed over and over, and no plan depends on what it carries.
ALTER TABLE reckon.landing ALTER id SET STATISTICS 1, ALTER stream SET STATISTICS 1, ALTER arrived_at SET STATISTICS 1,
    ALTER client_ts SET STATISTICS 0, ALTER qos SET STATISTICS 0, ALTER retain SET STATISTICS 0,
    ALTER topic SET STATISTICS 0, ALTER payload SET STATISTICS 0, ALTER raw_topic SET STATISTICS 0;
CREATE INDEX landing_order ON reckon.landing (stream, id);
COMMENT ON TABLE reckon.landing IS 'Messages waiting to be archived. Any writer may INSERT (stream, topic, payload).';

CREATE FUNCTION reckon.arrive_now() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.arrived_at := clock_timestamp();
    RETURN NEW;
END $$;

CREATE TRIGGER arrive_now BEFORE INSERT OR UPDATE ON reckon.landing FOR EACH ROW
WHEN (NEW.arrived_at IS NULL OR NEW.arrived_at < '1970-01-01 00:00:00+00' OR NEW.arrived_at >= '9999-01-01 00:00:00+00')
EXECUTE FUNCTION reckon.arrive_now();

-- What landed, counted apart from the rows so that a lost row shows. Append-only, so that writers
-- never queue on a counter. The sequencer folds it into minutes.
CREATE TABLE reckon.receipts (
    minute timestamptz NOT NULL,
    messages bigint NOT NULL,
    landed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    stream text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
CREATE INDEX receipts_stream ON reckon.receipts (stream);

-- SECURITY DEFINER, so that a writer needs no grant but INSERT on landing.
CREATE FUNCTION reckon.tally_landing() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO reckon.receipts (stream, minute, messages)
    SELECT stream, reckon.minute_of(arrived_at), count(*) FROM landed GROUP BY 1, 2;
    IF TG_OP = 'UPDATE' THEN
        INSERT INTO reckon.receipts (stream, minute, messages)
        SELECT stream, reckon.minute_of(arrived_at), -count(*) FROM replaced GROUP BY 1, 2;
    END IF;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION reckon.tally_landing() FROM PUBLIC;

CREATE TRIGGER tally_insert AFTER INSERT ON reckon.landing REFERENCING NEW TABLE AS landed
FOR EACH STATEMENT EXECUTE FUNCTION reckon.tally_landing();

-- Lets an operator move rows that landed under a misspelt stream.
CREATE TRIGGER tally_update AFTER UPDATE ON reckon.landing REFERENCING NEW TABLE AS landed OLD TABLE AS replaced
FOR EACH STATEMENT EXECUTE FUNCTION reckon.tally_landing();

-- The head of each log. Its row lock is the sequencer's: a SQL sequence would leave holes.
CREATE TABLE reckon.streams (
    name text COLLATE "C" PRIMARY KEY,
    id integer GENERATED ALWAYS AS IDENTITY UNIQUE,
    next_seq bigint NOT NULL DEFAULT 0,
    last_stream_ts bigint NOT NULL DEFAULT 0,
    next_batch bigint NOT NULL DEFAULT 0,
    -- By PostgreSQL's clock, and without the receipts not yet folded. Imports do not move it.
    last_landed_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 20);

-- The highest version is the current one.
CREATE TABLE reckon.rules (
    stream text COLLATE "C" NOT NULL,
    version integer NOT NULL,
    body json NOT NULL,
    applied_at timestamptz NOT NULL DEFAULT now(),
    applied_by text NOT NULL,
    PRIMARY KEY (stream, version)
);

-- The books by minute of arrival. They never expire.
--   pending   = received - archived - written_off
--   in flight = archived - stored - partial - dead - ignored - duplicate
-- archived and the outcomes still count messages that have expired.
CREATE TABLE reckon.minutes (
    stream text COLLATE "C" NOT NULL,
    minute timestamptz NOT NULL,
    received bigint NOT NULL DEFAULT 0,
    archived bigint NOT NULL DEFAULT 0,
    expired bigint NOT NULL DEFAULT 0,
    written_off bigint NOT NULL DEFAULT 0,
    stored bigint NOT NULL DEFAULT 0,
    partial bigint NOT NULL DEFAULT 0,
    dead bigint NOT NULL DEFAULT 0,
    ignored bigint NOT NULL DEFAULT 0,
    duplicate bigint NOT NULL DEFAULT 0,
    facts bigint NOT NULL DEFAULT 0,
    dead_letters bigint NOT NULL DEFAULT 0,
    -- The minute's messages lie within this range, so the archive needs no index on time.
    first_seq bigint,
    next_seq bigint,
    PRIMARY KEY (stream, minute)
) WITH (fillfactor = 80);

-- One partition of the archive: a stream's messages from first_seq up to the next segment's.
-- Retention drops whole segments.
CREATE TABLE reckon.segments (
    id bigint PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    opened_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    last_archived_at timestamptz,
    expired_at timestamptz,
    -- Whether the ledger has let go of what only a recount of the segment needed.
    tidied boolean NOT NULL DEFAULT false
) WITH (fillfactor = 50);
CREATE INDEX segments_order ON reckon.segments (stream, first_seq, id);

-- Written once and never updated.
CREATE TABLE reckon.archive (
    segment_id bigint NOT NULL,
    seq bigint NOT NULL,
    stream_ts bigint NOT NULL,
    arrived_at timestamptz NOT NULL,
    archived_at timestamptz NOT NULL,
    client_ts bigint,
    qos smallint,
    retain boolean NOT NULL,
    repeat boolean NOT NULL,
    retained_repeat boolean NOT NULL,
    topic text NOT NULL,
    payload bytea NOT NULL,
    raw_topic bytea
) PARTITION BY LIST (segment_id);
CREATE INDEX archive_seq ON reckon.archive (seq);

-- Copies of expired messages that have open dead letters. hash is that of the archive's row.
CREATE TABLE reckon.kept_messages (
    LIKE reckon.archive,
    hash integer NOT NULL,
    stream text COLLATE "C" NOT NULL,
    PRIMARY KEY (stream, seq)
);

-- ATTACH takes a lock that readers and writers pass, which CREATE TABLE ... PARTITION OF would not.
CREATE FUNCTION reckon.attach_partition(segment bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE reckon.%I (LIKE reckon.archive INCLUDING CONSTRAINTS)', 'archive_' || segment);
    EXECUTE format('ALTER TABLE reckon.%I ALTER topic SET STATISTICS 0, ALTER payload SET STATISTICS 0', 'archive_' || segment);
    EXECUTE format('ALTER TABLE reckon.archive ATTACH PARTITION reckon.%I FOR VALUES IN (%s)', 'archive_' || segment, segment);
END $$;

-- A session that lists the partitions just as one is attached can keep the old list, and silently
-- miss that partition's rows, until the next is attached. So four empty ones always stand ready.
SELECT reckon.attach_partition(segment) FROM generate_series(1, 4) segment;

-- The caller holds the stream's row lock.
CREATE FUNCTION reckon.open_segment(for_stream text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '2s' AS $$
DECLARE
    segment bigint;
BEGIN
    -- ATTACH's own lock, taken early so that ids have no holes.
    LOCK TABLE ONLY reckon.archive IN SHARE UPDATE EXCLUSIVE MODE;
    INSERT INTO reckon.segments (id, stream, first_seq, next_seq)
    SELECT (SELECT coalesce(max(id), 0) + 1 FROM reckon.segments), name, next_seq, next_seq FROM reckon.streams WHERE name = for_stream
    RETURNING id INTO STRICT segment;
    PERFORM reckon.attach_partition(segment + 4);
    RETURN segment;
END $$;
REVOKE ALL ON FUNCTION reckon.open_segment(text) FROM PUBLIC;

-- Runs of archived messages that no batch holds yet, with what the sequencer computed before it
-- wrote them. The columns mean what they mean in batches.
CREATE TABLE reckon.extents (
    stream text COLLATE "C" NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    segment_id bigint NOT NULL,
    bytes bigint NOT NULL,
    first_arrival timestamptz NOT NULL,
    last_arrival timestamptz NOT NULL,
    archived_at timestamptz NOT NULL,
    archive_sum bigint NOT NULL,
    archive_marks bytea NOT NULL,
    PRIMARY KEY (stream, first_seq)
);
ALTER TABLE reckon.extents ALTER archive_marks SET STORAGE EXTERNAL;

-- What the sequencer needs to recognise repeats: a snapshot of its memory, then the fingerprints
-- of the messages since. Any process can take the stream over from these.
CREATE TABLE reckon.fingerprints (
    stream text COLLATE "C" NOT NULL,
    next_seq bigint NOT NULL,
    snapshot boolean NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (stream, next_seq)
);
ALTER TABLE reckon.fingerprints ALTER data SET STORAGE EXTERNAL;

-- Copies of the messages that later ones need in order to be read, such as Sparkplug births.
-- The archive has no index on topics, and it expires.
CREATE TABLE reckon.metadata (
    stream text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    arrived_at timestamptz NOT NULL,
    topic text NOT NULL,
    payload bytea NOT NULL
);
CREATE INDEX metadata_topic ON reckon.metadata (stream, hashtextextended(topic, 0), seq);

-- +goose StatementEnd
