-- +goose Up

-- Writers queue behind DDL that waits for a long reader.
SET LOCAL lock_timeout = '10s';

ALTER TABLE reckon.intake_sessions
    -- Those of the filters that the broker granted at QoS 1.
    ADD COLUMN granted text[] NOT NULL DEFAULT '{}',
    -- The broker began a new session, and no connection has been recorded since.
    ADD COLUMN is_new boolean NOT NULL DEFAULT false,
    -- How the broker numbers the session's packets: '' (not known), 'consecutive' or 'irregular'.
    ADD COLUMN numbering text NOT NULL DEFAULT '',
    -- The id of a packet that was landed, or 0, and what intake_leases.landed was then.
    ADD COLUMN packet_id integer NOT NULL DEFAULT 0,
    ADD COLUMN packet_landed bigint NOT NULL DEFAULT 0,
    -- When the broker last gave this session to a connection under another client id.
    ADD COLUMN shared_at timestamptz;
