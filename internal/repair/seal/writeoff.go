package seal

import (
	"context"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/acts"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// Loss is a sealed range whose rows are not as sealed, or are in doubt.
type Loss struct {
	seals.Range
	// Window holds the hours concerned.
	Window model.Window
	// Live means that its messages are in the archive, and Balanced that it then meets the ledger.
	Live, Balanced bool
	// Messages is how many it concerns at most. A seal cannot tell which rows of an hour differ.
	Messages int64
	// OnlyFacts means that its messages are as sealed.
	OnlyFacts bool
}

// WriteOff is an operator's word that sealed rows shall stand as they are.
type WriteOff struct {
	Stream string
	Window model.Window
	// Taken reports whether the books have just written off any messages of a range. All its hours then count.
	Taken func(seals.Range) bool
	// Transact runs a transaction, or rolls it back in a dry run.
	Transact func(context.Context, func(context.Context, pg.Tx) error) error
	// Accept puts a loss on record and returns the id of the write-off, or declines it.
	Accept func(context.Context, pg.Tx, Loss) (id int64, accepted bool, err error)
}

// Run seals again, as they are, the rows of each loss that is accepted.
func (w WriteOff) Run(ctx context.Context, db *store.DB) error {
	if err := locked(ctx, db, w.Stream, func(tx pg.Tx) error { return AfterReplay(ctx, tx, w.Stream) }); err != nil {
		return err
	}
	return eachRange(ctx, db, w.Stream, 0, func(s *seals.Sealed) (bool, error) {
		span := seals.SpanOf(w.Window)
		if w.Taken(s.Range) {
			span = seals.SpanOf(model.Window{})
		}
		whole := seals.Entry{Messages: s.Messages, Facts: s.Facts, Doubt: s.Doubt}
		if len(whole.Touches().Within(span)) == 0 {
			return true, nil
		}
		return true, w.Transact(ctx, func(ctx context.Context, tx pg.Tx) error { return w.one(ctx, tx, s.Range, span) })
	})
}

func (w WriteOff) one(ctx context.Context, tx pg.Tx, r seals.Range, span seals.Span) error {
	s, err := reload(ctx, tx, w.Stream, r)
	if err != nil || s == nil {
		return err
	}
	e, booked, err := differences(ctx, tx, w.Stream, s, span)
	hours := e.Touches()
	if err != nil || len(hours) == 0 {
		return err
	}
	loss := Loss{Range: r, Window: hours.Cover(1)[0].Window(), Live: booked.Live, OnlyFacts: len(e.Messages) == 0,
		Messages: concerned(s, &e)}
	if booked.Live {
		unbalanced, err := seals.Recount(ctx, tx, w.Stream, r, booked)
		if err != nil {
			return err
		}
		loss.Balanced = len(unbalanced) == 0
	}
	id, accepted, err := w.Accept(ctx, tx, loss)
	if err != nil || !accepted {
		return err
	}
	if e.Cause, err = seals.ActOf(ctx, tx, string(acts.WriteOff), id); err != nil {
		return err
	}
	if booked.Live && !loss.Balanced {
		// Part of the damage was not written off, and must not be sealed as good along with the rest.
		if e.Doubt, err = doubt(ctx, tx, w.Stream, r, booked); err == nil {
			err = seals.SaveReview(ctx, tx, w.Stream, r, 0, nil)
		}
	} else if e.Cleared != nil {
		err = seals.EndReview(ctx, tx, w.Stream, r.FirstSeq)
	}
	if err != nil {
		return err
	}
	return seals.Append(ctx, tx, e)
}

func concerned(s *seals.Sealed, e *seals.Entry) (rows int64) {
	if e.Cleared != nil {
		return s.NextSeq - s.FirstSeq
	}
	for hour, found := range e.Messages {
		rows += max(found.Rows, s.Messages[hour].Rows)
	}
	for hour, found := range e.Facts {
		rows += max(found.Rows, s.Facts[hour].Rows)
	}
	return min(rows, s.NextSeq-s.FirstSeq)
}
