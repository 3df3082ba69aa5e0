-- +goose Up
-- +goose StatementBegin

-- Coverage: what is expected of each signal, and where its readings fall short of that. Nothing here is stored but
-- the topics that signals come from, so new rules apply to the past at once. Lengths of time are in seconds, since an
-- interval's days would follow daylight saving time.

-- For each route that has read a signal, one of its topics. The current rules are matched against that.
CREATE TABLE reckon.signal_sources (
    signal_id bigint NOT NULL,
    -- A hash of the route's topic, when and preset.
    route bigint NOT NULL,
    noted_at timestamptz NOT NULL DEFAULT now(),
    topic text NOT NULL,
    -- A topic cannot tell these two. They are null where the route is not known.
    route_when text,
    route_preset text,
    PRIMARY KEY (signal_id, route)
);

INSERT INTO reckon.signal_sources (signal_id, route, topic)
SELECT s.id, 0, m.topic FROM reckon.signals s,
    LATERAL (SELECT seq FROM reckon.facts WHERE signal_id = s.id ORDER BY time DESC LIMIT 1) f,
    LATERAL (SELECT id FROM reckon.segments WHERE stream = s.stream AND first_seq <= f.seq ORDER BY first_seq DESC, id DESC LIMIT 1) g,
    LATERAL (SELECT topic FROM reckon.archive WHERE segment_id = g.id AND seq = f.seq LIMIT 1) m;

-- What the check coverage has found. A device that has never spoken has signal_id 0.
CREATE TABLE reckon.shortfalls (
    stream text COLLATE "C" NOT NULL,
    device text COLLATE "C" NOT NULL,
    signal_id bigint NOT NULL,
    kind text NOT NULL,
    expected bigint NOT NULL,
    present bigint NOT NULL,
    since timestamptz NOT NULL,
    PRIMARY KEY (stream, device, signal_id)
);

-- In a large fleet, the device after which that check goes on.
CREATE TABLE reckon.coverage_cursors (
    stream text COLLATE "C" PRIMARY KEY,
    device text COLLATE "C" NOT NULL
) WITH (fillfactor = 20);

-- Reads a length of time as the rules store it. Off is null.
CREATE FUNCTION reckon.seconds_of(length text) RETURNS double precision LANGUAGE sql IMMUTABLE STRICT
RETURN (SELECT nullif(sum(term[1]::numeric * CASE term[2] WHEN 'd' THEN 86400 WHEN 'h' THEN 3600 WHEN 'm' THEN 60
    WHEN 's' THEN 1 WHEN 'ms' THEN 1e-3 WHEN 'us' THEN 1e-6 ELSE 1e-9 END), 0)
    FROM regexp_matches(length, '([0-9]+)([a-z]+)', 'g') term);

CREATE FUNCTION reckon.seconds_in(times tstzmultirange) RETURNS double precision LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(sum(date_part('epoch', upper(part) - lower(part))), 0) FROM unnest(times) part);

