package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

const longestSilenceReason = 1000

// Silence is planned downtime, in which a stream's or a device's alerts are not sent.
type Silence struct {
	ID     int64  `json:"id"`
	Stream string `json:"stream"`
	// Device is empty for the whole stream.
	Device    string    `json:"device,omitempty"`
	StartsAt  time.Time `json:"starts_at"`
	EndsAt    time.Time `json:"ends_at"`
	Reason    string    `json:"reason"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	// EndedBy is who cut it short, or empty.
	EndedBy string `json:"ended_by,omitempty"`
}

const silenceColumns = ` id, stream, coalesce(device, ''), starts_at, ends_at, reason, created_by, created_at, coalesce(ended_by, '') `

// Silences keeps every silence for ever, since reports show them.
type Silences struct{ db *DB }

// Silences returns the silences of all streams.
func (db *DB) Silences() Silences { return Silences{db} }

// Add stores a silence, or says in a sentence what is wrong with it. A zero StartsAt means now.
func (s Silences) Add(ctx context.Context, silence Silence) (Silence, error) {
	if silence.StartsAt.IsZero() {
		if err := s.db.pool.QueryRow(ctx, `SELECT now()`).Scan(&silence.StartsAt); err != nil {
			return Silence{}, err
		}
	}
	silence.Reason = strings.TrimSpace(silence.Reason)
	if err := silence.check(); err != nil {
		return Silence{}, err
	}
	return collectOne[Silence](ctx, s.db.pool, `
		INSERT INTO reckon.silences (stream, device, starts_at, ends_at, reason, created_by)
		VALUES ($1, nullif($2, ''), $3, $4, $5, $6) RETURNING`+silenceColumns,
		silence.Stream, silence.Device, silence.StartsAt, silence.EndsAt, silence.Reason, silence.CreatedBy)
}

func (s Silence) check() error {
	switch all := s.Stream + s.Device + s.Reason + s.CreatedBy; {
	case s.Reason == "":
		return errors.New("a silence needs a reason, which reports will show")
	case utf8.RuneCountInString(s.Reason) > longestSilenceReason:
		return fmt.Errorf("the reason is too long; keep it to %d characters", longestSilenceReason)
	case !utf8.ValidString(all) || strings.ContainsRune(all, 0):
		return errors.New("the reason or a name is not valid text; write it in UTF-8")
	case !s.EndsAt.After(s.StartsAt):
		return errors.New("the silence would end before it starts; give a later end")
	}
	return nil
}

// End cuts a silence short, or cancels one that has not begun. It returns ErrNotFound if there is
// no such silence, or if it is over.
func (s Silences) End(ctx context.Context, id int64, by string) (Silence, error) {
	return collectOne[Silence](ctx, s.db.pool, `
		UPDATE reckon.silences SET ends_at = greatest(starts_at, now()), ended_by = $2
		WHERE id = $1 AND ends_at > now() AND ended_by IS NULL RETURNING`+silenceColumns, id, by)
}

// During lists the silences that touch the window, in order of their start. An empty stream means all.
// Window{From: now} gives those in force and those to come.
func (s Silences) During(ctx context.Context, stream string, window Window) ([]Silence, error) {
	return collect[Silence](ctx, s.db.pool, `SELECT`+silenceColumns+`FROM reckon.silences
		WHERE $1 IN ('', stream) AND ends_at > $2 AND starts_at < $3 AND ends_at > starts_at ORDER BY starts_at, id`,
		stream, window.from(), window.to())
}
