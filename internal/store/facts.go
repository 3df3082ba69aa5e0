package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"reckon/internal/decode"
)

type pendingFact struct {
	decode.Fact
	seq    int64
	signal *signal
}

// refusedFact is a fact that PostgreSQL would not take, with the dead letter that stands for it.
type refusedFact struct {
	pendingFact
	letter decode.DeadLetter
}

// factRef is what gets sorted, since a pendingFact is large.
type factRef struct {
	signalID int64
	index    int32
	hash     int32
}

func (w *BatchWriter) flushFacts(ctx context.Context) error {
	r := w.results
	if len(r.facts) == 0 {
		return nil
	}
	if err := r.signals.resolve(ctx, w.tx, r.stream, r.facts); err != nil {
		return err
	}
	refs := make([]factRef, len(r.facts))
	for i := range r.facts {
		f := &r.facts[i]
		refs[i] = factRef{signalID: f.signal.ID, index: int32(i), hash: factHash(f.seq, f.signal.ID, &f.Fact)}
		v := w.verdict(f.seq)
		v.facts++
		v.sum += int64(refs[i].hash)
		w.factDays.add(f.Time)
	}
	// In this order each index page is visited once, and a signal's readings lie together.
	slices.SortFunc(refs, func(a, b factRef) int {
		if a.signalID != b.signalID {
			return cmp.Compare(a.signalID, b.signalID)
		}
		return int(a.index - b.index)
	})
	err := w.copyAccepted(ctx, refs)
	clear(r.facts)
	r.facts = r.facts[:0]
	return err
}

// copyAccepted writes the facts. One that PostgreSQL refuses fails the whole COPY, so it is found
// by halving, and becomes a dead letter.
func (w *BatchWriter) copyAccepted(ctx context.Context, refs []factRef) error {
	if _, err := w.tx.Exec(ctx, `SAVEPOINT facts`); err != nil {
		return err
	}
	err := w.copyFacts(ctx, refs)
	complaint, refused := refusal(err)
	if !refused {
		if err == nil {
			_, err = w.tx.Exec(ctx, `RELEASE facts`)
		}
		return err
	}
	if _, err := w.tx.Exec(ctx, `ROLLBACK TO facts; RELEASE facts`); err != nil {
		return err
	}
	if len(refs) == 1 {
		w.reject(refs[0], complaint)
		return nil
	}
	if err := w.copyAccepted(ctx, refs[:len(refs)/2]); err != nil {
		return err
	}
	return w.copyAccepted(ctx, refs[len(refs)/2:])
}

func (w *BatchWriter) reject(ref factRef, complaint string) {
	f := &w.results.facts[ref.index]
	v := w.verdict(f.seq)
	v.facts--
	v.sum -= int64(ref.hash)
	v.outcome = decode.Partial
	if v.facts == 0 {
		v.outcome = decode.Dead
	}
	letter := decode.Rejected(f.Fact, complaint)
	w.addLetter(f.seq, letter)
	w.refused = append(w.refused, refusedFact{*f, letter})
}

func (w *BatchWriter) copyFacts(ctx context.Context, refs []factRef) error {
	b := &w.results.buffer
	b.reset()
	for _, ref := range refs {
		f := &w.results.facts[ref.index]
		b.row(9)
		b.instant(f.Time)
		b.bigint(ref.signalID)
		b.bigint(f.seq)
		b.bigint(w.batchOf(f.seq))
		if f.HasValue {
			b.double(f.Value)
		} else {
			b.null()
		}
		b.integer(w.streamID)
		b.smallint(int16(f.TimeSource))
		b.textOrNull(f.Text)
		b.textOrNull(string(f.Quality))
	}
	return b.send(ctx, w.tx, `reckon.facts (time, signal_id, seq, batch_id, value, stream_id, time_source, value_text, quality)`)
}

// factWindows returns up to two ranges of time that hold the facts of some batches. Only a bound on
// time keeps a query out of a hypertable's other chunks.
func factWindows(ctx context.Context, q querier, stream string, firstBatch, lastBatch int64) ([]Window, error) {
	return collect[Window](ctx, q, `
		SELECT w.* FROM reckon.cover((SELECT range_agg(fact_times) FROM reckon.batches WHERE stream = $1 AND id BETWEEN $2 AND $3)) c,
			LATERAL (VALUES (c.early_from, c.early_to), (c.late_from, c.late_to)) w (low, high)
		WHERE low IS NOT NULL`, stream, firstBatch, lastBatch)
}

// dayset holds the UTC days on which a batch has facts.
type dayset struct {
	days   map[int64]struct{}
	latest int64
}

const secondsPerDay = 24 * 60 * 60

func (s *dayset) add(t time.Time) {
	seconds := t.Unix()
	day := seconds / secondsPerDay
	if seconds%secondsPerDay < 0 {
		day--
	}
	if s.days == nil {
		s.days = map[int64]struct{}{}
	} else if day == s.latest {
		return
	}
	s.days[day], s.latest = struct{}{}, day
}

func (s *dayset) ranges() pgtype.Multirange[pgtype.Range[time.Time]] {
	ranges := pgtype.Multirange[pgtype.Range[time.Time]]{}
	for _, day := range slices.Sorted(maps.Keys(s.days)) {
		ranges = append(ranges, pgtype.Range[time.Time]{
			Lower: time.Unix(day*secondsPerDay, 0), LowerType: pgtype.Inclusive,
			Upper: time.Unix((day+1)*secondsPerDay, 0), UpperType: pgtype.Exclusive, Valid: true,
		})
	}
	return ranges
}
