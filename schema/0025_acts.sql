-- +goose Up
-- +goose StatementBegin

SET LOCAL lock_timeout = '10s';

-- Everything that an operator has changed, in one list.
CREATE TABLE reckon.act_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    -- Null for an act on the whole installation.
    stream text COLLATE "C",
    kind text NOT NULL,
    -- The number of what the act made or ended, such as a replay's id.
    ref bigint,
    name text NOT NULL,
    -- Whether a worker checked the name, by a token or by single sign-on.
    authenticated boolean NOT NULL DEFAULT (current_setting('reckon.authenticated', true) IS NOT DISTINCT FROM 'on'),
    -- Null for an act that is older than this list.
    database_user text DEFAULT session_user,
    reason text NOT NULL,
    detail text NOT NULL
);
CREATE INDEX act_log_ref ON reckon.act_log (kind, ref);

CREATE FUNCTION reckon.append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'rows of reckon.% cannot be changed or deleted, since seals cover them', TG_TABLE_NAME
        USING ERRCODE = 'restrict_violation', HINT = 'Leave them. `reckon verify` would fail for good.';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON reckon.act_log
FOR EACH STATEMENT EXECUTE FUNCTION reckon.append_only();

CREATE VIEW reckon.acts AS
SELECT at, stream, kind,
    coalesce(nullif(name, ''), 'unknown')
        || coalesce(CASE WHEN NOT authenticated THEN ' (database user ' || database_user || ')' END, '') AS by,
    reason, detail, name, authenticated, database_user, id
FROM reckon.act_log;
COMMENT ON VIEW reckon.acts IS 'Who did what, when and why.';

-- Most acts leave a row in a table of their own, and act_of says which acts such a row stands for. Triggers call it, so
-- an act is listed in its own transaction, also when an older worker or a person with psql wrote the row.
CREATE TYPE reckon.act AS (at timestamptz, stream text, kind text, ref bigint, name text, reason text, detail text);

CREATE FUNCTION reckon.utc_text(instant timestamptz) RETURNS text LANGUAGE sql STABLE
RETURN to_char(instant AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"');

CREATE FUNCTION reckon.act_of(r reckon.rules) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT r.applied_at, r.stream, 'apply', r.version::bigint, r.applied_by, '',
        format('version %s of the rules, with SHA-256 %s', r.version, encode(sha256(convert_to(r.body::text, 'UTF8')), 'hex'))
$$;

CREATE FUNCTION reckon.act_of(s reckon.settings) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT s.applied_at, NULL, 'apply', s.version::bigint, s.applied_by, '',
        format('version %s of the settings, with SHA-256 %s', s.version, encode(sha256(convert_to(s.body::text, 'UTF8')), 'hex'))
$$;

CREATE FUNCTION reckon.act_of(r reckon.replays) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT r.started_at, r.stream, 'replay', r.id, r.started_by, r.reason,
        format('replay %s of %s by version %s of the rules', r.id, r.selection, r.rules_version)
    UNION ALL
    SELECT r.ended_at, r.stream, 'replay_cancel', r.id, r.cancelled_by, '', format('replay %s, before seq %s', r.id, r.cursor_seq)
    WHERE r.state = 'cancelled'
$$;

CREATE FUNCTION reckon.act_of(w reckon.write_offs) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT w.written_off_at, w.stream, 'write_off', w.id, w.written_off_by, w.reason, format('write-off %s, of the kind %s', w.id, w.kind)
$$;

CREATE FUNCTION reckon.act_of(d reckon.dismissals) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT d.dismissed_at, d.stream, 'dismiss', d.id, d.dismissed_by, d.reason,
        concat(d.code, ' of device ' || nullif(coalesce(d.first_device, d.device), ''), ', seq ' || d.seq)
$$;

CREATE FUNCTION reckon.act_of(s reckon.silences) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT s.created_at, s.stream, 'silence', s.id, s.created_by, s.reason,
        concat('silence ', s.id, ' of device ' || coalesce(s.first_device, s.device),
            ' from ', reckon.utc_text(s.starts_at), ' to ', reckon.utc_text(s.ends_at))
    UNION ALL
    SELECT least(s.ends_at, now()), s.stream, 'silence_end', s.id, s.ended_by, '',
        format('silence %s, at %s', s.id, reckon.utc_text(s.ends_at))
    WHERE s.ended_by IS NOT NULL
$$;

CREATE FUNCTION reckon.act_of(i reckon.import_log) RETURNS SETOF reckon.act LANGUAGE sql STABLE AS $$
    SELECT i.imported_at, i.stream, 'import', i.id, i.imported_by, i.reason,
        concat('import ', i.id, ' of ', i.file, ', with SHA-256 ' || encode(i.file_sha256, 'hex'))
$$;

-- Takes the kind of act. SECURITY DEFINER, so that a role which may do an act needs no further grant.
CREATE FUNCTION reckon.note_act() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO reckon.act_log (stream, kind, ref, name, reason, detail)
    SELECT stream, kind, ref, name, coalesce(nullif(reason, ''), current_setting('reckon.reason', true), ''), detail
    FROM reckon.act_of(NEW) WHERE kind = TG_ARGV[0];
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION reckon.note_act() FROM PUBLIC;

CREATE TRIGGER note_act AFTER INSERT ON reckon.rules FOR EACH ROW EXECUTE FUNCTION reckon.note_act('apply');
CREATE TRIGGER note_act AFTER INSERT ON reckon.settings FOR EACH ROW EXECUTE FUNCTION reckon.note_act('apply');
CREATE TRIGGER note_act AFTER INSERT ON reckon.replays FOR EACH ROW EXECUTE FUNCTION reckon.note_act('replay');
CREATE TRIGGER note_end AFTER UPDATE OF state ON reckon.replays FOR EACH ROW EXECUTE FUNCTION reckon.note_act('replay_cancel');
CREATE TRIGGER note_act AFTER INSERT ON reckon.write_offs FOR EACH ROW EXECUTE FUNCTION reckon.note_act('write_off');
CREATE TRIGGER note_act AFTER INSERT ON reckon.dismissals FOR EACH ROW EXECUTE FUNCTION reckon.note_act('dismiss');
CREATE TRIGGER note_act AFTER INSERT ON reckon.silences FOR EACH ROW EXECUTE FUNCTION reckon.note_act('silence');
CREATE TRIGGER note_end AFTER UPDATE OF ended_by ON reckon.silences FOR EACH ROW EXECUTE FUNCTION reckon.note_act('silence_end');
CREATE TRIGGER note_act AFTER INSERT ON reckon.import_log FOR EACH ROW EXECUTE FUNCTION reckon.note_act('import');

-- What was on record before. The triggers' locks keep new rows out meanwhile.
INSERT INTO reckon.act_log (at, stream, kind, ref, name, reason, detail, database_user)
SELECT *, NULL FROM (
    SELECT (reckon.act_of(t)).* FROM reckon.rules t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.settings t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.replays t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.write_offs t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.dismissals t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.silences t
    UNION ALL SELECT (reckon.act_of(t)).* FROM reckon.import_log t
    UNION ALL SELECT retired_at, stream, 'retire', NULL, '', '', 'device ' || device FROM reckon.device_slots WHERE retired_at IS NOT NULL
) earlier ORDER BY at, kind, ref;

-- +goose StatementEnd
