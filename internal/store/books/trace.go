package books

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/archive"
	"reckon/internal/store/cold"
	"reckon/internal/store/erasures"
	"reckon/internal/store/ledger"
	"reckon/internal/store/pg"
	"reckon/internal/store/rollups"
)

// Trace is the whole story of one message.
type Trace struct {
	Stream string
	Seq    int64
	archive.Found
	// File names its cold file, or is empty.
	File string
	// Batch is its row of the ledger, which may be a merged one. It is nil while the message waits for a batch.
	Batch *ledger.Batch
	// BatchID is that of its own batch, or nil if it has none or if that went with the merge.
	BatchID *int64
	// Outcome may also be InFlight, WrittenOff or Forgotten.
	Outcome model.Outcome
	// RulesVersion is that which last read the message, or 0.
	RulesVersion int
	// Replay is the one that last changed its facts or dead letters, or nil.
	Replay      *TracedReplay
	WriteOff    *TracedWriteOff
	Erasure     *erasures.Erasure
	Facts       []TracedFact
	DeadLetters []TracedLetter
	// DroppedBefore is zero unless retention has dropped facts of the message, which were all older than this.
	DroppedBefore time.Time

	// gave is how many facts the ledger has for the message.
	gave int64
}

// TracedReplay names a replay.
type TracedReplay struct {
	ID int64 `json:"id"`
	model.Signature
	StartedAt time.Time `json:"started_at"`
}

// TracedWriteOff says why a message is out of the books.
type TracedWriteOff struct {
	model.Signature
	At time.Time `json:"at"`
}

// TracedFact is a row of the view readings.
type TracedFact struct {
	Device     string    `json:"device"`
	Signal     string    `json:"signal"`
	Time       time.Time `json:"time"`
	TimeSource string    `json:"time_source"`
	Value      *float64  `json:"value"`
	ValueText  *string   `json:"value_text"`
	Quality    *string   `json:"quality"`
	Unit       *string   `json:"unit"`
}

// TracedLetter is a dead letter that the message has or had.
type TracedLetter struct {
	Device string     `json:"device"`
	Code   model.Code `json:"code"`
	Reason string     `json:"reason"`
	// State is open, dismissed or resolved.
	State     string `json:"state"`
	ProblemID *int64 `json:"problem"`
	// The fields below are about the dismissal, or the replay that resolved it.
	ClosedAt  *time.Time `json:"closed_at,omitempty"`
	ClosedBy  string     `json:"closed_by,omitempty"`
	ClosedFor string     `json:"closed_for,omitempty"`
	ReplayID  *int64     `json:"replay,omitempty"`
}

// Forgotten is the outcome of a message that gave no rows, once its batch is merged and no cold file has the detail.
const Forgotten model.Outcome = "expired"

// Trace returns one message's story, also after it has expired, or ErrNotFound if no message has the seq.
func (b Books) Trace(ctx context.Context, stream string, seq int64) (t Trace, err error) {
	desk := b.Cold.Desk()
	err = desk.Do(ctx, func() error {
		t = Trace{Stream: stream, Seq: seq, Outcome: model.InFlight, Facts: []TracedFact{}}
		return b.DB.Snapshot(ctx, func(tx pg.Tx) error { return t.find(ctx, tx, desk) })
	})
	if err != nil {
		return t, fmt.Errorf("trace seq %d: %w", seq, err)
	}
	return t, nil
}

func (t *Trace) find(ctx context.Context, tx pg.Tx, desk *cold.Desk) error {
	block, err := desk.Recall(ctx, tx, t.Stream, t.Seq, false)
	switch {
	case err != nil:
	case block != nil:
		t.File = block.File.Name()
		t.Found, err = archive.FindRecalled(ctx, tx, block, t.Seq)
	default:
		t.Found, err = archive.Find(ctx, tx, t.Stream, t.Seq)
	}
	if err != nil {
		return err
	}
	if t.Erasure, err = erasures.Of(ctx, tx, t.Stream, t.Seq); err != nil {
		return err
	}
	entry, err := t.findBatch(ctx, tx, block)
	if entry != nil {
		t.gave = entry.Facts
	}
	if err == nil {
		err = errors.Join(t.findFacts(ctx, tx), t.findLetters(ctx, tx))
	}
	switch {
	case t.Batch == nil && t.Custody == archive.Expired:
		// A refill found no file for it.
		t.Outcome = Forgotten
		return err
	case err != nil || t.Batch == nil || t.Batch.State == ledger.Cut:
		return err
	case entry == nil:
		return t.inferOutcome(ctx, tx)
	}
	return t.findOutcome(ctx, tx, entry)
}

// findBatch returns the message's entry, or nil if it has none yet or any more.
func (t *Trace) findBatch(ctx context.Context, tx pg.Tx, block *cold.Recalled) (*ledger.Entry, error) {
	batch, err := ledger.BatchAt(ctx, tx, t.Stream, t.Seq)
	if err != nil || batch == nil {
		return nil, err
	}
	if t.Batch = batch; batch.FirstID == nil {
		t.BatchID = &batch.ID
	} else if block != nil && t.Message != nil {
		t.BatchID = &block.BatchOf(t.Seq).ID
	}
	switch {
	case block != nil:
		return block.Entry(t.Seq), nil
	case batch.State == ledger.Cut || batch.FirstID != nil:
		return nil, nil
	}
	r, err := ledger.LoadRange(ctx, tx, t.Stream, batch.ID, batch.ID, false)
	if err != nil {
		return nil, err
	}
	return r.Entry(t.Seq), nil
}

