-- +goose Up
-- +goose StatementBegin

-- The recount. `reckon reconcile` and reconciliation() both call recount_start once and then
-- recount_step until it returns nothing: the command in short statements, the function in one snapshot.

-- The worker computes the same hashes in Go. hash_record alone is linear in its columns, so it
-- would not notice two rows that swapped values.
CREATE FUNCTION reckon.message_hash(seq bigint, stream_ts bigint, arrived_at timestamptz, client_ts bigint, flags integer, topic text, payload bytea)
RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashint4(hash_record(ROW(seq, stream_ts, arrived_at, client_ts, flags, topic, payload)));

CREATE FUNCTION reckon.fact_hash(seq bigint, instant timestamptz, signal_id bigint, value double precision, time_source smallint, value_text text, quality text)
RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashint4(hash_record(ROW(seq, instant, signal_id, value, time_source, value_text, quality)));

CREATE FUNCTION reckon.dead_letter_hash(seq bigint, device text, code text, reason text)
RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN hashint4(hash_record(ROW(seq, device, code, reason)));

-- Every archived message lies in exactly one span: a batch, or an extent that waits for one.
CREATE VIEW reckon.spans AS
SELECT stream, id AS batch_id, segment_id, first_seq, next_seq, first_arrival, last_arrival, state <> 'cut' AS transformed,
    archive_sum, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, fact_times, written_off, lost_rows
FROM reckon.batches
UNION ALL
SELECT stream, NULL, segment_id, first_seq, next_seq, first_arrival, last_arrival, false,
    archive_sum, 0::bigint, 0::bigint, 0::bigint, 0::bigint, 0::bigint, 0::bigint, 0::bigint, 0::bigint, '{}'::tstzmultirange,
    0::bigint, 0::bigint
FROM reckon.extents;

-- The rows that the tables hold for some adjoining spans. `label` is the outcome on record.
-- The planner inlines this, and so sees the bounds as constants. Facts are sought in two ranges of
-- time, so that one device with an old clock does not draw in every chunk between then and now.
CREATE FUNCTION reckon.recount_rows(
    of_stream text, of_stream_id integer, segment bigint, from_seq bigint, to_seq bigint, first_batch bigint, last_batch bigint,
    early_from timestamptz, early_to timestamptz, late_from timestamptz, late_to timestamptz)
RETURNS TABLE (source text, seq bigint, arrived_at timestamptz, archive_hash integer, fact_hash integer, letter_hash integer, label text)
LANGUAGE sql STABLE AS $$
    SELECT 'archive' AS source, seq, arrived_at,
        reckon.message_hash(seq, stream_ts, arrived_at, client_ts, retain::int + 2 * repeat::int + 4 * retained_repeat::int, topic, payload) AS archive_hash,
        NULL::integer AS fact_hash, NULL::integer AS letter_hash, NULL::text AS label
    FROM reckon.archive WHERE segment_id = segment AND seq >= from_seq AND seq < to_seq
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
    SELECT 'dead_letters', seq, NULL, NULL, NULL, reckon.dead_letter_hash(seq, device, code, reason), NULL
    FROM reckon.dead_letters WHERE stream = of_stream AND seq >= from_seq AND seq < to_seq
    UNION ALL
    SELECT 'outcome_runs', generate_series(first_seq, next_seq - 1), NULL, NULL, NULL, NULL, outcome
    FROM reckon.outcome_runs WHERE stream = of_stream AND first_seq >= from_seq AND first_seq < to_seq
$$;

-- The same, summed for each message.
CREATE FUNCTION reckon.recount_messages(
    of_stream text, of_stream_id integer, segment bigint, from_seq bigint, to_seq bigint, first_batch bigint, last_batch bigint,
    early_from timestamptz, early_to timestamptz, late_from timestamptz, late_to timestamptz)
