-- +goose Up
-- +goose StatementBegin

-- What watches from outside the books: alerts and their delivery, silences, licences, workers and devices.

CREATE TABLE reckon.alerts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    check_name text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    -- Empty for an alert that is about no stream.
    stream text COLLATE "C" NOT NULL,
    severity text NOT NULL CHECK (severity IN ('warning', 'critical')),
    text text NOT NULL,
    next_step text NOT NULL,
    since timestamptz NOT NULL,
    fired_at timestamptz NOT NULL DEFAULT now(),
    checked_at timestamptz NOT NULL DEFAULT now(),
    resolved_at timestamptz,
    -- Raised when the alert is worth sending again. Each receiver gets each revision once.
    revision integer NOT NULL DEFAULT 0,
    revised_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX alerts_firing ON reckon.alerts (check_name) WHERE resolved_at IS NULL;

-- The outbox. A receiver is known by a hash, since its URL is a secret.
CREATE TABLE reckon.deliveries (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    alert_id bigint NOT NULL REFERENCES reckon.alerts ON DELETE CASCADE,
    revision integer NOT NULL,
    receiver text NOT NULL,
    status text NOT NULL CHECK (status IN ('firing', 'resolved')),
    severity text NOT NULL,
    text text NOT NULL,
    next_step text NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    attempts integer NOT NULL DEFAULT 0,
    -- Also the lease of the worker that is sending it.
    due_at timestamptz NOT NULL DEFAULT now(),
    last_error text,
    delivered_at timestamptz,
    UNIQUE (alert_id, revision, receiver)
);
CREATE INDEX deliveries_waiting ON reckon.deliveries (receiver, id) WHERE delivered_at IS NULL;

-- Planned downtime. Never deleted: reports show it.
CREATE TABLE reckon.silences (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    -- Null for the whole stream.
    device text COLLATE "C",
    starts_at timestamptz NOT NULL,
    ends_at timestamptz NOT NULL CHECK (ends_at >= starts_at),
    reason text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Who cut it short, if anybody did.
    ended_by text
);
CREATE INDEX silences_end ON reckon.silences (ends_at);

CREATE VIEW reckon.active_silences AS
SELECT * FROM reckon.silences WHERE starts_at <= now() AND ends_at > now();

CREATE TABLE reckon.licenses (
    name text PRIMARY KEY,
    state text NOT NULL,
    expires_at timestamptz,
    text text NOT NULL,
    checked_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE reckon.workers (
    id text PRIMARY KEY,
    host text NOT NULL,
    roles text[] NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now(),
    -- Since when it has reported without a break.
    present_since timestamptz NOT NULL DEFAULT now(),
    -- By stream, what is wrong with its intake.
    intake_problems jsonb
) WITH (fillfactor = 20);

-- When each scheduled check last ran to its end.
CREATE TABLE reckon.check_runs (
    name text PRIMARY KEY,
    finished_at timestamptz NOT NULL
) WITH (fillfactor = 20);

-- Where each stream's audit stands.
CREATE TABLE reckon.audits (
    stream text COLLATE "C" PRIMARY KEY,
    next_seq bigint NOT NULL DEFAULT 0,
    -- A seq that the ledger was found to lack.
    hole bigint,
    -- What is wrong beyond any one batch, or null.
    discrepancy text
);

-- A device's slot is its number within the stream, given out under the lock on the stream's results.
CREATE TABLE reckon.device_slots (
    stream text COLLATE "C" NOT NULL,
    slot integer NOT NULL,
    device text COLLATE "C" NOT NULL,
    -- Hashes that name the routes which read it under rules_version, so that later rules reach a device that is silent.
    routes integer[] NOT NULL,
    rules_version integer NOT NULL,
    -- The shortest of those routes' limits.
    max_silence interval,
    first_seen timestamptz NOT NULL DEFAULT now(),
    -- Both count only until the device is seen again, so a message never has to clear them.
    died_at timestamptz,
    retired_at timestamptz,
    PRIMARY KEY (stream, slot),
    UNIQUE (stream, device)
);

-- When each of 128 slots was last seen, or -infinity. A row per device would cost an update per device and batch.
CREATE TABLE reckon.device_pages (
    stream text COLLATE "C" NOT NULL,
    page integer NOT NULL,
    last_seen timestamptz[] NOT NULL,
    PRIMARY KEY (stream, page)
) WITH (fillfactor = 30);

-- The version of the rules that device_slots.max_silence follows.
CREATE TABLE reckon.device_rules (
    stream text COLLATE "C" PRIMARY KEY,
    version integer NOT NULL
);

-- Imported messages that wait for Transform. Where they gave no time of arrival, they are no sign of life.
CREATE TABLE reckon.imported_runs (
    stream text COLLATE "C" NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    imported_at timestamptz NOT NULL,
    PRIMARY KEY (stream, first_seq)
);

-- These keep the other checks clear of the gaps of a hundred thousand silent devices.
CREATE INDEX gap_log_other ON reckon.gap_log (stream, coalesce(ended_at, 'infinity')) WHERE kind <> 'silent' OR device IS NULL;
CREATE INDEX gap_log_detected ON reckon.gap_log (stream, detected_at) WHERE kind <> 'silent';

-- Says "has not ended" in the words of the indexes.
CREATE VIEW reckon.open_silent_gaps AS
SELECT * FROM reckon.gap_log WHERE kind = 'silent' AND coalesce(ended_at, 'infinity') = 'infinity';

CREATE VIEW reckon.device_lives AS
SELECT d.stream, d.device, d.max_silence, d.first_seen, nullif(seen, '-infinity') AS last_seen,
    CASE WHEN d.died_at >= seen THEN d.died_at END AS died_at,
    CASE WHEN d.retired_at >= seen THEN d.retired_at END AS retired_at
FROM reckon.device_slots d
JOIN reckon.device_pages p ON p.stream = d.stream AND p.page = d.slot / 128
    -- Says the same again, so that a nested loop finds an index whichever table it starts from.
    AND d.slot BETWEEN p.page * 128 AND p.page * 128 + 127
CROSS JOIN LATERAL (SELECT p.last_seen[d.slot % 128 + 1] AS seen) own;

-- A device is down once a check has said so, since only the checks know the hours in which data is expected.
CREATE VIEW reckon.devices AS
SELECT d.stream, d.device, d.last_seen,
    CASE
        WHEN d.retired_at IS NOT NULL THEN 'retired'
        WHEN d.stream IN (SELECT stream FROM reckon.active_silences WHERE device IS NULL)
            OR (d.stream, d.device) IN (SELECT stream, device FROM reckon.active_silences WHERE device IS NOT NULL) THEN 'paused'
        WHEN d.died_at IS NOT NULL THEN 'down'
        WHEN d.last_seen IS NULL THEN 'new'
        WHEN now() - d.last_seen <= d.max_silence THEN 'up'
        WHEN d.stream IN (SELECT stream FROM reckon.open_silent_gaps WHERE device IS NULL) THEN 'down'
        WHEN d.max_silence IS NULL THEN CASE WHEN now() - d.last_seen <= interval '24 hours' THEN 'up' ELSE 'late' END
        WHEN EXISTS (SELECT FROM reckon.open_silent_gaps g WHERE g.stream = d.stream AND g.device = d.device) THEN 'down'
        ELSE 'late'
    END AS state,
    d.max_silence, d.first_seen, d.died_at
FROM reckon.device_lives d;
COMMENT ON VIEW reckon.devices IS 'Each device with its last message. States: new, up, late, down, paused, retired.';

-- +goose StatementEnd
