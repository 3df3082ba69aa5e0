// Package drop removes a stream that has left the config, and signals that have nothing left.
package drop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/access"
	"reckon/internal/store/acts"
	"reckon/internal/store/names"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
	"reckon/internal/store/streams"
	"reckon/internal/wait"
)

// Request says what to drop.
type Request struct {
	Stream string
	// Device narrows Signals to those of one device.
	Device string
	// KeepCold leaves a stream's files in cold storage.
	KeepCold bool
	DryRun   bool
	model.Signature
}

// Removal is what goes with a stream.
type Removal struct {
	streams.Contents
	Cold
}

// Stream removes all that a stream has, and returns what that was. One transaction takes all but the cold files.
// file is the caller's config.
func Stream(ctx context.Context, db *store.DB, file *config.Config, r Request) (had Removal, err error) {
	inForce, err := settings.InForce(ctx, db, file)
	if err != nil {
		return had, err
	}
	if _, kept := file.Streams[r.Stream]; kept {
		return had, model.Refuse("the stream %s is still in the config; take it out and run `reckon apply` first", r.Stream)
	}
	if _, kept := inForce.Streams[r.Stream]; kept {
		return had, model.Refuse("the stream %s is still in the stored settings, which the workers obey; "+
			"run `reckon apply` with this config first", r.Stream)
	}
	if had.Contents, err = awaitIntake(ctx, db, r.Stream); err != nil {
		return had, err
	}
	if had.Cold, err = planCold(ctx, db, r); err != nil {
		return had, err
	}
	if err := had.requireErased(ctx, db, r.Stream); err != nil || r.DryRun {
		return had, err
	}
	if err := db.Write(ctx, func(tx pg.Tx) error { return had.carryOut(ctx, tx, r) }); err != nil {
		return had, err
	}
	return had, had.delete(ctx, db)
}

func (had *Removal) carryOut(ctx context.Context, tx pg.Tx, r Request) (err error) {
	if err := streams.LockAll(ctx, tx, r.Stream); err != nil {
		return err
	}
	if had.Contents, err = contents(ctx, tx, r.Stream); err != nil {
		return err
	}
	// They would otherwise reach a later stream of the same name.
	if err := access.RevokeStream(ctx, tx, r.Stream, r.Signature); err != nil {
		return fmt.Errorf("revoke the tokens of the stream %s: %w", r.Stream, err)
	}
	if err := streams.Remove(ctx, tx, r.Stream); err != nil {
		return fmt.Errorf("drop the stream %s: %w", r.Stream, err)
	}
	if err := (names.Names{Tx: tx, Stream: r.Stream}).Stamp(ctx); err != nil {
		return err
	}
	detail := fmt.Sprintf("stream %q, with %s in PostgreSQL and %s", r.Stream,
		english.Plural(int(had.Messages), "message", ""), english.Plural(int(had.Signals), "signal", ""))
	if had.Folder != "" {
		detail += fmt.Sprintf("; of its cold files, %d deleted and %d kept", had.Deleted, had.Kept)
	}
	act, err := acts.Record(ctx, tx, r.Stream, acts.Drop, r.Signature, detail)
	if err != nil {
		return err
	}
	return seals.EndStream(ctx, tx, r.Stream, act)
}

func contents(ctx context.Context, q pg.Querier, stream string) (streams.Contents, error) {
	had, err := streams.ContentsOf(ctx, q, stream)
	switch {
	case errors.Is(err, pg.ErrNotFound):
		return had, model.Refuse("the database has no stream %q; `reckon status` lists those that it has", stream)
	case err != nil:
		return had, fmt.Errorf("count what the stream %s has: %w", stream, err)
	case had.Replay != 0:
		return had, model.Refuse("replay %d is still running; stop it with `reckon replay cancel %[1]d`", had.Replay)
	}
	return had, nil
}

// awaitIntake allows the workers the few seconds in which they obey an apply that removed the stream.
func awaitIntake(ctx context.Context, db *store.DB, stream string) (streams.Contents, error) {
	const patience = 20 * time.Second
	for start := time.Now(); ; {
		had, err := contents(ctx, db, stream)
		if err != nil || !had.Intake {
			return had, err
		}
		if time.Since(start) > patience {
			return had, model.Refuse("a worker still takes the messages of the stream %s from its broker; "+
				"restart it with a config that lacks the stream", stream)
		}
		if err := wait.For(ctx, time.Second); err != nil {
			return had, err
		}
	}
}
