-- +goose Up
-- +goose StatementBegin

-- The views that users query.

-- batch_id and outcome are subqueries, so that a query which leaves them out does not pay for them.
CREATE VIEW reckon.messages AS
SELECT g.stream, a.seq, a.stream_ts, a.arrived_at, a.archived_at, a.client_ts, a.topic, a.payload, a.qos, a.retain,
    (SELECT CASE WHEN a.seq < b.next_seq THEN b.id END FROM reckon.batches b
     WHERE b.stream = g.stream AND b.first_seq <= a.seq ORDER BY b.first_seq DESC LIMIT 1) AS batch_id,
    coalesce(
        (SELECT CASE WHEN a.seq < r.next_seq THEN r.outcome END FROM reckon.outcome_runs r
         WHERE r.stream = g.stream AND r.first_seq <= a.seq ORDER BY r.first_seq DESC LIMIT 1),
        (SELECT CASE WHEN a.seq < b.next_seq AND b.state <> 'cut' THEN 'stored' END FROM reckon.batches b
         WHERE b.stream = g.stream AND b.first_seq <= a.seq ORDER BY b.first_seq DESC LIMIT 1),
        'in_flight') AS outcome,
    a.raw_topic
FROM reckon.archive a
JOIN reckon.segments g ON g.id = a.segment_id;

CREATE FUNCTION reckon.time_source_name(source smallint) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE source WHEN 0 THEN 'client' WHEN 1 THEN 'arrival' WHEN 2 THEN 'assumed_utc' WHEN 3 THEN 'adjusted' END;

CREATE VIEW reckon.readings AS
SELECT f.time, s.stream, s.device, s.name AS signal, f.value, f.value_text, f.quality,
    reckon.time_source_name(f.time_source) AS time_source, f.seq, s.unit
FROM reckon.facts f
JOIN reckon.signals s ON s.id = f.signal_id;

-- One index probe per signal, so it needs no upkeep and cannot disagree with facts.
CREATE VIEW reckon.latest AS
SELECT f.time, s.stream, s.device, s.name AS signal, f.value, f.value_text, f.quality,
    reckon.time_source_name(f.time_source) AS time_source, f.seq, s.unit
FROM reckon.signals s
CROSS JOIN LATERAL (
    SELECT * FROM (
        SELECT time, value, value_text, quality, time_source, seq FROM reckon.facts
        WHERE signal_id = s.id ORDER BY time DESC FETCH FIRST 1 ROW WITH TIES
    ) newest ORDER BY seq DESC LIMIT 1
) f;

CREATE VIEW reckon.open_dead_letters AS
SELECT d.stream, d.seq, d.arrived_at, a.topic, d.device, d.code, d.reason, a.payload
FROM reckon.dead_letters d
LEFT JOIN LATERAL (
    SELECT topic, payload FROM reckon.archive WHERE segment_id = d.segment_id AND seq = d.seq
    UNION ALL
    SELECT topic, payload FROM reckon.kept_messages WHERE stream = d.stream AND seq = d.seq
    LIMIT 1
) a ON true
WHERE d.dismissal_id IS NULL;

CREATE VIEW reckon.gaps AS
SELECT stream, device, kind, started_at, ended_at, missing, detail FROM reckon.gap_log;

CREATE VIEW reckon.books AS
SELECT stream, minute,
    sum(received)::bigint AS messages,
    sum(received - archived - written_off)::bigint AS pending,
    sum(archived - stored - partial - dead - ignored - duplicate)::bigint AS in_flight,
    sum(stored)::bigint AS stored, sum(partial)::bigint AS partial, sum(dead)::bigint AS dead,
    sum(ignored)::bigint AS ignored, sum(duplicate)::bigint AS duplicate,
    sum(written_off)::bigint AS written_off, sum(expired)::bigint AS expired,
    sum(facts)::bigint AS facts, sum(dead_letters)::bigint AS dead_letters
FROM (
    SELECT stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters
    FROM reckon.minutes
    UNION ALL
    SELECT stream, minute, messages, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM reckon.receipts
) tallies
GROUP BY stream, minute;

-- Every stream that is configured or has received something.
CREATE VIEW reckon.stream_names AS
WITH RECURSIVE waiting (stream) AS (
    SELECT min(stream) FROM reckon.receipts
    UNION ALL
    SELECT (SELECT min(stream) FROM reckon.receipts r WHERE r.stream > w.stream) FROM waiting w WHERE w.stream IS NOT NULL
)
SELECT name AS stream, true AS configured FROM reckon.streams
UNION ALL
SELECT stream, false FROM waiting
WHERE stream IS NOT NULL AND stream NOT IN (SELECT name FROM reckon.streams)
    AND (SELECT sum(messages) FROM reckon.receipts r WHERE r.stream = waiting.stream) <> 0;

-- +goose StatementEnd
