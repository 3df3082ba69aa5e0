-- +goose Up
-- +goose StatementBegin

-- A token is random and long, so its SHA-256 needs no salt. The row of a revoked token stays: once there is a row,
-- nobody gets in without a token.
CREATE TABLE reckon.tokens (
    hash bytea PRIMARY KEY,
    name text COLLATE "C" NOT NULL,
    role text NOT NULL CHECK (role IN ('viewer', 'writer', 'operator')),
    -- Null for a token that reaches every stream.
    stream text COLLATE "C",
    created_at timestamptz NOT NULL DEFAULT now(),
    created_by text NOT NULL,
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE UNIQUE INDEX tokens_name ON reckon.tokens (name) WHERE revoked_at IS NULL;

-- The browsers that are logged in to the console, each by the hash of its cookie.
CREATE TABLE reckon.logins (
    hash bytea PRIMARY KEY,
    name text NOT NULL,
    role text NOT NULL,
    stream text COLLATE "C",
    -- The token that was typed, if it was one from the table above. The login ends with it.
    token bytea REFERENCES reckon.tokens ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- +goose StatementEnd
