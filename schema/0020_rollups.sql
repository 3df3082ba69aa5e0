-- +goose Up
-- +goose StatementBegin

-- Each signal's hours, summed up and kept for ever, and the record of the facts that retention has dropped.

CREATE FUNCTION reckon.hour_of(instant timestamptz) RETURNS timestamptz
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_bin('1 hour', instant, timestamptz '1970-01-01 00:00:00+00');

-- Devices send the largest double as a marker, and PostgreSQL fails a sum that overflows or underflows. So sums are
-- kept in units of 2^64, which changes none of their digits.
CREATE FUNCTION reckon.scaled(value double precision) RETURNS double precision
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(value) < 1e-200 THEN 0 ELSE value / 2::float8 ^ 64 END;

CREATE FUNCTION reckon.unscaled(total double precision) RETURNS double precision
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(total) < 2::float8 ^ 960 THEN total * 2::float8 ^ 64 ELSE sign(total) * 1.7976931348623157e308 END;

-- What a counter gained between two readings, scaled. A fall is a restart from zero.
CREATE FUNCTION reckon.rise(before double precision, after double precision) RETURNS double precision
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN after < before THEN reckon.scaled(after) ELSE reckon.scaled(after) - reckon.scaled(before) END;

-- A value times the seconds for which it was held, scaled.
CREATE FUNCTION reckon.area(value double precision, since timestamptz, until timestamptz) RETURNS double precision
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN reckon.scaled(value) * date_part('epoch', until - since);

-- A fact of a known signal. Of two readings, the greater is the later.
CREATE TYPE reckon.reading AS (
    time timestamptz, seq bigint, value double precision, value_text text, quality text, time_source smallint);

-- The reading that is in force at the earlier time of the two.
CREATE FUNCTION reckon.earlier(a reckon.reading, b reckon.reading) RETURNS reckon.reading
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN (a).time = (b).time THEN greatest(a, b) ELSE least(a, b) END;

-- A row sums up the hour's dropped facts, and its live ones below the stream's rollup_progress, unless the hour is in
-- stale_hours. It depends on no other hour: what lies between two hours is worked out when they are read.
CREATE TABLE reckon.signal_hours (
    signal_id bigint NOT NULL,
    hour timestamptz NOT NULL,
    stream_id integer NOT NULL,
    facts integer NOT NULL,
    -- A usable fact is one whose quality is not bad.
    usable integer NOT NULL,
    -- From here to rise, only usable facts that have a value count. sum, area and rise are scaled.
    count integer NOT NULL,
    min double precision,
    max double precision,
    sum double precision,
    first double precision,
    last double precision,
    first_time timestamptz,
    last_time timestamptz,
    -- These two run from first_time to last_time. They are null once late data has met dropped facts.
    area double precision,
    rise double precision,
    first_usable timestamptz,
    last_usable timestamptz,
    -- No live fact has a seq below live_seq, which is null if none is live. No fact has one above last_seq.
    live_seq bigint,
    last_seq bigint NOT NULL,
    dropped boolean NOT NULL,
    earliest reckon.reading,
    latest reckon.reading,
    PRIMARY KEY (signal_id, hour)
) WITH (fillfactor = 90);
CREATE INDEX signal_hours_live ON reckon.signal_hours (stream_id, hour) WHERE live_seq IS NOT NULL;

-- The dropped part of each hour that also has live facts.
CREATE TABLE reckon.dropped_parts (LIKE reckon.signal_hours, PRIMARY KEY (signal_id, hour));

-- The dropped part of every hour that has one.
CREATE VIEW reckon.dropped_hours AS
SELECT * FROM reckon.signal_hours WHERE live_seq IS NULL
UNION ALL
SELECT * FROM reckon.dropped_parts;