RETURNS TABLE (seq bigint, arrived_at timestamptz, copies bigint, archive_sum bigint, facts bigint, dead_letters bigint, result_sum bigint, label text)
LANGUAGE sql STABLE AS $$
    SELECT seq, max(arrived_at), count(archive_hash), coalesce(sum(archive_hash), 0),
        count(fact_hash), count(letter_hash), coalesce(sum(coalesce(fact_hash, letter_hash)), 0), max(label)
    FROM reckon.recount_rows(of_stream, of_stream_id, segment, from_seq, to_seq, first_batch, last_batch, early_from, early_to, late_from, late_to)
    GROUP BY seq
$$;

-- Covers a set of times with two ranges, parted at its widest hole. With no hole, the early one is null.
CREATE FUNCTION reckon.cover(times tstzmultirange,
    OUT early_from timestamptz, OUT early_to timestamptz, OUT late_from timestamptz, OUT late_to timestamptz)
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN hole IS NOT NULL THEN lower(times) END, lower(hole), coalesce(upper(hole), lower(times)), upper(times)
    FROM (SELECT (
        SELECT h FROM unnest(multirange(range_merge(times)) - times) h ORDER BY upper(h) - lower(h) DESC LIMIT 1
    ) AS hole) widest
$$;

-- Whether a new batch's rows meet the ledger's counts and checksums. Each hash covers its row's seq,
-- so this needs no sums by message, which cost more than all the rest.
CREATE FUNCTION reckon.batch_adds_up(of_stream text, batch bigint) RETURNS boolean
LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_custom_plan SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    b record;
BEGIN
    SELECT s.*, c.*, (SELECT id FROM reckon.streams WHERE name = of_stream) AS stream_id INTO STRICT b
    FROM reckon.spans s, reckon.cover(s.fact_times) c WHERE s.stream = of_stream AND s.batch_id = batch;
    -- A sum for each table spares every fact the sums of the others.
    RETURN (
        WITH counted AS NOT MATERIALIZED (
            SELECT * FROM reckon.recount_rows(of_stream, b.stream_id, b.segment_id, b.first_seq, b.next_seq, batch, batch,
                b.early_from, b.early_to, b.late_from, b.late_to))
        SELECT (a.n, a.sum, f.n, d.n, (f.sum + d.sum) & 4294967295, o.n, a.n - o.n)
            IS NOT DISTINCT FROM (b.next_seq - b.first_seq, b.archive_sum, b.facts, b.dead_letters,
                b.result_sum & 4294967295, b.partial + b.dead + b.ignored + b.duplicate, b.stored)
        FROM (SELECT count(*), sum(archive_hash) FROM counted WHERE source = 'archive') a (n, sum),
            (SELECT count(*), coalesce(sum(fact_hash), 0) FROM counted WHERE source = 'facts') f (n, sum),
            (SELECT count(*), coalesce(sum(letter_hash), 0) FROM counted WHERE source = 'dead_letters') d (n, sum),
            (SELECT count(*) FROM counted WHERE source = 'outcome_runs') o (n));
END $$;

-- Fixes a window and counts what is not in the archive. Tallies are by the minute, so `received`
-- still includes the archived messages that share an edge's minute: recount_step finds them, as
-- `outside`. Where such messages are gone, the edge widens to its minute.
CREATE FUNCTION reckon.recount_start(of_stream text, from_time timestamptz, to_time timestamptz,
    OUT window_from timestamptz, OUT window_to timestamptz,
    OUT received bigint, OUT pending bigint, OUT expired bigint, OUT written_off bigint, OUT gaps bigint,
    OUT first_seq bigint, OUT next_seq bigint, OUT retained_seq bigint, OUT tail_seq bigint,
    -- Minutes whose tally is not met by the rows in landing and those taken from it, and by how many.
    OUT short_minutes timestamptz[], OUT short_counts bigint[])
LANGUAGE plpgsql STABLE SET jit = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    low timestamptz := reckon.minute_of(coalesce(from_time, '-infinity'));
    high timestamptz := reckon.minute_of(coalesce(to_time, 'infinity') - interval '1 microsecond') + interval '1 minute';
