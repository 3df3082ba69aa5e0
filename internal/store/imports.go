package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"reckon/internal/message"
	"reckon/internal/rules"
	"reckon/internal/streamtime"
)

// Import is one file on its way into a stream.
type Import struct {
	// Digest identifies the file's messages.
	Digest   []byte
	File     string
	Messages int64
}

// ImportProgress says how many of a file's messages are archived, and where. It is zero for a new file.
type ImportProgress struct {
	Imported          int64
	FirstSeq, NextSeq int64
	UpdatedAt         time.Time
}

// Imports keeps the progress of a stream's imports.
type Imports struct {
	db     *DB
	stream string
}

// Imports returns the imports of a stream.
func (db *DB) Imports(stream string) Imports { return Imports{db, stream} }

// Progress says how far the file with this digest has come.
func (s Imports) Progress(ctx context.Context, digest []byte) (ImportProgress, error) {
	return importProgress(ctx, s.db.pool, s.stream, digest)
}

// Outlook returns the rules and the clock that a writer would get now, without locking the stream, or an UnknownStreamError.
func (s Imports) Outlook(ctx context.Context) (current rules.Rules, clock streamtime.Clock, err error) {
	version, err := currentRules(ctx, s.db.pool, s.stream)
	if err != nil {
		return current, clock, err
	}
	if current, err = version.Rules(); err != nil {
		return current, clock, err
	}
	clock.Policy = current.Timestamping
	err = s.db.pool.QueryRow(ctx, `SELECT last_stream_ts, clock_timestamp() FROM reckon.streams WHERE name = $1`, s.stream).
		Scan(&clock.Highest, &clock.ArchivedAt)
	return current, clock, err
}

// Append archives a file's messages from number offset on, together with its progress. It leaves out
// those that an earlier or a concurrent run has archived, and lets admit refuse the others.
func (s Imports) Append(ctx context.Context, layout Layout, file Import, offset int64, messages []message.Message,
	admit func(streamtime.Clock, []message.Message) error) (progress ImportProgress, err error) {
	err = s.db.Log(s.stream).Write(ctx, layout, func(w *LogWriter) error {
		if progress, err = importProgress(ctx, w.tx, s.stream, file.Digest); err != nil {
			return err
		}
		if progress.Imported < offset {
			return errors.New("the import's row in reckon.imports was changed while it ran; run it again")
		}
		missing := messages[min(progress.Imported-offset, int64(len(messages))):]
		if len(missing) == 0 {
			return nil
		}
		if err := admit(w.Clock, missing); err != nil {
			return err
		}
		if err := w.Append(ctx, missing, Imported); err != nil {
			return err
		}
		progress, err = collectOne[ImportProgress](ctx, w.tx, `
			INSERT INTO reckon.imports (stream, digest, file, messages, imported, first_seq, next_seq, started_at, updated_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8)
			ON CONFLICT (stream, digest) DO UPDATE SET imported = $5, next_seq = $7, updated_at = $8
			RETURNING imported, first_seq, next_seq, updated_at`,
			s.stream, file.Digest, file.File, file.Messages, offset+int64(len(messages)), missing[0].Seq, w.NextSeq, w.Clock.ArchivedAt)
		return err
	})
	return progress, err
}

func importProgress(ctx context.Context, q querier, stream string, digest []byte) (ImportProgress, error) {
	progress, err := collectOne[ImportProgress](ctx, q,
		`SELECT imported, first_seq, next_seq, updated_at FROM reckon.imports WHERE stream = $1 AND digest = $2`, stream, digest)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return progress, fmt.Errorf("look up the import's progress: %w", err)
	}
	return progress, nil
}
