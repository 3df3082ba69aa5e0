-- +goose Up
-- +goose StatementBegin

-- Who holds each MQTT session, and what Reckon must remember about it.

-- One row per (broker, client id), whose hash is the key. Every commit updates it, so it is kept small.
CREATE TABLE reckon.intake_leases (
    key bigint PRIMARY KEY,
    -- A token drawn for each tenure, or null once released.
    holder bigint,
    -- The holder's latest commit. It tells a retry whether the first attempt went through.
    counter bigint NOT NULL DEFAULT 0,
    -- All that its holders have landed. What else a stream receives comes from another source.
    landed bigint NOT NULL DEFAULT 0,
    expires_at timestamptz NOT NULL DEFAULT '-infinity',
    -- When the broker was last heard from, which is where a gap would start.
    heard_at timestamptz,
    -- When a message last came at QoS 0, which a broker need not keep for an absent client.
    qos0_at timestamptz,
    connected boolean NOT NULL DEFAULT false
) WITH (fillfactor = 10);

CREATE TABLE reckon.intake_sessions (
    key bigint PRIMARY KEY REFERENCES reckon.intake_leases ON DELETE CASCADE,
    stream text COLLATE "C" NOT NULL,
    broker text NOT NULL,
    client_id text NOT NULL,
    -- The latest holder.
    host text NOT NULL,
    pid integer NOT NULL,
    -- Every filter that the broker's session may have. MQTT cannot list them.
    filters text[] NOT NULL DEFAULT '{}'
);

-- The latest reading of a broker's count of dropped messages, so that drops show after an absence.
CREATE TABLE reckon.drop_counters (
    key bigint NOT NULL REFERENCES reckon.intake_leases ON DELETE CASCADE,
    topic text COLLATE "C" NOT NULL,
    value bigint NOT NULL,
    -- The value is known not to have risen up to this time.
    steady_at timestamptz NOT NULL,
    -- The broker's uptime in seconds, and when it said so.
    uptime bigint NOT NULL,
    uptime_at timestamptz NOT NULL,
    -- The gap that a further rise extends, and the drops within it.
    gap_id bigint NOT NULL,
    gap_drops bigint NOT NULL,
    PRIMARY KEY (key, topic)
) WITH (fillfactor = 20);

-- Takes the lease if it is free, or held by the token in depose, and returns who holds it then.
-- After PostgreSQL restarts, the last holder gets one term to come back and settle its commit.
CREATE FUNCTION reckon.take_lease(of_key bigint, token bigint, depose bigint, term interval,
    for_stream text, at_broker text, as_client text, on_host text, by_pid integer)
RETURNS TABLE (holder bigint, host text, pid integer) LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM reckon.intake_leases WHERE key = of_key) THEN
        INSERT INTO reckon.intake_leases (key) VALUES (of_key) ON CONFLICT DO NOTHING;
    END IF;
    UPDATE reckon.intake_leases l SET holder = token, counter = 0, expires_at = clock_timestamp() + term, connected = false
    WHERE l.key = of_key AND (l.holder IS NULL OR l.holder IN (token, depose)
        OR greatest(l.expires_at, pg_postmaster_start_time() + term) < clock_timestamp());
    IF FOUND THEN
        INSERT INTO reckon.intake_sessions (key, stream, broker, client_id, host, pid)
        VALUES (of_key, for_stream, at_broker, as_client, on_host, by_pid)
        ON CONFLICT (key) DO UPDATE SET stream = excluded.stream, host = excluded.host, pid = excluded.pid;
    END IF;
    RETURN QUERY SELECT coalesce(l.holder, 0), s.host, s.pid
    FROM reckon.intake_leases l JOIN reckon.intake_sessions s USING (key) WHERE l.key = of_key;
END $$;

-- Returns null if the lease has passed to another, and otherwise the births to ask for.
CREATE FUNCTION reckon.renew_lease(of_key bigint, token bigint, term interval, of_stream text, is_connected boolean, heard_ago interval)
RETURNS text[] LANGUAGE plpgsql AS $$
BEGIN
    -- A renewal that a crash undoes costs nothing, so an idle worker need not sync the disk.
    PERFORM set_config('synchronous_commit', 'off', true);
    UPDATE reckon.intake_leases
    SET expires_at = clock_timestamp() + term, connected = is_connected, heard_at = greatest(heard_at, statement_timestamp() - heard_ago)
    WHERE key = of_key AND holder = token;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    RETURN ARRAY(SELECT topic FROM reckon.rebirth_requests WHERE stream = of_stream AND NOT sent AND is_connected ORDER BY requested_at LIMIT 100);
END $$;

-- Lands a group as the holder's commit number n. It returns true if that commit is in, now or from
-- an earlier attempt, and false if the lease has passed to another.
CREATE FUNCTION reckon.land(of_key bigint, token bigint, n bigint, term interval, for_stream text,
    arrivals timestamptz[], qualities smallint[], retains boolean[], topics text[], payloads bytea[], raw_topics bytea[])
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
    INSERT INTO reckon.landing (stream, arrived_at, qos, retain, topic, payload, raw_topic)
    SELECT for_stream, unnest(arrivals), unnest(qualities), unnest(retains), unnest(topics), unnest(payloads), unnest(raw_topics);
    RETURN true;
END $$;

-- For after a restore. The books of a backup balance, and know nothing of what was acked after it was taken.
CREATE PROCEDURE reckon.record_restore() LANGUAGE sql AS $$
    INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at, detail)
    SELECT name, 'intake_down',
        greatest(created_at, last_landed_at, (SELECT max(landed_at) FROM reckon.receipts WHERE stream = name)), now(),
        'The database was restored from a backup, so the messages that were stored after it was taken are lost.'
    FROM reckon.streams
$$;

-- +goose StatementEnd
