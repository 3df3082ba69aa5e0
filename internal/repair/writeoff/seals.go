package writeoff

import (
	"context"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/repair/seal"
	"reckon/internal/store/books"
	"reckon/internal/store/pg"
	"reckon/internal/store/rollups"
	"reckon/internal/store/seals"
)

// writeOffSealed brings the seals up to what the books have accepted. It also takes what only the seals can see, such
// as facts that were removed after their messages had expired.
func (r *writeOffRun) writeOffSealed(ctx context.Context) error {
	return seal.WriteOff{
		Stream: r.Stream, Window: r.Window, Transact: r.transact, Accept: r.accept,
		Taken: func(within seals.Range) bool { return r.takenBy(within) != nil },
	}.Run(ctx, r.db)
}

// takenBy returns a write-off of this run that has messages within a range, or nil.
func (r *writeOffRun) takenBy(within seals.Range) *books.WriteOff {
	for i := range r.done {
		if slices.ContainsFunc(r.taken[r.done[i].Kind], func(seqs model.SeqRange) bool {
			return seqs.First < within.NextSeq && seqs.Next > within.FirstSeq
		}) {
			return &r.done[i]
		}
	}
	return nil
}

func (r *writeOffRun) accept(ctx context.Context, tx pg.Tx, loss seal.Loss) (id int64, accepted bool, err error) {
	if off := r.takenBy(loss.Range); off != nil {
		return off.ID, true, nil
	}
	if loss.Live && !loss.Balanced {
		// The books have seen this damage, and left it to a replay or to a write-off of another time.
		return 0, false, nil
	}
	if loss.OnlyFacts && !r.Results {
		r.mendable += loss.Messages
		return 0, false, nil
	}
	seqs := model.SeqRange{First: loss.FirstSeq, Next: loss.NextSeq}
	if err := rollups.DoubtHours(ctx, tx, r.Stream, seqs, loss.Window); err != nil {
		return 0, false, err
	}
	err = r.record(ctx, tx, books.ChangedSinceSeal, loss.Messages, nil, loss.Window.From, loss.Window.To.Add(-time.Minute))
	return r.done[slices.IndexFunc(r.done, func(w books.WriteOff) bool { return w.Kind == books.ChangedSinceSeal })].ID,
		true, err
}