CREATE FUNCTION reckon.literal_regex(literal text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
RETURN regexp_replace(literal, '[][\\^$.|?*+(){}]', '\\\&', 'g');

-- Matches the names that a text can stand for, if each wildcard in it is any text.
CREATE FUNCTION reckon.name_regex(pattern text, wildcard text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
RETURN (SELECT '^' || string_agg(reckon.literal_regex(part), '.*' ORDER BY place) || '$'
    FROM regexp_split_to_table(pattern, wildcard) WITH ORDINALITY p (part, place));

-- Matches the topics of a route's pattern, once a slash is put before them.
CREATE FUNCTION reckon.topic_regex(pattern text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
RETURN (SELECT '^' || string_agg(CASE WHEN level = '#' THEN '(?:/.*)?' WHEN level LIKE '{%...}' THEN '/.*'
        WHEN level = '+' OR level LIKE '{%}' THEN '/[^/]*' ELSE '/' || reckon.literal_regex(level) END, '' ORDER BY place) || '$'
    FROM string_to_table(pattern, '/') WITH ORDINALITY l (level, place));

-- PostgreSQL cannot look into JSON that holds a NUL anywhere.
CREATE FUNCTION reckon.current_rules(of_stream text) RETURNS json LANGUAGE sql STABLE
RETURN (SELECT replace(body::text, '\u0000', '\ufffd')::json FROM reckon.rules WHERE stream = of_stream ORDER BY version DESC LIMIT 1);

CREATE FUNCTION reckon.expected_devices(of_stream text) RETURNS SETOF text LANGUAGE sql STABLE ROWS 10 AS $$
    SELECT DISTINCT reckon.meant_device(of_stream, expected)
    FROM json_array_elements_text(reckon.current_rules(of_stream) -> 'expect_devices') expected
$$;

-- A stream's current routes. topics is null where a preset has its own. devices matches the names that the route
-- can give, once a slash is put before them, and is null if it can give any.
CREATE FUNCTION reckon.current_routes(of_stream text)
RETURNS TABLE (place bigint, during tstzrange, topic_start text, topics text, devices text, route_when text, route_preset text,
    ignored boolean, every double precision, signals json)
LANGUAGE sql STABLE ROWS 10 AS $$
    SELECT place, tstzrange((route ->> 'valid_from')::timestamptz, (route ->> 'valid_until')::timestamptz),
        rtrim(substring(route ->> 'topic' FROM '^[^{+#]*'), '/'), reckon.topic_regex(route ->> 'topic'),
        CASE WHEN route ->> 'device' IS NOT NULL THEN reckon.name_regex('/' || (route ->> 'device'), '\{[^}]*\}')
            WHEN route ->> 'preset' IS NULL AND coalesce(route ->> 'format', '') NOT IN ('senml', 'influx')
            THEN reckon.topic_regex(route ->> 'topic') END,
        coalesce(route ->> 'when', ''), coalesce(route ->> 'preset', ''), route ->> 'ignore' IS NOT NULL,
        reckon.seconds_of(route ->> 'every'), route -> 'signals'
    FROM json_array_elements(reckon.current_rules(of_stream) -> 'routes') WITH ORDINALITY r (route, place)
$$;

-- What the current rules expect of some signals, or with null of all the stream's. A signal has a row for each period
-- in which another route is valid, up to the retirement of its device.
CREATE FUNCTION reckon.expectations(of_stream text, of_signals bigint[])
RETURNS TABLE (signal_id bigint, device text, signal text, unit text, topic text, during tstzrange,
    every double precision, band_min double precision, band_max double precision)
LANGUAGE sql STABLE SET jit = off AS $$
    WITH routes AS MATERIALIZED (
        SELECT * FROM reckon.current_routes(of_stream)
    ), entries AS MATERIALIZED (
        SELECT r.place, e.name, ARRAY[coalesce((e.keys ->> 'order')::bigint, 0), e.place] AS turn,
            CASE WHEN strpos(e.name, '*') > 0 THEN reckon.name_regex(e.name, '\*') END AS names,
            CASE WHEN e.keys -> 'every' IS NULL THEN r.every ELSE reckon.seconds_of(e.keys ->> 'every') END AS every,
            (e.keys #>> '{band,min}')::float8 AS band_min, (e.keys #>> '{band,max}')::float8 AS band_max
        FROM routes r, json_each(r.signals) WITH ORDINALITY e (name, keys, place)
    ), patterns AS MATERIALIZED (
        SELECT * FROM entries WHERE names IS NOT NULL
    ), sources AS MATERIALIZED (
        SELECT s.id, s.device, s.name, s.unit, n.sent_device, n.sent_signal, o.route, o.noted_at, o.topic, o.route_when, o.route_preset,
            (SELECT retired_at FROM reckon.device_lives d WHERE d.stream = of_stream AND d.device = s.device) AS retired_at
        FROM (
            SELECT * FROM reckon.signals WHERE of_signals IS NULL AND stream = of_stream
            UNION ALL
            SELECT * FROM reckon.signals WHERE id = ANY (of_signals)
        ) s CROSS JOIN reckon.sent_as(of_stream, s.device, s.name) n LEFT JOIN reckon.signal_sources o ON o.signal_id = s.id
    ), candidates AS (
        -- A signal whose topic is not known goes by the name of its device.
        SELECT s.*, r.during, r.place, r.route_when <> s.route_when IS TRUE AS other_when,
            s.route_when IS NULL AND '/' || s.sent_device ~ r.devices IS NOT TRUE AS other_name,
            CASE WHEN e.place IS NOT NULL THEN e.every WHEN p.place IS NOT NULL THEN p.every ELSE r.every END AS every,
            coalesce(e.band_min, p.band_min) AS band_min, coalesce(e.band_max, p.band_max) AS band_max
        FROM sources s
        JOIN routes r ON CASE
            WHEN s.topic IS NULL THEN NOT r.ignored AND '/' || s.sent_device ~ r.devices IS NOT FALSE
            WHEN r.topics IS NULL THEN r.route_preset = s.route_preset IS NOT FALSE
            WHEN starts_with(s.topic, r.topic_start) THEN '/' || s.topic ~ r.topics END
        LEFT JOIN entries e ON e.place = r.place AND e.name = s.sent_signal COLLATE "default"
        LEFT JOIN LATERAL (
            SELECT * FROM patterns WHERE e.place IS NULL AND place = r.place AND s.sent_signal ~ names ORDER BY turn LIMIT 1) p ON true
        UNION ALL
        -- Nothing is expected of the time that no route takes.
        SELECT s.*, '(,)', NULL, true, true, NULL, NULL, NULL FROM sources s
    ), periods AS (
        SELECT *, multirange(during * tstzrange(NULL, retired_at)) - coalesce(range_agg(during) OVER earlier, '{}') AS own
        FROM candidates
        WINDOW earlier AS (
            PARTITION BY id, route, sent_device, sent_signal ORDER BY other_when, other_name, place ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW)
    ), weighed AS (
        SELECT *, bool_or(every IS NOT NULL) OVER source AS has_every, bool_or(coalesce(band_min, band_max) IS NOT NULL) OVER source AS has_band
        FROM periods WHERE own <> '{}' WINDOW source AS (PARTITION BY id, route, sent_device, sent_signal)
    )
    -- Of several sources, such as a live topic and an import, the latest that expects something counts.
    SELECT id, device, name, unit, topic, unnest(own), every, band_min, band_max FROM (
        SELECT *, rank() OVER (PARTITION BY id ORDER BY has_every DESC, has_band DESC, noted_at DESC, route,
            sent_signal = name, sent_device, sent_signal) FROM weighed
    ) ranked WHERE rank = 1
$$;

-- The numbers that one field of a cron expression matches. The config has checked it.
CREATE FUNCTION reckon.cron_values(field text, low integer, high integer, names text DEFAULT '') RETURNS integer[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY(
    SELECT generate_series(coalesce(ends[1], low), coalesce(ends[2], CASE WHEN step = '' THEN ends[1] END, high),
        coalesce(nullif(step, '')::integer, 1))
    FROM string_to_table(lower(field), ',') part, split_part(part, '/', 2) step, LATERAL (SELECT ARRAY(
        SELECT CASE WHEN word ~ '^[a-z]' THEN low + strpos(names, word) / 4 ELSE nullif(word, '*')::integer END
        FROM string_to_table(split_part(part, '/', 1), '-') word) AS ends) e);

-- The parts of a bounded range in which the stored freshness.during expects data.
CREATE FUNCTION reckon.shifts(of_stream text, span tstzrange) RETURNS tstzmultirange
LANGUAGE plpgsql STABLE SET timezone = 'UTC' SET jit = off AS $$
DECLARE
    settings jsonb := (SELECT body FROM reckon.settings ORDER BY version DESC LIMIT 1);
    fields text[] := regexp_split_to_array(btrim(settings #>> ARRAY['streams', of_stream, 'freshness', 'during'], E' \t\n'), '\s+');
    minutes integer[]; hours integer[]; days integer[]; months integer[]; weekdays integer[];
    step interval;
BEGIN
    IF cardinality(fields) IS DISTINCT FROM 5 THEN
        RETURN multirange(span);
    END IF;
    minutes := reckon.cron_values(fields[1], 0, 59);
    hours := reckon.cron_values(fields[2], 0, 23);
    days := reckon.cron_values(fields[3], 1, 31);
    months := reckon.cron_values(fields[4], 1, 12, 'jan feb mar apr may jun jul aug sep oct nov dec');
    weekdays := reckon.cron_values(fields[5], 0, 6, 'sun mon tue wed thu fri sat');
    -- Every zone's hours begin on a quarter of a UTC hour.
    step := CASE WHEN fields[1] = '*' THEN '15 minutes' ELSE '1 minute' END;
    -- AT TIME ZONE would take a zone such as CET for an abbreviation, which has no summer time.
    BEGIN
        PERFORM set_config('timezone', settings ->> 'timezone', true);
    EXCEPTION WHEN invalid_parameter_value THEN
        RAISE 'PostgreSQL does not know the time zone %; set timezone to a name from pg_timezone_names, such as Europe/Berlin, and run `reckon apply`',
            settings -> 'timezone' USING ERRCODE = 'invalid_parameter_value';
    END;
    RETURN multirange(span) * (
        SELECT coalesce(range_agg(tstzrange(t, t + step)), '{}')
        FROM generate_series(date_bin(step, greatest(lower(span), 'epoch'), 'epoch'), upper(span), step) t
        WHERE date_part('hour', t)::integer = ANY (hours) AND date_part('dow', t)::integer = ANY (weekdays)
            AND date_part('minute', t)::integer = ANY (minutes) AND date_part('day', t)::integer = ANY (days)
            AND date_part('month', t)::integer = ANY (months));
END $$;

CREATE FUNCTION reckon.silenced_times(of_stream text, of_device text, span tstzrange) RETURNS tstzmultirange LANGUAGE sql STABLE
RETURN (SELECT coalesce(range_agg(tstzrange(starts_at, ends_at)), '{}') FROM reckon.silences
    WHERE stream = of_stream AND coalesce(device, of_device) = of_device AND ends_at > lower(span) AND starts_at < upper(span));

-- Whether a reading must be missing from these times, which have none. Shifts or silences may have cut them into
-- parts, each of which may begin and end as a range does.
CREATE FUNCTION reckon.is_hole(times tstzmultirange, every double precision) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(max(seconds) > 1.5 * every OR sum(seconds) > 3 * every, false)
    FROM unnest(times) part, date_part('epoch', upper(part) - lower(part)) seconds);

-- How many readings belong in these times. An end that is a reading's own time is listed in readings. Beside any
-- other end, a tenth of the period allows for jitter.
CREATE FUNCTION reckon.readings_due(times tstzmultirange, readings timestamptz[], every double precision) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN (SELECT round(coalesce(sum(greatest(0, CASE
        WHEN lower(part) = ANY (readings) AND upper(part) = ANY (readings) THEN round(periods) - 1
        WHEN lower(part) = ANY (readings) THEN ceil(periods - 0.1) - 1
        WHEN upper(part) = ANY (readings) THEN floor(periods + 0.1)
        ELSE periods END)), 0))::bigint
    FROM unnest(times) part, LATERAL (SELECT date_part('epoch', upper(part) - lower(part)) / every AS periods) p);

-- It is null if a replay has left the signal with no facts. The rollups still know of facts that were deleted by hand.
CREATE FUNCTION reckon.first_reading(of_signal bigint) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN least((SELECT time FROM reckon.facts WHERE signal_id = of_signal ORDER BY time LIMIT 1), (
        SELECT (earliest).time FROM reckon.signal_hours h WHERE signal_id = of_signal
            AND (dropped OR NOT EXISTS (SELECT FROM reckon.stale_hours s WHERE s.signal_id = of_signal AND s.hour = h.hour))
        ORDER BY hour LIMIT 1));
END $$;

-- The period of a signal whose pauses are mostly alike. It is null for one that reports on change, or has too few readings.
CREATE FUNCTION reckon.infer_every(of_signal bigint, from_time timestamptz, to_time timestamptz) RETURNS double precision
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        WITH pauses AS (
            SELECT * FROM (
                SELECT date_part('epoch', time - lag(time) OVER (ORDER BY time)) AS seconds
                FROM (SELECT time FROM reckon.facts WHERE signal_id = of_signal AND time >= from_time AND time < to_time ORDER BY time LIMIT 200) f
            ) p WHERE seconds > 0
        ), usual AS (
            SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY seconds) AS median, count(*) AS pauses FROM pauses
        )
        SELECT round(avg(seconds)::numeric, CASE WHEN median >= 30 THEN 0 ELSE 2 - floor(log(median))::integer END)
        FROM usual, pauses WHERE abs(seconds - median) <= median / 4
        GROUP BY median, usual.pauses HAVING count(*) >= greatest(5, 0.7 * usual.pauses));
END $$;

-- Counts, up to most, the dead letters that may stand for a hole's readings. They have no time of measurement, so
-- those count that arrived in the hole, or that lie in the log between the readings around it, as in an import.
-- So do those of these two readings' own messages, if such a message is a list of readings and has enough of them.
CREATE FUNCTION reckon.letters_in(of_stream text, of_devices text[], of_signal bigint, hole tstzrange, most bigint) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
DECLARE
    dropped_until timestamptz := (SELECT max(before) FROM reckon.fact_drops WHERE stream = of_stream);
    -- Of dropped facts, a rollup keeps the first and the last of its hour.
    earlier bigint[] := ARRAY(SELECT seq FROM (
        (SELECT time, seq FROM reckon.facts WHERE signal_id = of_signal AND time <= lower(hole)
            AND quality IS DISTINCT FROM 'bad' ORDER BY time DESC LIMIT 2)
        UNION
        SELECT time, seq FROM (SELECT earliest, latest FROM reckon.dropped_hours WHERE signal_id = of_signal AND hour < dropped_until
            AND hour <= lower(hole) AND first_usable <= lower(hole) ORDER BY hour DESC LIMIT 1) h, unnest(ARRAY[earliest, latest])
        WHERE time <= lower(hole)) r ORDER BY time DESC LIMIT 2);
    later bigint[] := ARRAY(SELECT seq FROM (
        (SELECT time, seq FROM reckon.facts WHERE signal_id = of_signal AND time >= upper(hole)
            AND quality IS DISTINCT FROM 'bad' ORDER BY time LIMIT 2)
        UNION
        SELECT time, seq FROM (SELECT earliest, latest FROM reckon.dropped_hours WHERE signal_id = of_signal AND hour < dropped_until
            AND hour >= reckon.hour_of(upper(hole)) AND last_usable >= upper(hole) ORDER BY hour LIMIT 1) h, unnest(ARRAY[earliest, latest])
        WHERE time >= upper(hole)) r ORDER BY time LIMIT 2);
    before bigint := earlier[1];
    after bigint := later[1];
    lists bigint[] := ARRAY[CASE WHEN before IN (earlier[2], after) THEN before END, CASE WHEN after = later[2] THEN after END];
    arrivals record;
BEGIN
    IF (SELECT count(*) FROM reckon.dead_letters WHERE stream = of_stream AND seq = ANY (lists) AND device = ANY (of_devices)) >= most THEN
        RETURN most;
    END IF;
    SELECT min(first_seq) AS first_seq, max(next_seq) AS next_seq INTO arrivals FROM reckon.minutes
    WHERE stream = of_stream AND minute >= reckon.minute_of(lower(hole)) AND minute < upper(hole);
    RETURN (SELECT count(*) FROM (
        (SELECT seq FROM reckon.dead_letters
        WHERE stream = of_stream AND seq >= arrivals.first_seq AND seq < arrivals.next_seq AND device = ANY (of_devices)
            AND arrived_at <@ hole AND seq IS DISTINCT FROM before AND seq IS DISTINCT FROM after LIMIT most)
        UNION
        (SELECT seq FROM reckon.dead_letters
        WHERE stream = of_stream AND seq > coalesce(before, -1) AND seq < coalesce(after, 9e18::bigint)
            AND device = ANY (of_devices) AND arrived_at >= lower(hole) LIMIT most)
    ) letters);
END $$;

-- A hole's cause is the one that accounts for most of its readings. A silent gap only says again that nothing came.
-- A short outage of the whole stream does not explain why one device was quiet for much longer.
CREATE FUNCTION reckon.cause_of(of_stream text, of_device text, of_topic text, of_signal bigint, hole tstzrange, missing bigint,
    has_letters boolean) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    letters bigint := 0;
BEGIN
    IF has_letters THEN
        letters := reckon.letters_in(of_stream, ARRAY[of_device, of_topic], of_signal, hole, missing);
    END IF;
    RETURN coalesce((
        SELECT cause FROM (
            SELECT 'bad_quality' AS cause, least(count(*), missing)::float8 AS readings, 1 AS place FROM reckon.facts
            WHERE signal_id = of_signal AND time >= lower(hole) AND time < upper(hole) AND quality = 'bad'
            UNION ALL
            SELECT 'bad_quality', least(coalesce(sum(facts - usable), 0), missing), 1 FROM reckon.dropped_hours
            WHERE signal_id = of_signal AND hour >= reckon.hour_of(lower(hole)) AND hour < upper(hole)
            UNION ALL
            SELECT 'dead_letters', least(letters, missing), 2
            UNION ALL
            SELECT kind, CASE WHEN kind = 'silent' THEN 0.1 ELSE greatest(0.5, missing * share) END, 3 FROM (
                SELECT kind, bool_and(device IS NULL) AND kind <> 'broker_dropped' AS outage,
                    reckon.seconds_in(range_agg(tstzrange(started_at, greatest(started_at, coalesce(ended_at, now())))) * multirange(hole))
                        / date_part('epoch', upper(hole) - lower(hole)) AS share
                FROM reckon.gap_log
                WHERE stream = of_stream AND coalesce(ended_at, 'infinity') > lower(hole) AND started_at < upper(hole)
                    AND (device IS NULL OR device = of_device)
                GROUP BY kind
            ) gaps WHERE NOT outage OR missing * share + 1 >= missing / 20.0
        ) causes WHERE readings > 0 ORDER BY readings DESC, place, cause LIMIT 1), 'nothing_arrived');
END $$;

CREATE FUNCTION reckon.hour_from(instant timestamptz) RETURNS timestamptz LANGUAGE sql STABLE
RETURN reckon.hour_of(instant + interval '59 minutes 59.999999 seconds');

-- The hours in which a signal's facts are read: those that touch exact, those that the span cuts, and those whose
-- rollups lag. Rollups stand for the rest, so that a console can show years at once.
CREATE FUNCTION reckon.raw_hours(of_stream text, of_signal bigint, span tstzrange, exact tstzrange) RETURNS tstzmultirange
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF exact @> span THEN
        RETURN '{(,)}';
    END IF;
    RETURN reckon.lagging_hours(of_stream, of_signal, lower(span), upper(span)) + tstzmultirange(
        tstzrange(reckon.hour_of(lower(span)), reckon.hour_from(lower(span))),
        tstzrange(reckon.hour_of(upper(span)), reckon.hour_from(upper(span))),
        CASE WHEN exact && span THEN tstzrange(reckon.hour_of(lower(exact)), reckon.hour_from(upper(exact))) ELSE 'empty' END);
END $$;

-- The rollups that stand for facts: for those that were dropped, and for all outside of the raw hours.
CREATE FUNCTION reckon.standing_hours(raw tstzmultirange) RETURNS SETOF reckon.signal_hours LANGUAGE sql STABLE AS $$
    SELECT * FROM reckon.signal_hours WHERE live_seq IS NULL OR NOT raw @> hour
    UNION ALL
    SELECT * FROM reckon.dropped_parts WHERE raw @> hour
$$;

-- The usable facts with a value in the raw hours of a range. The bounds on time keep it out of other chunks.
CREATE FUNCTION reckon.raw_values(of_signal bigint, from_time timestamptz, to_time timestamptz, raw tstzmultirange)
RETURNS TABLE ("time" timestamptz, value double precision, seq bigint, time_source smallint) LANGUAGE sql STABLE AS $$
    SELECT f.* FROM unnest(raw * multirange(tstzrange(from_time, to_time))) part, LATERAL (
        SELECT time, value, seq, time_source FROM reckon.facts
        WHERE signal_id = of_signal AND time >= lower(part) AND time < upper(part) AND time >= from_time AND time < to_time
            AND value IS NOT NULL AND quality IS DISTINCT FROM 'bad'
        OFFSET 0) f
$$;

-- The excursions of a signal. An hour that a rollup stands for counts as one reading, with the value furthest out.
CREATE FUNCTION reckon.excursions_of(of_signal bigint, from_time timestamptz, to_time timestamptz, raw tstzmultirange,
    low double precision, high double precision)
RETURNS json LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        WITH points AS (
            SELECT DISTINCT ON (time) time, value, by_hour, outside, CASE WHEN outside THEN
                greatest(reckon.scaled(low) - reckon.scaled(value), reckon.scaled(value) - reckon.scaled(high)) END AS beyond
            FROM (
                SELECT time, value, false AS by_hour FROM reckon.raw_values(of_signal, from_time, to_time, raw)
                UNION ALL
                SELECT greatest(first_time, from_time), unnest(CASE WHEN min < low OR max > high THEN ARRAY[min, max] ELSE ARRAY[min] END), true
                FROM reckon.standing_hours(raw)
                WHERE signal_id = of_signal AND hour >= reckon.hour_of(from_time) AND hour < to_time
                    AND last_time >= from_time AND first_time < to_time
            ) readings, LATERAL (SELECT (value < low OR value > high) IS TRUE AS outside) o ORDER BY time, outside DESC, beyond DESC
        ), runs AS (
            SELECT *, count(*) FILTER (WHERE NOT outside) OVER in_time AS run, lead(time) OVER in_time AS next
            FROM points WINDOW in_time AS (ORDER BY time ROWS UNBOUNDED PRECEDING)
        )
        SELECT coalesce(json_agg(e ORDER BY e."from"), '[]') FROM (
            SELECT min(time) AS "from", max(coalesce(next, to_time)) AS "to", (max(ARRAY[beyond, value]))[2] AS peak,
                bool_or(next IS NULL) AS open, bool_or(by_hour) AS by_hour
            FROM runs WHERE outside GROUP BY run
        ) e);
END $$;

-- The least and greatest value of those signals that have no bad reading in a range. of_signals is null for all the
-- stream's. Live facts lie in order of time, so one pass for many signals visits far fewer pages than one for each.
CREATE FUNCTION reckon.sound_signals(of_stream text, of_signals bigint[], from_time timestamptz, to_time timestamptz)
RETURNS TABLE (signal_id bigint, min double precision, max double precision) LANGUAGE plpgsql STABLE
SET enable_bitmapscan = on SET enable_indexscan = off SET enable_seqscan = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    ids bigint[] := coalesce(of_signals, ARRAY(SELECT id FROM reckon.signals WHERE stream = of_stream));
BEGIN
    RETURN QUERY SELECT f.signal_id, min(f.value), max(f.value) FROM reckon.facts f
    WHERE f.signal_id = ANY (ids) AND f.time >= from_time AND f.time < to_time
    GROUP BY 1 HAVING bool_or(f.quality = 'bad') IS NOT TRUE;
END $$;

-- Coverage is judged up to now, or to the arrival of a message that still waits for its batch and may hold the next
-- reading. A wait of over a minute excuses no more, so a stream that stands still has holes.
CREATE FUNCTION reckon.judged_until(of_stream text) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(now() - interval '1 minute', least(now(),
        (SELECT arrived_at FROM reckon.oldest_landed(of_stream)),
        (SELECT archived_at FROM reckon.extents WHERE stream = of_stream ORDER BY first_seq LIMIT 1),
        (SELECT min(first_arrival) FROM reckon.batches WHERE stream = of_stream AND state = 'cut')));
END $$;

CREATE TYPE reckon.covered AS (
    signal_id bigint, device text, signal text, unit text, from_time timestamptz, to_time timestamptz,
    declared boolean, every double precision, band_min double precision, band_max double precision,
    expected bigint, present bigint, by_hour boolean, holes json, excursions json);

-- The coverage of some signals, or with null of all the stream's: a row for each of their expectations that has
-- anything to say. An open start is the signal's first reading, and the future is left out. Outside of exact, rollups
-- stand for the facts, and a hole has no cause but a silence.
CREATE FUNCTION reckon.coverage(of_stream text, of_signals bigint[], since timestamptz, until timestamptz, exact tstzrange DEFAULT '(,)')
RETURNS SETOF reckon.covered LANGUAGE plpgsql STABLE
SET timezone = 'UTC' SET jit = off SET enable_bitmapscan = off SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    due record; live record; pause record;
    c reckon.covered;
    dropped_until timestamptz := (SELECT max(before) FROM reckon.fact_drops WHERE stream = of_stream);
    with_letters text[] := ARRAY(SELECT DISTINCT device FROM reckon.problems WHERE stream = of_stream);
    span tstzrange; part tstzrange; known tstzrange := 'empty';
    shifts tstzmultirange; silenced tstzmultirange; heard tstzmultirange; raw tstzmultirange;
    lowest double precision; highest double precision;
    longest interval;
    thin_hours boolean;
    holes json[];
BEGIN
    until := least(until, reckon.judged_until(of_stream));
    FOR due IN
        -- With no bad reading and no excursion, only a signal's times matter, and the index alone has those.
        SELECT e.*, s.signal_id IS NOT NULL AND (s.min < e.band_min OR s.max > e.band_max) IS NOT TRUE AS only_times
        FROM reckon.expectations(of_stream, of_signals) e LEFT JOIN (
            SELECT * FROM reckon.sound_signals(of_stream, of_signals, coalesce(since, '-infinity'), until) WHERE exact = '(,)'
        ) s USING (signal_id) ORDER BY e.signal_id, e.during
    LOOP
        c := NULL;
        c.signal_id := due.signal_id; c.device := due.device; c.signal := due.signal; c.unit := due.unit;
        c.declared := due.every IS NOT NULL; c.band_min := due.band_min; c.band_max := due.band_max;
        c.from_time := greatest(nullif(since, '-infinity'), lower(due.during));
        -- Nobody has said that a signal without every should have begun any earlier than it did.
        IF c.from_time IS NULL OR NOT c.declared THEN
            c.from_time := greatest(c.from_time, reckon.first_reading(due.signal_id));
        END IF;
        c.to_time := least(until, upper(due.during));
        CONTINUE WHEN c.from_time < c.to_time IS NOT TRUE;
        span := tstzrange(c.from_time, c.to_time);
        c.every := due.every;
        IF NOT c.declared THEN
            -- Rollups cannot show a period, so dropped time takes that of the facts which follow it.
            c.every := reckon.infer_every(due.signal_id, c.from_time, CASE WHEN c.from_time < dropped_until THEN 'infinity' ELSE c.to_time END);
        END IF;
        longest := make_interval(secs => 1.5 * c.every);

        raw := reckon.raw_hours(of_stream, due.signal_id, span, exact);
        -- An hour that the range cuts counts in proportion.
        SELECT coalesce(round(sum(CASE WHEN hours <@ span THEN usable ELSE
                usable * reckon.seconds_in(multirange(hours * span)) / reckon.seconds_in(multirange(hours)) END)), 0),
            min(min), max(max), coalesce(range_agg(hours), '{}'), count(*) > 0,
            bool_or(date_part('epoch', last_usable - first_usable) > (usable - 0.5) * c.every)
        INTO c.present, lowest, highest, heard, c.by_hour, thin_hours
        FROM reckon.standing_hours(raw), LATERAL (SELECT tstzrange(first_usable, last_usable, '[]') AS hours) h
        WHERE (c.from_time < dropped_until OR NOT raw @> span) AND signal_id = due.signal_id
            AND hour >= reckon.hour_of(c.from_time) AND hour < c.to_time
            AND usable > 0 AND last_usable >= c.from_time AND first_usable < c.to_time;
        FOR part IN SELECT unnest(raw * multirange(span)) LOOP
            SELECT count(*) FILTER (WHERE time IS DISTINCT FROM previous) AS readings, min(time) AS first, max(time) AS last,
                min(value), max(value), range_agg(tstzrange(previous, time, '()')) FILTER (WHERE previous < time - longest) AS pauses
            INTO live FROM (
                SELECT time, NULL::float8 AS value, lag(time) OVER (ORDER BY time ROWS CURRENT ROW) AS previous FROM reckon.facts
                WHERE signal_id = due.signal_id AND time >= lower(part) AND time < upper(part) AND due.only_times
                UNION ALL
                SELECT time, value, lag(time) OVER (ORDER BY time ROWS CURRENT ROW) FROM reckon.facts
                WHERE signal_id = due.signal_id AND time >= lower(part) AND time < upper(part) AND NOT due.only_times
                    AND quality IS DISTINCT FROM 'bad'
            ) f;
            CONTINUE WHEN live.readings = 0;
            c.present := c.present + live.readings; lowest := least(lowest, live.min); highest := greatest(highest, live.max);
            heard := heard + (multirange(tstzrange(live.first, live.last, '[]')) - coalesce(live.pauses, '{}'));
        END LOOP;
        IF c.present = 0 THEN
            CONTINUE WHEN coalesce(due.every, due.band_min, due.band_max) IS NULL OR reckon.first_reading(due.signal_id) IS NULL;
        END IF;

        holes := '{}';
        IF c.every IS NOT NULL THEN
            IF NOT known @> span THEN
                known := range_merge(known, span);
                shifts := reckon.shifts(of_stream, known);
            END IF;
            c.expected := reckon.readings_due(shifts * multirange(span), '{}', c.every);
            silenced := NULL;
            FOR pause IN
                SELECT * FROM (
                    SELECT hole, false AS by_hour, greatest(1, reckon.readings_due(shifts * multirange(hole),
                        ARRAY[CASE WHEN NOT lower_inc(hole) THEN lower(hole) END, nullif(upper(hole), c.to_time)], c.every)) AS missing
                    FROM unnest(multirange(span) - heard) hole WHERE upper(hole) - lower(hole) > longest
                    UNION ALL
                    -- Within the hour of a rollup, only the count shows that readings are missing.
                    SELECT hours * span, true, short - CASE WHEN short > 0 AND raw @> hour THEN (
                        SELECT count(DISTINCT time) FROM reckon.facts WHERE signal_id = due.signal_id
                            AND time > first_usable AND time < last_usable AND quality IS DISTINCT FROM 'bad') ELSE 0 END
                    FROM reckon.standing_hours(raw), tstzrange(first_usable, last_usable, '()') hours, LATERAL (
                        SELECT reckon.readings_due(shifts * multirange(hours), ARRAY[first_usable, last_usable], c.every) + 2 - usable AS short) s
                    WHERE thin_hours AND signal_id = due.signal_id AND hour >= reckon.hour_of(c.from_time) AND hour < c.to_time
                        AND usable > 1 AND hours && span AND date_part('epoch', last_usable - first_usable) > (usable - 0.5) * c.every
                ) pauses WHERE missing > 0 AND reckon.is_hole(shifts * multirange(hole), c.every) ORDER BY hole
            LOOP
                silenced := coalesce(silenced, reckon.silenced_times(of_stream, due.device, span));
                holes := holes || json_build_object('from', lower(pause.hole), 'to', upper(pause.hole), 'missing', pause.missing,
                    'by_hour', pause.by_hour, 'cause', CASE
                    WHEN silenced && pause.hole AND (NOT reckon.is_hole(shifts * multirange(pause.hole) - silenced, c.every)
                        OR pause.by_hour AND pause.missing <= reckon.readings_due(silenced * multirange(pause.hole), '{}', c.every)) THEN 'silence'
                    WHEN exact && pause.hole THEN reckon.cause_of(of_stream, due.device, due.topic, due.signal_id, pause.hole, pause.missing,
                        with_letters && ARRAY[due.device, due.topic]) END);
            END LOOP;
        END IF;
        c.holes := array_to_json(holes);

        c.excursions := '[]';
        IF lowest < due.band_min OR highest > due.band_max THEN
            c.excursions := reckon.excursions_of(due.signal_id, c.from_time, c.to_time, raw, due.band_min, due.band_max);
        END IF;
        RETURN NEXT c;
    END LOOP;
END $$;

-- The coverage of the expected devices that have no usable reading in a range, and no signal with every to show that.
-- of_devices is null for all.
-- An open start is when the stream was configured. The period is that of the first route which could name the device.
CREATE FUNCTION reckon.unheard_devices(of_stream text, of_devices text[], since timestamptz, until timestamptz)
RETURNS SETOF reckon.covered LANGUAGE plpgsql STABLE SET timezone = 'UTC' SET jit = off AS $$
DECLARE
    c reckon.covered;
    signals bigint[];
    span tstzrange;
    shifts tstzmultirange;
BEGIN
    until := least(until, reckon.judged_until(of_stream));
    FOR c.device IN SELECT d FROM reckon.expected_devices(of_stream) d WHERE d = ANY (of_devices) IS NOT FALSE ORDER BY 1 LOOP
        signals := ARRAY(SELECT id FROM reckon.signals WHERE stream = of_stream AND device = c.device);
        since := nullif(since, '-infinity');
        c.from_time := coalesce(since, (SELECT created_at FROM reckon.streams WHERE name = of_stream));
        c.to_time := least(until, (SELECT retired_at FROM reckon.device_lives WHERE stream = of_stream AND device = c.device));
        CONTINUE WHEN c.from_time >= c.to_time;
        span := tstzrange(c.from_time, c.to_time);
        CONTINUE WHEN EXISTS (SELECT FROM reckon.facts WHERE signal_id = ANY (signals)
            AND time >= coalesce(since, '-infinity') AND time < c.to_time AND quality IS DISTINCT FROM 'bad');
        CONTINUE WHEN EXISTS (SELECT FROM reckon.dropped_hours WHERE signal_id = ANY (signals)
            AND last_usable >= coalesce(since, '-infinity') AND first_usable < c.to_time);
        CONTINUE WHEN signals <> '{}' AND EXISTS (SELECT FROM reckon.expectations(of_stream, signals) e
            WHERE e.every IS NOT NULL AND e.during && span
                AND reckon.first_reading(e.signal_id) < CASE WHEN since IS NULL THEN c.to_time ELSE 'infinity' END);
        shifts := reckon.shifts(of_stream, span);
        CONTINUE WHEN shifts = '{}';
        c.every := (SELECT r.every FROM reckon.current_routes(of_stream) r
            CROSS JOIN reckon.sent_as(of_stream, c.device, NULL) n
            WHERE r.every IS NOT NULL AND '/' || n.sent_device ~ r.devices IS NOT FALSE ORDER BY r.place LIMIT 1);
        c.expected := CASE WHEN c.every IS NOT NULL THEN reckon.readings_due(shifts, '{}', c.every) END;
        c.declared := true; c.present := 0; c.by_hour := false; c.excursions := '[]';
        c.holes := json_build_array(json_build_object('from', c.from_time, 'to', c.to_time, 'missing', greatest(c.expected, 1),
            'cause', CASE WHEN shifts <@ reckon.silenced_times(of_stream, c.device, span) THEN 'silence'
                ELSE reckon.cause_of(of_stream, c.device, NULL, signals[1], span, greatest(c.expected, 1), true) END));
        RETURN NEXT c;
    END LOOP;
END $$;

CREATE FUNCTION reckon.holes("from" timestamptz DEFAULT NULL, "to" timestamptz DEFAULT NULL)
RETURNS TABLE (stream text, device text, signal text, "from" timestamptz, "to" timestamptz, missing bigint, cause text,
    declared boolean, by_hour boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT s.name, c.device, c.signal, h."from", h."to", h.missing, h.cause, c.declared, h.by_hour IS TRUE
    FROM reckon.streams s, LATERAL (
        SELECT * FROM reckon.coverage(s.name, NULL, $1, $2) UNION ALL SELECT * FROM reckon.unheard_devices(s.name, NULL, $1, $2)
    ) c, json_to_recordset(c.holes) h ("from" timestamptz, "to" timestamptz, missing bigint, cause text, by_hour boolean)
    ORDER BY 1, c.device COLLATE "C", c.signal COLLATE "C", 4
$$;
REVOKE ALL ON FUNCTION reckon.holes(timestamptz, timestamptz) FROM PUBLIC;

-- +goose StatementEnd
