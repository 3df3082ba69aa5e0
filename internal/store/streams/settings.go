package streams

import (
	"context"
	"time"

	"reckon/internal/store/pg"
)

// SettingsVersion is one stored version of the installation's settings.
type SettingsVersion struct {
	Version   int       `json:"version"`
	AppliedAt time.Time `json:"applied_at"`
	AppliedBy string    `json:"applied_by"`
	Body      []byte    `json:"-"`
}

// SettingsUnless returns the current settings, or nil if there are none or they have the version given.
func SettingsUnless(ctx context.Context, q pg.Querier, version int) (*SettingsVersion, error) {
	return pg.CollectOptional[SettingsVersion](ctx, q, `
		SELECT version, applied_at, applied_by, body FROM reckon.settings
		WHERE version = (SELECT max(version) FROM reckon.settings) AND version <> $1`, version)
}

// AddSettings stores the next version. The caller holds LockSettings.
func AddSettings(ctx context.Context, tx pg.Tx, body []byte, by string) (version int, err error) {
	err = tx.QueryRow(ctx, `
		INSERT INTO reckon.settings (version, body, applied_by)
		SELECT coalesce(max(version), 0) + 1, $1, $2 FROM reckon.settings RETURNING version`, body, by).Scan(&version)
	return version, err
}

// LockSettings keeps others from changing the settings until the transaction ends.
func LockSettings(ctx context.Context, tx pg.Tx) error { return pg.Lock(ctx, tx, "settings", "") }

// SeenFile is the settings of a file that a worker has started with, or that was applied.
type SeenFile struct {
	Body []byte
	// Waiting lists the file's changes that wait for `reckon apply`.
	Waiting []string
}

// SeenFiles lists them all.
func SeenFiles(ctx context.Context, q pg.Querier) ([]SeenFile, error) {
	return pg.Collect[SeenFile](ctx, q, `SELECT body, waiting FROM reckon.settings_seen`)
}

// AddSeenFile remembers a file, unless it is known.
func AddSeenFile(ctx context.Context, tx pg.Tx, file SeenFile) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO reckon.settings_seen (body, waiting) SELECT $1, coalesce($2::text[], '{}')
		WHERE NOT EXISTS (SELECT FROM reckon.settings_seen WHERE body = $1)`, file.Body, file.Waiting)
	return err
}

// ForgetWaiting ends the wait of the changes that have one of the prefixes, since an operator has decided on them.
func ForgetWaiting(ctx context.Context, tx pg.Tx, prefixes []string) error {
	_, err := tx.Exec(ctx, `
		UPDATE reckon.settings_seen SET waiting = ARRAY(SELECT w FROM unnest(waiting) w WHERE NOT w ^@ ANY ($1))
		WHERE waiting <> '{}'`, prefixes)
	return err
}
