-- +goose Up
-- +goose StatementBegin

-- A historian's queries. They are SECURITY DEFINER, so that a dashboard's role needs no grant on the tables behind them.
-- Each plans its statements for their values, since only a constant bound on time keeps a plan out of other chunks.

CREATE FUNCTION reckon.check_range(from_time timestamptz, to_time timestamptz) RETURNS void LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF (isfinite(from_time) AND isfinite(to_time)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = '"from" and "to" must both be times, and neither null nor infinite';
    ELSIF from_time > to_time THEN
        RAISE invalid_parameter_value USING MESSAGE = format('"from" (%s) is after "to" (%s); swap them', from_time, to_time);
    END IF;
END $$;

-- The start of each step, and then the end of the range. Days and months are those of the session's time zone.
CREATE FUNCTION reckon.step_edges(from_time timestamptz, to_time timestamptz, step interval) RETURNS timestamptz[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    most constant integer := 1000000;
    steps numeric;
BEGIN
    PERFORM reckon.check_range(from_time, to_time);
    IF (step > '0' AND date_trunc('month', step) >= '0' AND extract(day FROM step) >= 0 AND step >= date_trunc('day', step)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the step must be a length of time above zero, such as ''1 hour''';
    END IF;
    steps := ceil(extract(epoch FROM to_time - from_time) / extract(epoch FROM step));
    IF steps > most THEN
        RAISE program_limit_exceeded USING
            MESSAGE = format('the range has %s steps, and the limit is %s; take a longer step or a shorter range', steps, most);
    END IF;
    -- A month or a day may be shorter than its average.
    RETURN ARRAY(
        SELECT from_time + n * step FROM generate_series(0, (steps * 1.1)::integer + 1) n WHERE from_time + n * step < to_time ORDER BY n
    ) || to_time;
END $$;

-- Fails if retention has dropped facts of a signal in an hour that the range touches.
CREATE FUNCTION reckon.require_facts(of_signal bigint, from_time timestamptz, to_time timestamptz, consequence text) RETURNS void
LANGUAGE plpgsql STABLE AS $$
DECLARE
    last_hour timestamptz := (
        SELECT max(hour) FROM reckon.signal_hours
        WHERE signal_id = of_signal AND hour >= reckon.hour_of(from_time) AND hour < to_time AND dropped);
BEGIN
    IF last_hour IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = format('retention has dropped facts of this signal up to %s, so %s',
            to_char((last_hour + interval '1 hour') AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), consequence);
    END IF;
END $$;

-- Where a signal's last usable reading before an hour can lie: in the last rollup that has one and is up to date, or
-- where the rollups lag after that.
CREATE FUNCTION reckon.last_usable_range(of_stream text, of_signal bigint, before timestamptz, with_value boolean)
RETURNS tstzrange LANGUAGE plpgsql STABLE AS $$
DECLARE
    lagging tstzmultirange := (SELECT times FROM reckon.unrolled(of_stream)) + (
        SELECT coalesce(range_agg(tstzrange(hour, hour + interval '1 hour')), '{}')
        FROM reckon.stale_hours WHERE signal_id = of_signal AND hour < before);
    known timestamptz := (
        SELECT hour FROM reckon.signal_hours
        WHERE signal_id = of_signal AND hour < before AND CASE WHEN with_value THEN count ELSE usable END > 0
            AND NOT lagging @> hour
        ORDER BY hour DESC LIMIT 1);
BEGIN
    IF known IS NOT NULL THEN
        lagging := lagging + tstzmultirange(tstzrange(known, known + interval '1 hour'));
    END IF;
    RETURN range_merge(lagging * tstzmultirange(tstzrange(coalesce(known, '-infinity'), before)));
END $$;

-- A signal's last usable reading before a time that is in no dropped hour. It looks at the last day, and then where the
-- rollups point, which spares it a plan for all older chunks.
CREATE FUNCTION reckon.usable_before(of_stream text, of_signal bigint, instant timestamptz, with_value boolean)
RETURNS reckon.reading LANGUAGE plpgsql STABLE AS $$
DECLARE
    low timestamptz := reckon.hour_of(instant) - interval '24 hours';
    high timestamptz := instant;
    live reckon.reading;
    gone reckon.dropped_hours;
BEGIN
    FOR attempt IN 1..2 LOOP
        SELECT * INTO live FROM (
            SELECT time, seq, value, value_text, quality, time_source FROM reckon.facts
            WHERE signal_id = of_signal AND time >= low AND time < high
                AND quality IS DISTINCT FROM 'bad' AND (value IS NOT NULL OR NOT with_value)
            ORDER BY time DESC FETCH FIRST 1 ROW WITH TIES
        ) newest ORDER BY seq DESC, value DESC LIMIT 1;
        EXIT WHEN FOUND OR attempt = 2;
        SELECT lower(r), upper(r) INTO low, high FROM reckon.last_usable_range(of_stream, of_signal, low, with_value) r;
        EXIT WHEN low IS NULL;
    END LOOP;
    SELECT * INTO gone FROM reckon.dropped_hours
    WHERE signal_id = of_signal AND hour < instant AND hour >= reckon.hour_of(coalesce(live.time, '-infinity'))
        AND CASE WHEN with_value THEN count ELSE usable END > 0
    ORDER BY hour DESC LIMIT 1;
    IF NOT FOUND OR live.time >= (CASE WHEN with_value THEN gone.last_time ELSE gone.last_usable END) THEN
        RETURN live;
    ELSIF with_value THEN
        RETURN (gone.last_time, NULL, gone.last, NULL, NULL, NULL)::reckon.reading;
    END IF;
    -- Of a usable reading that a bad one followed, the text is not kept.
    RETURN CASE WHEN (gone.latest).quality IS DISTINCT FROM 'bad' THEN gone.latest END;
END $$;

-- The hours of a range in which a signal's rollups lag behind its facts.
CREATE FUNCTION reckon.lagging_hours(of_stream text, of_signal bigint, from_time timestamptz, to_time timestamptz)
RETURNS tstzmultirange LANGUAGE plpgsql STABLE AS $$
DECLARE
    low timestamptz := reckon.hour_of(from_time);
    unrolled record := reckon.unrolled(of_stream);
    bounds record := reckon.cover(unrolled.times * tstzmultirange(tstzrange(low, to_time)));
BEGIN
    RETURN (SELECT coalesce(range_agg(tstzrange(hour, hour + interval '1 hour')), '{}') FROM (
        SELECT hour FROM reckon.stale_hours WHERE signal_id = of_signal AND hour >= low AND hour < to_time
        UNION
        SELECT reckon.hour_of(time) FROM reckon.facts
        WHERE signal_id = of_signal AND batch_key >= unrolled.first_key AND batch_key < unrolled.next_key
            AND time >= bounds.early_from AND time < bounds.early_to
        UNION
        SELECT reckon.hour_of(time) FROM reckon.facts
        WHERE signal_id = of_signal AND batch_key >= unrolled.first_key AND batch_key < unrolled.next_key
            AND time >= bounds.late_from AND time < bounds.late_to
    ) hours);
END $$;

-- An hour comes from its rollup if that is up to date and lies within one step, and otherwise from its facts.
CREATE FUNCTION reckon.resample(stream text, device text, signal text, "from" timestamptz, "to" timestamptz, step interval)
RETURNS TABLE ("time" timestamptz, count bigint, min double precision, max double precision, avg double precision,
    first double precision, last double precision, time_avg double precision, increase double precision)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_custom_plan SET work_mem = '64MB' AS $$
#variable_conflict use_column
DECLARE
    edges timestamptz[] := reckon.step_edges("from", "to", step);
    steps integer := cardinality(edges) - 1;
    of_signal bigint := (
        SELECT id FROM reckon.signals s WHERE (s.stream, s.device, s.name) = (resample.stream, resample.device, resample.signal));
    -- The hours that an edge cuts, those that are read from facts, and those of the latter that have a dropped part.
    cut tstzmultirange;
    raw tstzmultirange;
    mixed tstzmultirange;
    afresh reckon.signal_hours[];
    carried reckon.reading;
BEGIN
    IF steps = 0 THEN
        RETURN;
    END IF;
    SELECT coalesce(range_agg(tstzrange(hour, hour + interval '1 hour')), '{}') INTO cut
    FROM (SELECT DISTINCT reckon.hour_of(edge) AS hour FROM unnest(edges) edge WHERE edge <> reckon.hour_of(edge)) hours;
    IF NOT isempty(cut) THEN
        PERFORM reckon.require_facts(of_signal,
            CASE WHEN EXISTS (SELECT FROM unnest(edges[:steps]) edge WHERE edge <> reckon.hour_of(edge)) THEN "from" ELSE "to" END, "to",
            'resample takes only whole UTC hours there; put "from" and "to" on the hour and take a step of whole hours, or start later');
    END IF;
    raw := reckon.lagging_hours(resample.stream, of_signal, "from", "to");
    SELECT coalesce(range_agg(tstzrange(hour, hour + interval '1 hour')), '{}') INTO mixed FROM reckon.signal_hours
    WHERE signal_id = of_signal AND hour >= lower(raw) AND hour < upper(raw) AND raw @> hour AND dropped;
    IF NOT isempty(mixed) THEN
        afresh := ARRAY(
            SELECT a FROM unnest(mixed) r, generate_series(lower(r), upper(r) - interval '1 hour', interval '1 hour') h,
                reckon.hour_afresh(0, of_signal, h, 9223372036854775807, lower(mixed), upper(mixed)) a);
    END IF;
    raw := raw + cut;
    carried := reckon.usable_before(resample.stream, of_signal, "from", true);

    RETURN QUERY
    WITH pieces AS (
        SELECT first_time, 0::bigint AS seq, last_time, count, min, max, sum, first, last, area, rise FROM reckon.signal_hours
        WHERE signal_id = of_signal AND hour >= "from" AND hour < "to" AND count > 0 AND NOT raw @> hour
        UNION ALL
        SELECT first_time, 0, last_time, count, min, max, sum, first, last, area, rise FROM unnest(afresh) WHERE count > 0
        UNION ALL
        SELECT f.time, f.seq, f.time, 1, f.value, f.value, reckon.scaled(f.value), f.value, f.value, 0, 0
        FROM unnest((raw - mixed) * tstzmultirange(tstzrange("from", "to"))) r, LATERAL (
            SELECT time, seq, value FROM reckon.facts
            WHERE signal_id = of_signal AND time >= lower(r) AND time < upper(r) AND time >= lower(raw) AND time < upper(raw)
                AND value IS NOT NULL AND quality IS DISTINCT FROM 'bad'
            OFFSET 0) f
    ), linked AS (
        SELECT *, lag(last) OVER run AS previous, lag(last_time) OVER run AS previous_time, lead(first_time) OVER run IS NULL AS closes
        FROM (SELECT *, width_bucket(first_time, edges) AS n FROM pieces) placed
        WINDOW run AS (PARTITION BY n ORDER BY first_time, seq, first ROWS UNBOUNDED PRECEDING)
    ), summed AS (
        SELECT n, sum(count) AS count, min(min) AS min, max(max) AS max, sum(sum) AS sum,
            min(first) FILTER (WHERE previous IS NULL) AS first, min(last) FILTER (WHERE closes) AS last,
            min(first_time) AS first_time, max(last_time) AS last_time, bool_and(area IS NOT NULL) AS known,
            sum(area + coalesce(reckon.area(previous, previous_time, first_time), 0)) AS area,
            sum(rise + coalesce(reckon.rise(previous, first), 0)) AS rise
        FROM linked GROUP BY n
    ), spans AS (
        -- A span is a step that has readings, with the empty ones that follow it.
        SELECT s.*, e.n AS place, e.starts, e.ends, count(s.n) OVER (ORDER BY e.n) AS span
        FROM unnest(edges[:steps], edges[2:]) WITH ORDINALITY e (starts, ends, n) LEFT JOIN summed s ON s.n = e.n
    ), left_at AS (
        SELECT *, coalesce(first_value(last) OVER (PARTITION BY span ORDER BY place), carried.value) AS left_value FROM spans
    ), entered AS (
        SELECT *, lag(left_value, 1, carried.value) OVER (ORDER BY place) AS held FROM left_at
    )
    SELECT starts, coalesce(count, 0), min, max, least(greatest(reckon.unscaled(sum / count), min), max), first, last,
        CASE WHEN count IS NULL THEN held WHEN known THEN least(greatest(
            reckon.unscaled((coalesce(reckon.area(held, starts, first_time), 0) + area + reckon.area(last, last_time, ends))
                / date_part('epoch', ends - CASE WHEN held IS NULL THEN first_time ELSE starts END)),
            least(min, held)), greatest(max, held)) END,
        CASE WHEN count IS NULL AND held IS NOT NULL THEN 0 WHEN known THEN reckon.unscaled(rise + coalesce(reckon.rise(held, first), 0)) END
    FROM entered ORDER BY place;
END $$;
REVOKE ALL ON FUNCTION reckon.resample FROM PUBLIC;

-- The last reading at or before a time of some signals, or with null of all.
-- Most signals have a reading in the last day. For the others the rollups say what it was, unless they lag. A rollup
-- keeps its first and last reading, so between those two a signal whose facts are dropped has no row.
CREATE FUNCTION reckon.last_readings(of_stream text, of_signals bigint[], at timestamptz) RETURNS SETOF reckon.readings
LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    since timestamptz := reckon.hour_of(least(at, now())) - interval '24 hours';
    unrolled record := reckon.unrolled(of_stream);
    lagging boolean := unrolled.next_seq = 0 OR unrolled.times && tstzrange(NULL, since) OR EXISTS (
        SELECT FROM reckon.stale_hours WHERE stream_id = (SELECT id FROM reckon.streams WHERE name = of_stream) AND hour < since);
    any_dropped boolean := EXISTS (SELECT FROM reckon.fact_drops d WHERE d.stream = of_stream);
BEGIN
    RETURN QUERY
    WITH live AS MATERIALIZED (
        SELECT s.id, s.stream, s.device, s.name, s.unit, coalesce(
            (SELECT max(ARRAY[f]) FROM (
                SELECT (time, seq, value, value_text, quality, time_source)::reckon.reading AS f FROM reckon.facts
                WHERE signal_id = s.id AND time >= since AND time <= at ORDER BY time DESC FETCH FIRST 1 ROW WITH TIES) newest),
            CASE WHEN lagging THEN (SELECT max(ARRAY[f]) FROM (
                SELECT (time, seq, value, value_text, quality, time_source)::reckon.reading AS f FROM reckon.facts
                WHERE signal_id = s.id AND time < since ORDER BY time DESC FETCH FIRST 1 ROW WITH TIES) newest)
            ELSE (SELECT ARRAY[latest] FROM reckon.signal_hours WHERE signal_id = s.id AND hour < since ORDER BY hour DESC LIMIT 1) END
        ) AS found
        FROM reckon.signals s WHERE s.stream = of_stream AND (of_signals IS NULL OR s.id = ANY (of_signals)) AND at IS NOT NULL
    )
    SELECT (r).time, l.stream, l.device, l.name, (r).value, (r).value_text, (r).quality,
        reckon.time_source_name((r).time_source), (r).seq, l.unit
    FROM live l
    LEFT JOIN LATERAL (
        SELECT earliest, latest FROM reckon.dropped_hours
        WHERE any_dropped AND signal_id = l.id AND hour <= at AND hour >= reckon.hour_of(coalesce((l.found[1]).time, '-infinity'))
            AND (earliest).time <= at
        ORDER BY hour DESC LIMIT 1) gone ON true,
    LATERAL (SELECT CASE
        WHEN (gone.latest).time <= at THEN greatest(l.found[1], gone.latest)
        WHEN at IN ((gone.earliest).time, (l.found[1]).time) THEN greatest(l.found[1], gone.earliest)
        WHEN (gone.latest).time IS NULL THEN l.found[1] END AS r OFFSET 0) chosen
    WHERE (r).time IS NOT NULL
    ORDER BY l.device, l.name;
END $$;

CREATE FUNCTION reckon.value_at(stream text, at timestamptz) RETURNS SETOF reckon.readings
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT * FROM reckon.last_readings(stream, NULL, at)
$$;
REVOKE ALL ON FUNCTION reckon.value_at FROM PUBLIC;

CREATE FUNCTION reckon.state_durations(stream text, device text, signal text, "from" timestamptz, "to" timestamptz)
RETURNS TABLE (state text, duration interval, entries bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET jit = off SET plan_cache_mode = force_custom_plan SET extra_float_digits = 1 AS $$
DECLARE
    of_signal bigint := (
        SELECT id FROM reckon.signals s
        WHERE (s.stream, s.device, s.name) = (state_durations.stream, state_durations.device, state_durations.signal));
    carried reckon.reading;
BEGIN
    PERFORM reckon.check_range("from", "to");
    PERFORM reckon.require_facts(of_signal, "from", "to", 'its states are not known there; start at that time or later');
    carried := reckon.usable_before(state_durations.stream, of_signal, "from", false);
    RETURN QUERY
    SELECT name, sum(held), count(*) FILTER (WHERE enters)
    FROM (
        SELECT name, lead(time, 1, "to") OVER run - time AS held, seq >= 0 AND name IS DISTINCT FROM lag(name) OVER run AS enters
        FROM (
            SELECT time, seq, value, coalesce(value_text, value::text, '') AS name FROM reckon.facts
            WHERE signal_id = of_signal AND time >= "from" AND time < "to" AND quality IS DISTINCT FROM 'bad'
            UNION ALL
            SELECT "from", -1, NULL, coalesce(carried.value_text, carried.value::text, '') WHERE carried.time IS NOT NULL
        ) points
        WINDOW run AS (ORDER BY time, seq, value)
    ) linked
    GROUP BY name HAVING sum(held) > '0' OR bool_or(enters) ORDER BY 2 DESC, 1;
END $$;
REVOKE ALL ON FUNCTION reckon.state_durations FROM PUBLIC;

-- +goose StatementEnd