// inferOutcome goes by the message's rows, and by the totals of its merged batches.
func (t *Trace) inferOutcome(ctx context.Context, tx pg.Tx) error {
	hasLetters := slices.ContainsFunc(t.DeadLetters, func(l TracedLetter) bool { return l.State != "resolved" })
	switch totals := t.Batch.Outcomes; {
	case t.Erasure != nil:
		t.Outcome = model.Ignored
	case hasLetters && (len(t.Facts) > 0 || totals.Dead == 0):
		t.Outcome = model.Partial
	case hasLetters && !t.DroppedBefore.IsZero() && totals.Partial > 0:
		t.Outcome = Forgotten
	case hasLetters:
		t.Outcome = model.Dead
	case len(t.Facts) > 0 || totals.Ignored+totals.Duplicate == 0:
		t.Outcome = model.Stored
	default:
		t.Outcome = Forgotten
	}
	err := t.findWriteOff(ctx, tx)
	if t.WriteOff != nil {
		t.Outcome = model.WrittenOff
	}
	return err
}

func (t *Trace) findOutcome(ctx context.Context, tx pg.Tx, v *ledger.Entry) (err error) {
	if v.Outcome != "" {
		t.Outcome, t.RulesVersion = v.Outcome, int(v.RulesVersion)
	}
	if v.ReplayID != 0 {
		t.Replay, err = pg.CollectOptional[TracedReplay](ctx, tx, `
			SELECT id, started_by, reason, started_at FROM reckon.replays WHERE id = $1`, v.ReplayID)
		if err != nil {
			return err
		}
	}
	if v.Outcome == model.WrittenOff {
		err = t.findWriteOff(ctx, tx)
	}
	return err
}

func (t *Trace) findWriteOff(ctx context.Context, tx pg.Tx) (err error) {
	t.WriteOff, err = pg.CollectOptional[TracedWriteOff](ctx, tx, `
		SELECT written_off_by, reason, written_off_at FROM reckon.write_offs WHERE stream = $1 AND seqs @> $2::bigint
		ORDER BY id LIMIT 1`, t.Stream, t.Seq)
	return err
}

func (t *Trace) findFacts(ctx context.Context, tx pg.Tx) error {
	if t.Batch == nil {
		return nil
	}
	first, last := *cmp.Or(t.BatchID, t.Batch.FirstID), *cmp.Or(t.BatchID, &t.Batch.ID)
	windows, err := ledger.FactWindows(ctx, tx, t.Stream, first, last)
	for i := 0; err == nil && i < len(windows); i++ {
		var facts []TracedFact
		facts, err = pg.Collect[TracedFact](ctx, tx, `
			SELECT s.device, s.name, f.time, coalesce(reckon.time_source_name(f.time_source), ''), f.value,
				f.value_text, f.quality, s.unit
			FROM reckon.facts f JOIN reckon.signals s ON s.id = f.signal_id
			WHERE f.batch_key BETWEEN (SELECT reckon.batch_key(id, $2) FROM reckon.streams WHERE name = $1)
					AND (SELECT reckon.batch_key(id, $3) FROM reckon.streams WHERE name = $1)
				AND f.seq = $4 AND f.time >= $5 AND f.time < $6
			ORDER BY f.time, s.device, s.name`, t.Stream, first, last, t.Seq, pg.From(windows[i]), pg.To(windows[i]))
		t.Facts = append(t.Facts, facts...)
	}
	// Without the message's entry, only one that has no facts left is taken to have lost some.
	if forgotten := t.Batch.FirstID != nil && t.File == ""; err == nil && t.Erasure == nil &&
		(int64(len(t.Facts)) < t.gave || forgotten && len(t.Facts) == 0) {
		t.DroppedBefore, err = rollups.DroppedBefore(ctx, tx, t.Stream, t.Batch.ID, t.Batch.ID)
	}
	return err
}

func (t *Trace) findLetters(ctx context.Context, tx pg.Tx) (err error) {
	t.DeadLetters, err = pg.Collect[TracedLetter](ctx, tx, `
		SELECT l.device, l.code, l.reason, l.state, p.id, l.closed_at, coalesce(l.closed_by, ''),
			coalesce(l.closed_for, ''), l.replay_id
		FROM (
			SELECT d.device, d.code, d.reason, CASE WHEN d.dismissal_id IS NULL THEN 'open' ELSE 'dismissed' END AS state,
				s.dismissed_at AS closed_at, s.dismissed_by AS closed_by, s.reason AS closed_for, NULL::bigint AS replay_id
			FROM reckon.dead_letters d LEFT JOIN reckon.dismissals s ON s.id = d.dismissal_id WHERE d.stream = $1 AND d.seq = $2
			UNION ALL
			SELECT d.device, d.code, d.reason, 'resolved', d.resolved_at, r.started_by, r.reason, d.replay_id
			FROM reckon.resolved_dead_letters d LEFT JOIN reckon.replays r ON r.id = d.replay_id
			WHERE d.stream = $1 AND d.seq = $2
		) l LEFT JOIN reckon.problems p ON p.stream = $1 AND p.code = l.code AND p.device = l.device
		ORDER BY l.closed_at NULLS FIRST, l.device, l.code, l.reason`, t.Stream, t.Seq)
	return err
}