BEGIN
    SELECT CASE WHEN bool_or(m.minute = low) THEN low ELSE coalesce(from_time, low) END,
        CASE WHEN bool_or(m.minute <> low OR high = low + interval '1 minute') THEN high ELSE coalesce(to_time, high) END
    INTO window_from, window_to
    FROM reckon.minutes m
    WHERE m.stream = of_stream AND m.minute IN (low, high - interval '1 minute') AND m.expired + m.written_off > 0;

    SELECT coalesce(sum(t.received - t.waiting + t.inside), 0), coalesce(sum(t.inside), 0),
        coalesce(sum(t.expired), 0), coalesce(sum(t.written_off), 0), coalesce(min(t.first_seq), 0), coalesce(max(t.next_seq), 0),
        coalesce(array_agg(t.minute ORDER BY t.minute) FILTER (WHERE t.received <> t.waiting + t.taken), '{}'),
        coalesce(array_agg(t.received - t.waiting - t.taken ORDER BY t.minute) FILTER (WHERE t.received <> t.waiting + t.taken), '{}')
    INTO received, pending, expired, written_off, first_seq, next_seq, short_minutes, short_counts
    FROM (
        SELECT u.minute, sum(u.received) AS received, sum(u.taken) AS taken, sum(u.expired) AS expired, sum(u.written_off) AS written_off,
            sum(u.waiting) AS waiting, sum(u.inside) AS inside, min(u.first_seq) AS first_seq, max(u.next_seq) AS next_seq
        FROM (
            SELECT m.minute, m.received, m.archived + m.written_off AS taken, m.expired, m.written_off, m.first_seq, m.next_seq,
                0::bigint AS waiting, 0::bigint AS inside
            FROM reckon.minutes m WHERE m.stream = of_stream AND m.minute >= low AND m.minute < high
            UNION ALL
            SELECT r.minute, r.messages, 0, 0, 0, NULL, NULL, 0, 0
            FROM reckon.receipts r WHERE r.stream = of_stream AND r.minute >= low AND r.minute < high
            UNION ALL
            SELECT reckon.minute_of(l.arrived_at), 0, 0, 0, 0, NULL, NULL,
                count(*), count(*) FILTER (WHERE l.arrived_at >= window_from AND l.arrived_at < window_to)
            FROM reckon.landing l WHERE l.stream = of_stream AND l.arrived_at >= low AND l.arrived_at < high GROUP BY 1
        ) u GROUP BY u.minute
    ) t;

    retained_seq := coalesce((SELECT max(g.next_seq) FROM reckon.segments g WHERE g.stream = of_stream AND g.expired_at IS NOT NULL), 0);
    tail_seq := coalesce((SELECT s.next_seq FROM reckon.streams s WHERE s.name = of_stream), 0);
    first_seq := greatest(first_seq, retained_seq);
    gaps := (SELECT count(*) FROM reckon.gap_log g
             WHERE g.stream = of_stream AND coalesce(g.ended_at, 'infinity') >= window_from AND g.started_at < window_to);
END $$;

-- Recounts the next few spans that hold messages from from_seq on, a row for each. `balanced` is about
-- the whole span. The counters are about its messages within both the seq range and the window.
CREATE FUNCTION reckon.recount_step(of_stream text, from_seq bigint, to_seq bigint, window_from timestamptz, window_to timestamptz)
RETURNS TABLE (batch_id bigint, first_seq bigint, next_seq bigint, balanced boolean, outside bigint, archived bigint, in_flight bigint,
    stored bigint, partial bigint, dead bigint, ignored bigint, duplicate bigint, facts bigint)
