-- +goose Up
-- +goose StatementBegin

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

-- MQTT 5's properties are JSON in a column of text. In landing, that refuses no content, and the sequencer puts it in
-- order. In the archive, it keeps the very bytes that were hashed.
ALTER TABLE reckon.landing ADD COLUMN properties text;
ALTER TABLE reckon.landing ALTER properties SET STATISTICS 0;

ALTER TABLE reckon.archive
    -- True if the row's hash covers qos and raw_topic. The first release leaves this null, and those two out.
    ADD COLUMN hash_covers_delivery boolean,
    ADD COLUMN properties text,
    -- An imported row as its file had it.
    ADD COLUMN source_text text;
ALTER TABLE reckon.kept_messages ADD COLUMN properties text, ADD COLUMN source_text text;

-- The one definition in SQL of an archived row's hash. The planner inlines it.
--
-- hash_record starts from 0 and takes a null for 0, so nulls at the front of a record do not change its hash. A row of
-- the first release therefore has the hash that message_hash gives it. To cover a new nullable column, put it first,
-- here and in ledger.MessageHash: every row in which it is null keeps its hash.
CREATE FUNCTION reckon.archive_hashes(segment bigint, from_seq bigint, to_seq bigint)
RETURNS TABLE (seq bigint, arrived_at timestamptz, hash integer)
LANGUAGE sql STABLE AS $$
    SELECT seq, arrived_at, hashint4(hash_record(ROW(
        source_text, properties,
        CASE WHEN hash_covers_delivery THEN raw_topic END, CASE WHEN hash_covers_delivery THEN qos END,
        seq, stream_ts, arrived_at, client_ts, retain::int + 2 * repeat::int + 4 * retained_repeat::int, topic, payload)))
    FROM reckon.archive WHERE segment_id = segment AND seq >= from_seq AND seq < to_seq
$$;

-- This differs from the earlier definition only in its last two columns.
CREATE OR REPLACE VIEW reckon.messages AS
SELECT g.stream, a.seq, a.stream_ts, a.arrived_at, a.archived_at, a.client_ts, a.topic, a.payload, a.qos, a.retain,
    (SELECT CASE WHEN a.seq < b.next_seq THEN b.id END FROM reckon.batches b
     WHERE b.stream = g.stream AND b.first_seq <= a.seq ORDER BY b.first_seq DESC LIMIT 1) AS batch_id,
    coalesce(
        (SELECT CASE WHEN a.seq < r.next_seq THEN r.outcome END FROM reckon.outcome_runs r
         WHERE r.stream = g.stream AND r.first_seq <= a.seq ORDER BY r.first_seq DESC LIMIT 1),
        (SELECT CASE WHEN a.seq < b.next_seq AND b.state <> 'cut' THEN 'stored' END FROM reckon.batches b
         WHERE b.stream = g.stream AND b.first_seq <= a.seq ORDER BY b.first_seq DESC LIMIT 1),
        'in_flight') AS outcome,
    a.raw_topic, a.properties::jsonb AS properties, a.source_text
FROM reckon.archive a
JOIN reckon.segments g ON g.id = a.segment_id;

-- This is land with one more array. The first release's workers still call the one without it.
CREATE FUNCTION reckon.land(of_key bigint, token bigint, n bigint, term interval, for_stream text,
    arrivals timestamptz[], qualities smallint[], retains boolean[], topics text[], payloads bytea[], raw_topics bytea[],
    property_lists text[])
RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
    UPDATE reckon.intake_leases
    SET counter = n, landed = landed + cardinality(topics), expires_at = clock_timestamp() + term,
        qos0_at = CASE WHEN 0::smallint = ANY (qualities) THEN clock_timestamp() ELSE qos0_at END
    WHERE key = of_key AND holder = token AND counter < n;
    IF NOT FOUND THEN
        RETURN EXISTS (SELECT FROM reckon.intake_leases WHERE key = of_key AND holder = token);
    END IF;
    -- In the select list the arrays are read in step. In FROM, each would first be copied to a store.
    INSERT INTO reckon.landing (stream, arrived_at, qos, retain, topic, payload, raw_topic, properties)
    SELECT for_stream, unnest(arrivals), unnest(qualities), unnest(retains), unnest(topics), unnest(payloads), unnest(raw_topics),
        unnest(property_lists);
    RETURN true;
END $$;

-- +goose StatementEnd
