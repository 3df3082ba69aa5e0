-- +goose Up

-- What makes an append or an import safe to repeat. Both are written in the transaction that
-- archives the messages, under the stream's lock.

-- The answer to each append that carried an Idempotency-Key. Later appends delete the old ones.
CREATE TABLE reckon.append_keys (
    stream text COLLATE "C" NOT NULL,
    key bytea NOT NULL,
    -- Of the messages, so that a key which is used again for others is noticed.
    digest bytea NOT NULL,
    first_seq bigint NOT NULL,
    first_stream_ts bigint NOT NULL,
    next_seq bigint NOT NULL,
    last_stream_ts bigint NOT NULL,
    adjusted bigint NOT NULL,
    appended_at timestamptz NOT NULL,
    PRIMARY KEY (stream, key)
);
CREATE INDEX append_keys_age ON reckon.append_keys (stream, appended_at);

-- How far each file has been imported. A file is known by the digest of the messages that it gives.
CREATE TABLE reckon.imports (
    stream text COLLATE "C" NOT NULL,
    digest bytea NOT NULL,
    file text NOT NULL,
    messages bigint NOT NULL,
    imported bigint NOT NULL,
    -- The digests of the first message, and of those imported. They recognise a file that has grown or been edited.
    head_digest bytea NOT NULL,
    imported_digest bytea NOT NULL,
    -- Other writers' messages may lie between these.
    first_seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    started_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (stream, digest)
);
CREATE INDEX imports_head ON reckon.imports (stream, head_digest, next_seq);
