-- +goose Up
-- +goose StatementBegin

-- The books of a database that went back in time balance, so the evidence has to come from outside them.

SET LOCAL lock_timeout = '10s';

-- The old rows met a stricter check, so they need no scan.
ALTER TABLE reckon.gap_log DROP CONSTRAINT gap_log_kind_check;
ALTER TABLE reckon.gap_log ADD CONSTRAINT gap_log_kind_check CHECK (kind IN ('intake_down', 'session_lost',
    'session_taken', 'broker_dropped', 'sequence', 'silent', 'restored', 'database_replaced')) NOT VALID;

-- What each running worker last saw of the streams' heads. Only that worker writes its row, and it remembers the
-- number. So a row that has gone back stays that way, however many messages have arrived since.
CREATE TABLE reckon.witnesses (
    id bigint PRIMARY KEY,
    number bigint NOT NULL,
    seen_at timestamptz NOT NULL,
    heads jsonb NOT NULL
) WITH (fillfactor = 20);

-- Where a worker last found these tables. It is empty until one has looked.
CREATE TABLE reckon.identity (system_identifier bigint, timeline text, table_oid oid NOT NULL);
ALTER TABLE reckon.identity REPLICA IDENTITY FULL;

CREATE FUNCTION reckon.current_identity() RETURNS reckon.identity LANGUAGE plpgsql AS $$
DECLARE
    here reckon.identity;
BEGIN
    here.table_oid := 'reckon.streams'::regclass::oid;
    BEGIN
        here.system_identifier := (SELECT system_identifier FROM pg_control_system());
        here.timeline := left(pg_walfile_name(pg_current_wal_lsn()), 8);
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state THEN
        NULL; -- A hosted server may withhold these.
    END;
    RETURN here;
END $$;

-- For a move that is known to have lost nothing.
CREATE PROCEDURE reckon.record_move() LANGUAGE sql AS $$
    SELECT pg_advisory_xact_lock(hashtext('reckon.restore'), 0);
    DELETE FROM reckon.identity;
    INSERT INTO reckon.identity SELECT * FROM reckon.current_identity();
$$;

CREATE FUNCTION reckon.last_landed(of_stream text) RETURNS timestamptz LANGUAGE sql STABLE
RETURN coalesce(greatest(
    (SELECT greatest(created_at, last_landed_at) FROM reckon.streams WHERE name = of_stream),
    (SELECT max(landed_at) FROM reckon.receipts WHERE stream = of_stream)), now());

-- Gives each stream a gap if the tables are not where they were. That alone proves no loss.
CREATE PROCEDURE reckon.check_identity() LANGUAGE plpgsql AS $$
DECLARE
    here reckon.identity := reckon.current_identity();
    was reckon.identity;
    change text;
BEGIN
    IF EXISTS (SELECT FROM reckon.identity i WHERE i = here) THEN
        RETURN;
    END IF;
    PERFORM pg_advisory_xact_lock(hashtext('reckon.restore'), 0);
    SELECT * INTO was FROM reckon.identity;
    change := CASE
        WHEN was.table_oid <> here.table_oid THEN 'Reckon''s tables were made anew, as by a restore of a dump'
        WHEN was.system_identifier <> here.system_identifier THEN
            'The database is in another cluster, as after pg_upgrade or a restore'
        WHEN was.timeline <> here.timeline THEN
            'The database is on another timeline, as after a failover or a restore to a point in time'
    END;
    INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at, detail)
    SELECT name, 'database_replaced', least(reckon.last_landed(name), now()), now(),
        change || '. If the copy was complete, nothing is lost. Reckon cannot tell whether it was.'
    FROM reckon.streams WHERE change IS NOT NULL;
    CALL reckon.record_move();
END $$;

-- Records that a stream has lost a state which it had at the time held_at. Several kinds of evidence can show the same
-- loss, and some stays for days, so a gap that was found since then is taken to be this one.
CREATE PROCEDURE reckon.note_restore(of_stream text, since timestamptz, held_at timestamptz, sentence text)
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('reckon.restore'), 0);
    CALL reckon.check_identity();
    UPDATE reckon.gap_log
    SET kind = 'restored', started_at = least(started_at, since), detail = sentence, detected_at = clock_timestamp()
    WHERE id = (
        SELECT max(id) FROM reckon.gap_log WHERE stream = of_stream AND kind = 'database_replaced' AND detected_at >= held_at);
    INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at, detail, detected_at)
    SELECT of_stream, 'restored', least(since, now()), now(), sentence, clock_timestamp() WHERE NOT EXISTS (
        SELECT FROM reckon.gap_log WHERE stream = of_stream AND kind <> 'silent' AND detected_at >= held_at
            -- A dump of the first release brings its own record_restore, which writes the kind intake_down.
            AND (kind = 'restored' OR detail LIKE 'The database was restored%'));
END $$;

CREATE OR REPLACE PROCEDURE reckon.record_restore() LANGUAGE plpgsql AS $$
DECLARE
    stream text;
BEGIN
    FOR stream IN SELECT name FROM reckon.streams LOOP
        CALL reckon.note_restore(stream, reckon.last_landed(stream), now() - interval '1 hour',
            'The database was restored from a backup, so the messages that were stored after it was taken are lost.');
    END LOOP;
END $$;

-- The holder of a lease numbers its commits one by one, so a number that is skipped is a commit that the database lost.
CREATE FUNCTION reckon.note_lost_commits() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    of_stream text := (SELECT stream FROM reckon.intake_sessions WHERE key = NEW.key);
    since timestamptz := reckon.last_landed(of_stream);
BEGIN
    CALL reckon.note_restore(of_stream, since, since, 'The database went back in time, as after a restore or a '
        'failover: it lacks messages that intake had committed and acknowledged.');
    RETURN NULL;
END $$;

CREATE TRIGGER note_lost_commits AFTER UPDATE ON reckon.intake_leases FOR EACH ROW
WHEN (NEW.counter > OLD.counter + 1 AND NEW.holder = OLD.holder) EXECUTE FUNCTION reckon.note_lost_commits();

-- +goose StatementEnd