-- Hours whose facts a replay or a write-off has changed. It has no key, so that a note which is made while its hour
-- is being summed up again stays.
CREATE TABLE reckon.stale_hours (
    signal_id bigint NOT NULL,
    hour timestamptz NOT NULL,
    noted_at timestamptz NOT NULL DEFAULT now(),
    stream_id integer NOT NULL,
    -- About how many facts changed, which helps to size the work.
    facts integer NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
CREATE INDEX stale_hours_order ON reckon.stale_hours (stream_id, hour);
CREATE INDEX stale_hours_signal ON reckon.stale_hours (signal_id, hour);
ALTER TABLE reckon.stale_hours REPLICA IDENTITY FULL;

-- The first message and batch that the rollups lack. A stream without a row lacks them all.
CREATE TABLE reckon.rollup_progress (
    stream text COLLATE "C" PRIMARY KEY,
    next_seq bigint NOT NULL DEFAULT 0,
    next_batch bigint NOT NULL DEFAULT 0,
    -- Facts that are older than the rollups have waited for them only since this.
    upgraded_at timestamptz,
    -- Why the latest attempt to roll up failed, and the latest to drop facts, until one succeeds.
    failure text NOT NULL DEFAULT '',
    drop_failure text NOT NULL DEFAULT ''
) WITH (fillfactor = 20);
INSERT INTO reckon.rollup_progress (stream, upgraded_at) SELECT name, now() FROM reckon.streams;

-- Facts with a seq below next_seq and a time before `before` are gone or going. A row is written with the first that go.
CREATE TABLE reckon.fact_drops (
    stream text COLLATE "C" NOT NULL,
    next_seq bigint NOT NULL,
    before timestamptz NOT NULL,
    dropped_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (stream, next_seq, before)
);
CREATE INDEX fact_drops_time ON reckon.fact_drops (stream, before, next_seq);

-- A message's facts are gone or going if their time is before this. It is null if retention has not come to the message.
CREATE FUNCTION reckon.dropped_before(of_stream text, seq bigint) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN seq < (SELECT max(next_seq) FROM reckon.fact_drops WHERE stream = of_stream)
    THEN (SELECT max(before) FROM reckon.fact_drops WHERE stream = of_stream AND next_seq > seq) END;

-- Sums up live facts by signal and hour: those of a range of batches, or with a null first_key those of one signal and
-- hour. The planner inlines this, and needs the keys and the bounds on time as constants.
CREATE FUNCTION reckon.summaries(of_stream_id integer, of_signal bigint, of_hour timestamptz, first_key bigint, next_key bigint,
    from_seq bigint, to_seq bigint, from_time timestamptz, to_time timestamptz)
RETURNS SETOF reckon.signal_hours LANGUAGE sql STABLE AS $$
    SELECT signal_id, hour, of_stream_id, count(*)::integer, count(*) FILTER (WHERE usable)::integer, count(number)::integer,
        min(number), max(number), sum(reckon.scaled(number)),
        min(number) FILTER (WHERE previous_time IS NULL), min(number) FILTER (WHERE next_time IS NULL),
        min(time) FILTER (WHERE number IS NOT NULL), max(time) FILTER (WHERE number IS NOT NULL),
        coalesce(sum(reckon.area(previous, previous_time, time)), 0), coalesce(sum(reckon.rise(previous, number)), 0),
        min(time) FILTER (WHERE usable), max(time) FILTER (WHERE usable), min(seq), max(seq), false,
        reckon.earlier(
            (min(ARRAY[(time, seq, value, value_text, quality, time_source)::reckon.reading]) FILTER (WHERE opens))[1],
            (max(ARRAY[(time, seq, value, value_text, quality, time_source)::reckon.reading]) FILTER (WHERE opens))[1]),
        (max(ARRAY[(time, seq, value, value_text, quality, time_source)::reckon.reading]) FILTER (WHERE next_time IS NULL))[1]
    FROM (
        SELECT *, lag(number) OVER run AS previous, lag(time) OVER run AS previous_time, lead(time) OVER run AS next_time,
            time = first_value(time) OVER run AND time IS DISTINCT FROM lead(time) OVER run AS opens
        FROM (
            SELECT signal_id, reckon.hour_of(time) AS hour, time, seq, value, value_text, quality, time_source,
                quality IS DISTINCT FROM 'bad' AS usable, CASE WHEN quality IS DISTINCT FROM 'bad' THEN value END AS number
            FROM reckon.facts
            WHERE seq >= from_seq AND seq < to_seq AND time >= from_time AND time < to_time AND CASE
                WHEN first_key IS NULL THEN signal_id = of_signal AND time >= of_hour AND time < of_hour + interval '1 hour'
                ELSE batch_key >= first_key AND batch_key < next_key END
        ) chosen
        WINDOW run AS (PARTITION BY signal_id, hour, number IS NULL ORDER BY time, seq, value ROWS UNBOUNDED PRECEDING)
    ) linked
    GROUP BY signal_id, hour
$$;

-- Joins two parts of an hour, either of which may be null. b has the later messages. Their area and rise can be joined
-- only if b starts where a has ended, and are not if b is late.
CREATE FUNCTION reckon.combined(a reckon.signal_hours, b reckon.signal_hours, late boolean)
RETURNS SETOF reckon.signal_hours LANGUAGE sql STABLE AS $$
    SELECT coalesce(a.signal_id, b.signal_id), coalesce(a.hour, b.hour), coalesce(a.stream_id, b.stream_id),
        coalesce(a.facts, 0) + coalesce(b.facts, 0), coalesce(a.usable, 0) + coalesce(b.usable, 0),
        coalesce(a.count, 0) + coalesce(b.count, 0), least(a.min, b.min), greatest(a.max, b.max), coalesce(a.sum + b.sum, a.sum, b.sum),
        CASE WHEN b.first_time < a.first_time THEN b.first ELSE coalesce(a.first, b.first) END,
        CASE WHEN b.last_time < a.last_time THEN a.last ELSE coalesce(b.last, a.last) END,
        least(a.first_time, b.first_time), greatest(a.last_time, b.last_time),
        CASE WHEN a.last IS NULL THEN coalesce(b.area, 0) WHEN b.first IS NULL THEN a.area
            WHEN b.first_time >= a.last_time AND NOT late THEN a.area + reckon.area(a.last, a.last_time, b.first_time) + b.area END,
        CASE WHEN a.last IS NULL THEN coalesce(b.rise, 0) WHEN b.first IS NULL THEN a.rise
            WHEN b.first_time >= a.last_time AND NOT late THEN a.rise + reckon.rise(a.last, b.first) + b.rise END,
        least(a.first_usable, b.first_usable), greatest(a.last_usable, b.last_usable),
        least(a.live_seq, b.live_seq), greatest(a.last_seq, b.last_seq), coalesce(a.dropped, false),
        reckon.earlier(a.earliest, b.earliest), greatest(a.latest, b.latest)
    WHERE coalesce(a.signal_id, b.signal_id) IS NOT NULL
$$;

-- An hour worked out afresh: its dropped part and its live facts below to_seq. It has no row if it has neither.
-- Live facts are late unless the hour already had them, or the messages that they come from, when the others went.
CREATE FUNCTION reckon.hour_afresh(
    of_stream_id integer, of_signal bigint, of_hour timestamptz, to_seq bigint, from_time timestamptz, to_time timestamptz)
RETURNS SETOF reckon.signal_hours LANGUAGE sql STABLE AS $$
    SELECT c.* FROM (
        SELECT (SELECT h FROM reckon.signal_hours h WHERE h.signal_id = of_signal AND h.hour = of_hour) AS was,
            (SELECT ROW(d.*)::reckon.signal_hours FROM reckon.dropped_hours d WHERE d.signal_id = of_signal AND d.hour = of_hour) AS gone,
            (SELECT l FROM reckon.summaries(of_stream_id, of_signal, of_hour, NULL, NULL, 0, to_seq, from_time, to_time) l) AS live
        OFFSET 0
    ) parts, reckon.combined(gone, live, (was).live_seq IS NULL OR (was).area IS NULL OR (live).last_seq > (was).last_seq) c
$$;

-- Where the facts lie that a stream's rollups have yet to take in. Far behind, it does not look, and says anywhere.
CREATE FUNCTION reckon.unrolled(of_stream text, OUT first_key bigint, OUT next_key bigint, OUT next_seq bigint, OUT times tstzmultirange)
LANGUAGE sql STABLE AS $$
    SELECT reckon.batch_key(s.id, coalesce(p.next_batch, 0)), reckon.batch_key(s.id, s.next_batch), coalesce(p.next_seq, 0),
        CASE WHEN s.next_batch - coalesce(p.next_batch, 0) > 5000 THEN '{[-infinity,infinity)}' ELSE coalesce((
            SELECT range_agg(b.fact_times) FROM reckon.batches b
            WHERE b.stream = of_stream AND b.first_seq >= coalesce((
                SELECT max(first_seq) FROM reckon.batches WHERE stream = of_stream AND first_seq <= p.next_seq), 0)
                AND b.next_seq > coalesce(p.next_seq, 0)), '{}') END
    FROM reckon.streams s LEFT JOIN reckon.rollup_progress p ON p.stream = s.name WHERE s.name = of_stream
$$;

-- The bounds keep rounding from putting an average outside its values.
CREATE VIEW reckon.rollups AS
SELECT s.stream, s.device, s.name AS signal, h.hour, h.count::bigint, h.min, h.max,
    least(greatest(reckon.unscaled(h.sum / h.count), h.min), h.max) AS avg, h.first, h.last
FROM reckon.signal_hours h
JOIN reckon.signals s ON s.id = h.signal_id
WHERE h.count > 0;

CREATE TRIGGER keep_rows BEFORE TRUNCATE ON reckon.signal_hours FOR EACH STATEMENT EXECUTE FUNCTION reckon.keep_rows(
    'they are all that is left of dropped facts', 'Leave them.');

-- Readers queue behind the wait for the chunk's lock, so it gives up quickly.
CREATE FUNCTION reckon.drop_fact_chunk(from_time timestamptz, to_time timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '500ms' AS $$
BEGIN
    EXECUTE format($sql$SELECT %s.drop_chunks('reckon.facts', older_than => $2, newer_than => $1)$sql$,
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'timescaledb')) USING from_time, to_time;
END $$;
REVOKE ALL ON FUNCTION reckon.drop_fact_chunk(timestamptz, timestamptz) FROM PUBLIC;

-- The sums of a stream's minutes before a time, so that its status costs no more as it ages.
CREATE TABLE reckon.settled_books (
    stream text COLLATE "C" PRIMARY KEY,
    before timestamptz NOT NULL,
    received bigint NOT NULL, archived bigint NOT NULL, expired bigint NOT NULL, written_off bigint NOT NULL,
    stored bigint NOT NULL, partial bigint NOT NULL, dead bigint NOT NULL, ignored bigint NOT NULL, duplicate bigint NOT NULL,
    facts bigint NOT NULL, cold bigint NOT NULL
) WITH (fillfactor = 20);

-- What imports, replays and retention have changed in old minutes since then.
CREATE TABLE reckon.book_corrections (LIKE reckon.settled_books)
WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
ALTER TABLE reckon.book_corrections RENAME before TO minute;
CREATE INDEX book_corrections_stream ON reckon.book_corrections (stream);
ALTER TABLE reckon.book_corrections REPLICA IDENTITY FULL;

-- SECURITY DEFINER, so that a worker of the first release needs no further grant.
CREATE FUNCTION reckon.correct_books() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO reckon.book_corrections VALUES (coalesce(NEW.stream, OLD.stream), coalesce(NEW.minute, OLD.minute),
        coalesce(NEW.received, 0) - coalesce(OLD.received, 0), coalesce(NEW.archived, 0) - coalesce(OLD.archived, 0),
        coalesce(NEW.expired, 0) - coalesce(OLD.expired, 0), coalesce(NEW.written_off, 0) - coalesce(OLD.written_off, 0),
        coalesce(NEW.stored, 0) - coalesce(OLD.stored, 0), coalesce(NEW.partial, 0) - coalesce(OLD.partial, 0),
        coalesce(NEW.dead, 0) - coalesce(OLD.dead, 0), coalesce(NEW.ignored, 0) - coalesce(OLD.ignored, 0),
        coalesce(NEW.duplicate, 0) - coalesce(OLD.duplicate, 0), coalesce(NEW.facts, 0) - coalesce(OLD.facts, 0),
        coalesce(NEW.cold, 0) - coalesce(OLD.cold, 0));
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION reckon.correct_books() FROM PUBLIC;

-- A minute is settled when it is a day old, so live messages need no correction, and pay for none.
SET LOCAL lock_timeout = '10s';
CREATE TRIGGER correct_books AFTER INSERT OR UPDATE ON reckon.minutes FOR EACH ROW
WHEN (NEW.minute < clock_timestamp() - interval '1 hour') EXECUTE FUNCTION reckon.correct_books();
CREATE TRIGGER correct_deleted_books AFTER DELETE ON reckon.minutes FOR EACH ROW EXECUTE FUNCTION reckon.correct_books();

-- +goose StatementEnd