LANGUAGE plpgsql STABLE
SET jit = off SET plan_cache_mode = force_custom_plan SET work_mem = '64MB' SET max_parallel_workers_per_gather = 0 AS $$
#variable_conflict use_column
DECLARE
    low timestamptz := reckon.minute_of(window_from);
    high timestamptz := reckon.minute_of(window_to - interval '1 microsecond') + interval '1 minute';
    low_bits constant bigint := 4294967295;
    stream_id integer := (SELECT id FROM reckon.streams WHERE name = of_stream);
    start_seq bigint := coalesce((
        SELECT first_seq FROM reckon.spans WHERE stream = of_stream AND first_seq <= from_seq ORDER BY first_seq DESC LIMIT 1), 0);
    span reckon.spans;
    taken reckon.spans[] := '{}';
    starts bigint[] := '{}';
    end_seq bigint;
    segment bigint;
    first_batch bigint;
    last_batch bigint;
    times tstzmultirange := '{}';
    rows_to_read bigint := 0;
    bounds record;
BEGIN
    FOR span IN
        SELECT * FROM reckon.spans
        WHERE stream = of_stream AND first_seq >= start_seq AND first_seq < to_seq AND next_seq > from_seq
            AND last_arrival >= low AND first_arrival < high
        ORDER BY first_seq LIMIT 500
    LOOP
        EXIT WHEN span.first_seq <> end_seq OR span.segment_id <> segment OR rows_to_read >= 200000;
        taken := taken || span;
        starts := starts || span.first_seq;
        end_seq := span.next_seq;
        segment := span.segment_id;
        first_batch := least(first_batch, span.batch_id);
        last_batch := greatest(last_batch, span.batch_id);
        times := times + span.fact_times;
        rows_to_read := rows_to_read + span.next_seq - span.first_seq + span.facts + span.dead_letters;
    END LOOP;
    IF end_seq IS NULL THEN
        RETURN;
    END IF;
    bounds := reckon.cover(times);

    RETURN QUERY
    WITH tallies AS (
        -- A message's outcome follows from its rows. Only what a rule set aside has none to show.
        -- The rows of one that was written off are in the checksums, and in no counter.
        SELECT greatest(width_bucket(seq, starts), 1) AS ordinality,
            CASE WHEN label = 'written_off' THEN NULL
                WHEN facts > 0 AND dead_letters > 0 THEN 'partial' WHEN facts > 0 THEN 'stored' WHEN dead_letters > 0 THEN 'dead'
                WHEN label IN ('ignored', 'duplicate') THEN label END AS outcome,
            coalesce(label, 'stored') AS label,
            CASE WHEN seq < from_seq OR seq >= to_seq OR label = 'written_off' THEN NULL
                WHEN arrived_at >= window_from AND arrived_at < window_to THEN true
                WHEN arrived_at >= low AND arrived_at < high THEN false END AS inside,
            sum(copies) AS copies, sum(archive_sum) AS archive_sum, sum(facts) AS facts,
            sum(dead_letters) AS dead_letters, sum(result_sum) AS result_sum
        FROM reckon.recount_messages(of_stream, stream_id, segment, starts[1], end_seq, first_batch, last_batch,
            bounds.early_from, bounds.early_to, bounds.late_from, bounds.late_to)
        GROUP BY 1, 2, 3, 4
    ), found AS (
        SELECT ordinality,
            ARRAY[sum(copies), sum(archive_sum)::bigint & low_bits, sum(facts), sum(dead_letters), sum(result_sum)::bigint & low_bits] AS totals,
            ARRAY[sum(copies * (outcome = 'stored' AND label = outcome)::int), sum(copies * (outcome = 'partial' AND label = outcome)::int),
                sum(copies * (outcome = 'dead' AND label = outcome)::int), sum(copies * (outcome = 'ignored')::int),
                sum(copies * (outcome = 'duplicate')::int)] AS outcomes,
            sum(copies) FILTER (WHERE NOT inside) AS outside,
            sum(copies) FILTER (WHERE inside) AS archived,
            sum(copies) FILTER (WHERE inside AND outcome = 'stored') AS stored,
            sum(copies) FILTER (WHERE inside AND outcome = 'partial') AS partial,
            sum(copies) FILTER (WHERE inside AND outcome = 'dead') AS dead,
            sum(copies) FILTER (WHERE inside AND outcome = 'ignored') AS ignored,
            sum(copies) FILTER (WHERE inside AND outcome = 'duplicate') AS duplicate,
            sum(facts) FILTER (WHERE inside) AS facts
        FROM tallies GROUP BY ordinality
    )
    SELECT s.batch_id, s.first_seq, s.next_seq,
        s.last_arrival < window_from OR s.first_arrival >= window_to OR (
            coalesce(f.totals, '{0,0,0,0,0}') =
                ARRAY[s.next_seq - s.first_seq - s.lost_rows, s.archive_sum & low_bits, s.facts, s.dead_letters, s.result_sum & low_bits]::numeric[]
            AND array_replace(coalesce(f.outcomes, '{0,0,0,0,0}'), NULL, 0::numeric) = ARRAY[s.stored, s.partial, s.dead, s.ignored, s.duplicate]::numeric[]
            AND (NOT s.transformed OR s.stored + s.partial + s.dead + s.ignored + s.duplicate + s.written_off = s.next_seq - s.first_seq)),
        coalesce(f.outside, 0)::bigint, coalesce(f.archived, 0)::bigint,
        CASE WHEN s.transformed THEN 0 ELSE coalesce(f.archived, 0) END::bigint,
        coalesce(f.stored, 0)::bigint, coalesce(f.partial, 0)::bigint, coalesce(f.dead, 0)::bigint,
        coalesce(f.ignored, 0)::bigint, coalesce(f.duplicate, 0)::bigint, coalesce(f.facts, 0)::bigint
    FROM unnest(taken) WITH ORDINALITY s
    LEFT JOIN found f ON f.ordinality = s.ordinality
    ORDER BY s.first_seq;
