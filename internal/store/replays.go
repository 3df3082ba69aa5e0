package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"reckon/internal/change"
	"reckon/internal/selection"
)

// ReplayState is whether a replay runs, and how it ended.
type ReplayState string

// The states.
const (
	ReplayRunning   ReplayState = "running"
	ReplayDone      ReplayState = "done"
	ReplayCancelled ReplayState = "cancelled"
)

// ReplayRequest is what somebody asks for.
type ReplayRequest struct {
	Stream    string              `json:"stream"`
	Selection selection.Selection `json:"selection"`
	Signature
	// WorkflowID is set only for a workflow that somebody started in Temporal, under an id of their own.
	WorkflowID string `json:"workflow_id,omitempty"`
}

// Replay is a replay with how far it has come, or a dry run, which has no ID.
type Replay struct {
	ID int64 `json:"id,omitempty"`
	ReplayRequest
	// RulesVersion was the current one at the start. It is 0 in a dry run of rules that were not applied.
	RulesVersion int         `json:"rules_version"`
	State        ReplayState `json:"state"`
	// The selected messages lie from FirstSeq up to NextSeq, and those below Cursor are done.
	FirstSeq int64 `json:"first_seq"`
	NextSeq  int64 `json:"next_seq"`
	Cursor   int64 `json:"cursor"`
	// Expired is about how many messages of the range were left out because they have expired.
	Expired int64          `json:"expired"`
	Changes change.Summary `json:"changes"`
	// UnbalancedBatches failed the recount that followed their swap.
	UnbalancedBatches int64      `json:"unbalanced_batches"`
	StartedAt         time.Time  `json:"started_at"`
	AdvancedAt        *time.Time `json:"advanced_at"`
	EndedAt           *time.Time `json:"ended_at"`
	// Failure is why the latest attempt to advance failed. It is tried again for ever.
	Failure     string `json:"failure,omitempty"`
	CancelledBy string `json:"cancelled_by,omitempty"`
}

const replayColumns = ` id, stream, selection, started_by, reason, workflow_id, rules_version, state, first_seq, next_seq, cursor_seq, expired,
	changes, unbalanced_batches, started_at, advanced_at, ended_at, failure, cancelled_by `

const selectReplays = `SELECT` + replayColumns + `FROM reckon.replays `

// Fraction says how much is done, from 0 to 1.
func (r *Replay) Fraction() float64 {
	if r.NextSeq <= r.FirstSeq {
		return 1
	}
	return float64(r.Cursor-r.FirstSeq) / float64(r.NextSeq-r.FirstSeq)
}

// Warnings says, in sentences, what whoever starts the replay must not overlook.
func (r *Replay) Warnings() []string {
	warnings, become := []string{}, "became"
	if r.ID == 0 {
		become = "would become"
	}
	warn := func(count int64, text string) {
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf(text, count))
		}
	}
	warn(r.Changes.FactsToDeadLetters, "%d of the good facts "+become+" dead letters.")
	warn(r.Changes.Skipped, "%d of the messages cannot be read again, since their archived rows are lost, altered or written off. Their facts stay as they are.")
	warn(r.Expired, "%d of the messages have expired. Their facts stay as they are.")
	warn(r.UnbalancedBatches, "%d of the batches still fail their recount; `reckon reconcile` says why.")
	return warnings
}

// RefusedError means that a request cannot be met as it stands. Its text says what to do instead.
type RefusedError struct{ error }

// Replays keeps every replay for ever, since reports show them.
type Replays struct{ db *DB }

// Replays returns the replays of all streams.
func (db *DB) Replays() Replays { return Replays{db} }

// Get returns one replay, or ErrNotFound.
func (s Replays) Get(ctx context.Context, id int64) (Replay, error) {
	return collectOne[Replay](ctx, s.db.pool, selectReplays+`WHERE id = $1`, id)
}

// List returns the latest replays, newest first. An empty stream means all.
func (s Replays) List(ctx context.Context, stream string, limit int) ([]Replay, error) {
	return collect[Replay](ctx, s.db.pool, selectReplays+`WHERE $1 IN ('', stream) ORDER BY id DESC LIMIT $2`, stream, limit)
}

// Running returns the unfinished replays, of which a stream has one at most.
func (s Replays) Running(ctx context.Context) ([]Replay, error) {
	return collect[Replay](ctx, s.db.pool, selectReplays+`WHERE state = 'running'`)
}

// Plan returns a request's replay at its start, with the current rules, and writes nothing. It may return a RefusedError.
func (s Replays) Plan(ctx context.Context, request ReplayRequest) (Replay, error) {
	return planReplay(ctx, s.db.pool, request)
}

// Register records a replay, which any worker then runs. It may return a RefusedError. A workflow
// that asks twice gets the same replay.
func (s Replays) Register(ctx context.Context, request ReplayRequest) (Replay, error) {
	if request.Reason != "" {
		if err := request.Check(); err != nil {
			return Replay{}, RefusedError{err}
		}
	}
	var replay Replay
	err := s.db.write(ctx, func(tx pgx.Tx) error {
		// Retention takes this lock too, so it either sees the replay or is seen by it.
		if _, err := tx.Exec(ctx, `SELECT FROM reckon.streams WHERE name = $1 FOR UPDATE`, request.Stream); err != nil {
			return err
		}
		running, err := collectOptional[Replay](ctx, tx, selectReplays+`WHERE stream = $1 AND state = 'running'`, request.Stream)
		if running != nil {
			if replay = *running; request.WorkflowID != "" && request.WorkflowID == running.WorkflowID {
				return nil
			}
			return RefusedError{fmt.Errorf("replay %d of stream %s is still running; wait for it with `reckon replay follow %[1]d`, "+
				"or stop it with `reckon replay cancel %[1]d`", running.ID, running.Stream)}
		}
		if err != nil {
			return err
		}
		r, err := planReplay(ctx, tx, request)
		if err != nil {
			return err
		}
		replay, err = collectOne[Replay](ctx, tx, `
			INSERT INTO reckon.replays (stream, selection, started_by, reason, workflow_id, rules_version, first_seq, next_seq, cursor_seq, expired, changes)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $7, $9, $10) RETURNING`+replayColumns,
			r.Stream, &r.Selection, r.By, r.Reason, r.WorkflowID, r.RulesVersion, r.FirstSeq, r.NextSeq, r.Expired, &r.Changes)
		return err
	})
	return replay, err
}

