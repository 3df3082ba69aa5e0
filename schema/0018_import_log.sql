-- +goose Up

-- Each run of `reckon import` that wrote messages. Unlike reckon.imports, which only serves to recognise a file, this
-- is a record for auditors: its rows and their parts are written once, in the transaction that archives the messages.
CREATE TABLE reckon.import_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream text COLLATE "C" NOT NULL,
    imported_at timestamptz NOT NULL,
    imported_by text NOT NULL,
    reason text NOT NULL,
    file text NOT NULL,
    -- Of the file's own bytes. It is null for an import by the first release, which did not keep it.
    file_sha256 bytea
);
CREATE INDEX import_log_stream ON reckon.import_log (stream, id);

-- What each transaction of an import wrote, and the times that those messages claim.
CREATE TABLE reckon.import_parts (
    import_id bigint NOT NULL REFERENCES reckon.import_log ON DELETE CASCADE,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    -- Only a part from the first release can have fewer than its range of seq, with other writers' among them.
    messages bigint NOT NULL,
    -- Null for the first release.
    first_arrival timestamptz,
    last_arrival timestamptz,
    -- Null also if no message has a time of its own.
    first_time timestamptz,
    last_time timestamptz,
    PRIMARY KEY (import_id, first_seq)
);

-- Fingerprints of the rows that an import of a table stored, by which a later file's shared rows are left out.
CREATE TABLE reckon.import_rows (
    stream text COLLATE "C" NOT NULL,
    digest bytea NOT NULL,
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    -- The rest is null for the first release, whose rows are looked up in the archive.
    topic text,
    first_client_ts bigint,
    last_client_ts bigint,
    fingerprints bytea,
    PRIMARY KEY (stream, digest, first_seq),
    FOREIGN KEY (stream, digest) REFERENCES reckon.imports ON DELETE CASCADE
);
ALTER TABLE reckon.import_rows ALTER fingerprints SET STORAGE EXTERNAL;

-- A later version of a file carries on the first_seq and the count of the one before it.
WITH earlier AS MATERIALIZED (
    SELECT nextval('reckon.import_log_id_seq') AS id, * FROM (
        SELECT stream, digest, file, started_at, next_seq,
            greatest(first_seq, lag(next_seq) OVER versions) AS first_seq,
            greatest(imported - lag(imported, 1, 0::bigint) OVER versions, 1) AS messages
        FROM reckon.imports WINDOW versions AS (PARTITION BY stream, head_digest, first_seq ORDER BY next_seq)
        ORDER BY started_at
    ) ordered
), logged AS (
    INSERT INTO reckon.import_log (id, stream, imported_at, imported_by, reason, file) OVERRIDING SYSTEM VALUE
    SELECT id, stream, started_at, '', '', file FROM earlier
), parts AS (
    INSERT INTO reckon.import_parts (import_id, first_seq, next_seq, messages)
    SELECT id, first_seq, next_seq, messages FROM earlier
)
INSERT INTO reckon.import_rows (stream, digest, first_seq, next_seq) SELECT stream, digest, first_seq, next_seq FROM earlier;