END $$;

-- A recount from the rows, by arrival time. A null bound is open. SECURITY DEFINER, so that a
-- dashboard's role needs no grant on the tables behind the views.
CREATE FUNCTION reckon.reconciliation("from" timestamptz DEFAULT NULL, "to" timestamptz DEFAULT NULL)
RETURNS TABLE (stream text, balanced boolean, received bigint, pending bigint, archived bigint, expired bigint, in_flight bigint,
    stored bigint, partial bigint, dead bigint, ignored bigint, duplicate bigint, facts bigint, gaps bigint, written_off bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    start record;
    span record;
    position bigint;
BEGIN
    FOR stream IN SELECT n.stream FROM reckon.stream_names n ORDER BY 1 LOOP
        SELECT * INTO start FROM reckon.recount_start(stream, "from", "to");
        SELECT start.short_minutes = '{}', start.received, start.pending, start.expired, start.gaps, start.written_off, 0, 0, 0, 0, 0, 0, 0, 0
        INTO balanced, received, pending, expired, gaps, written_off, archived, in_flight, stored, partial, dead, ignored, duplicate, facts;
        position := start.first_seq;
        LOOP
            FOR span IN SELECT * FROM reckon.recount_step(stream, position, start.next_seq, start.window_from, start.window_to) LOOP
                position := span.next_seq;
                balanced := balanced AND span.balanced;
                received := received - span.outside;
                archived := archived + span.archived;
                in_flight := in_flight + span.in_flight;
                stored := stored + span.stored;
                partial := partial + span.partial;
                dead := dead + span.dead;
                ignored := ignored + span.ignored;
                duplicate := duplicate + span.duplicate;
                facts := facts + span.facts;
            END LOOP;
            EXIT WHEN NOT FOUND;
        END LOOP;
        balanced := balanced AND received = pending + archived + expired + written_off
            AND archived = stored + partial + dead + ignored + duplicate + in_flight;
        RETURN NEXT;
    END LOOP;
END $$;

-- +goose StatementEnd