func planReplay(ctx context.Context, q querier, request ReplayRequest) (Replay, error) {
	r, wanted := Replay{ReplayRequest: request, State: ReplayRunning, Changes: change.NewSummary(), StartedAt: time.Now()}, request.Selection
	if err := wanted.Check(); err != nil {
		return r, RefusedError{err}
	}
	current, err := currentRules(ctx, q, r.Stream)
	if _, unknown := errors.AsType[*UnknownStreamError](err); unknown {
		return r, RefusedError{err}
	} else if err != nil {
		return r, err
	}
	var retained int64
	var retainedSince *time.Time
	window := Window{wanted.From, wanted.To}
	// Messages that no batch holds yet will be read by the current rules anyway.
	err = q.QueryRow(ctx, `
		SELECT low, high, retained,
			CASE WHEN EXISTS (
				SELECT FROM reckon.batches WHERE stream = $1 AND first_seq < least(high, retained) AND next_seq > low AND last_arrival >= $2 AND first_arrival < $3
					AND first_seq >= (SELECT max(first_seq) FROM reckon.batches WHERE stream = $1 AND first_seq <= low)
			) THEN greatest(least(expired, least(high, retained) - low), 0) ELSE 0 END::bigint,
			(SELECT first_arrival FROM reckon.batches WHERE stream = $1 AND first_seq = retained)
		FROM (
			SELECT greatest(min(first_seq), $4::bigint, 0) AS low, coalesce(sum(expired), 0) AS expired,
				least(coalesce(max(next_seq), 0), $5::bigint, coalesce((SELECT next_seq FROM reckon.batches WHERE stream = $1 ORDER BY id DESC LIMIT 1), 0)) AS high,
				(SELECT coalesce(max(next_seq), 0) FROM reckon.segments WHERE stream = $1 AND expired_at IS NOT NULL) AS retained
			FROM reckon.minutes WHERE stream = $1 AND minute >= reckon.minute_of($2) AND minute < $3
		) span`, r.Stream, window.from(), window.to(), wanted.FromSeq, wanted.ToSeq).Scan(&r.FirstSeq, &r.NextSeq, &retained, &r.Expired, &retainedSince)
	switch {
	case err != nil:
		return r, fmt.Errorf("find the messages to replay: %w", err)
	case wanted.ByDeadLetters():
		r.Expired = 0 // retention keeps these
	case r.Expired > 0 && !wanted.Partial:
		return r, refuseExpired(r.Expired, retained, retainedSince)
	default:
		r.FirstSeq = max(r.FirstSeq, retained)
	}
	r.RulesVersion, r.NextSeq, r.Cursor = current.Version, max(r.NextSeq, r.FirstSeq), r.FirstSeq
	return r, nil
}

func refuseExpired(expired, retained int64, since *time.Time) error {
	start := fmt.Sprintf("seq %d", retained)
	if since != nil {
		start += ", which arrived at " + since.UTC().Format(time.RFC3339)
	}
	return RefusedError{fmt.Errorf("%d of the range's messages have expired, so their facts cannot be rebuilt and would stay as they are; "+
		"the archive starts at %s; start there, or add --partial to replay what is left", expired, start)}
}

// Cancel stops a replay after the batches that it is swapping. What it has done stays done. A replay
// that has ended is returned as it is, and one that does not exist gives ErrNotFound.
func (s Replays) Cancel(ctx context.Context, id int64, by string) (Replay, error) {
	err := s.db.write(ctx, func(tx pgx.Tx) error { return endReplay(ctx, tx, id, ReplayCancelled, by) })
	if err != nil {
		return Replay{}, fmt.Errorf("cancel replay %d: %w", id, err)
	}
	return s.Get(ctx, id)
}

func endReplay(ctx context.Context, tx pgx.Tx, id int64, state ReplayState, by string) error {
	var stream string
	var recount bool
	err := tx.QueryRow(ctx, `
		UPDATE reckon.replays SET state = $2, cancelled_by = $3, ended_at = clock_timestamp(), failure = '',
			cursor_seq = CASE WHEN $2 = 'done' THEN next_seq ELSE cursor_seq END
		WHERE id = $1 AND state = 'running' RETURNING stream, recount_problems`, id, state, by).Scan(&stream, &recount)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && !recount {
		return nil
	}
	if err != nil {
		return err
	}
	return recountProblems(ctx, tx, stream)
}

// NoteFailure lets those who follow a replay see why it stands still.
func (s Replays) NoteFailure(ctx context.Context, id int64, failure string) error {
	_, err := s.db.pool.Exec(ctx, `UPDATE reckon.replays SET failure = $2 WHERE id = $1 AND state = 'running'`, id, failure)
	return err
}
