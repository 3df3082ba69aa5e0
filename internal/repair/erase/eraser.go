package erase

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/internal/model"
	"reckon/internal/repair/seal"
	"reckon/internal/store/acts"
	"reckon/internal/store/archive"
	"reckon/internal/store/books"
	"reckon/internal/store/cold"
	"reckon/internal/store/erasures"
	"reckon/internal/store/ledger"
	"reckon/internal/store/names"
	"reckon/internal/store/pg"
	"reckon/internal/store/problems"
	"reckon/internal/store/rollups"
	"reckon/internal/store/seals"
	"reckon/internal/text/printable"
)

// eraser is one attempt at the transaction, which holds the stream's results.
type eraser struct {
	Request
	tx   pg.Tx
	desk *cold.Desk

	plan  Plan
	parts []part
	tally ledger.MinuteTally
	// hours are the rollups that must be worked out again.
	hours []rollups.Hour
	named names.Erased
	words []string
}

// partErased returns the requested messages that are not erased yet, and those that are.
func (e *eraser) partErased(ctx context.Context, q pg.Querier) (wanted, erased []int64, err error) {
	known, err := erasures.Within(ctx, q, e.Stream, model.SeqRange{First: e.Seqs[0], Next: e.Seqs[len(e.Seqs)-1] + 1})
	erased = []int64{}
	for _, seq := range e.Seqs {
		if _, found := known[seq]; found {
			erased = append(erased, seq)
		} else {
			wanted = append(wanted, seq)
		}
	}
	return wanted, erased, err
}

func (e *eraser) run(ctx context.Context) error {
	if err := e.lock(ctx); err != nil {
		return err
	}
	wanted, erased, err := e.partErased(ctx, e.tx)
	if e.plan, e.tally = newPlan(e.Request, erased), (ledger.MinuteTally{}); err != nil || len(wanted) == 0 {
		return err
	}
	e.Seqs = wanted
	amendment, err := seal.Amend(ctx, e.tx, e.Stream)
	for rest := wanted; err == nil && len(rest) > 0; {
		rest, err = e.takePart(ctx, rest)
	}
	if err == nil {
		err = e.eraseLetters(ctx)
	}
	if err == nil {
		err = amendment.Rewrite(ctx, e.places(), func() error { return e.eraseRows(ctx) })
	}
	if err == nil {
		err = e.eraseNames(ctx, amendment)
	}
	if err == nil {
		err = e.quotes().Clear(ctx, e.tx)
	}
	switch {
	case err != nil:
		return err
	case e.DryRun:
		return errDryRun
	}
	return e.record(ctx, amendment)
}

// lock keeps out retention, write-offs, merges of batches and the start of a replay.
func (e *eraser) lock(ctx context.Context) error {
	locks := []func(context.Context, pg.Tx, string) error{books.LockWriteOffs, ledger.LockMerges, rollups.Lock}
	for _, lock := range locks {
		if err := lock(ctx, e.tx, e.Stream); err != nil {
			return err
		}
	}
	switch o, err := (names.Names{Tx: e.tx, Stream: e.Stream}).Obstacles(ctx); {
	case err != nil:
		return err
	case o.Replay != 0:
		return model.Refuse("replay %d is still running; wait for it, or cancel it", o.Replay)
	case o.OldWorker != "":
		return model.Refuse("the worker on %s is of an older release, which knows no erased messages; upgrade it first",
			o.OldWorker)
	}
	return nil
}

func (e *eraser) message(seq int64) *Message {
	at, _ := slices.BinarySearch(e.Seqs, seq)
	return &e.plan.Messages[at]
}

func (e *eraser) eraseLetters(ctx context.Context) error {
	letters, err := problems.Erase(ctx, e.tx, e.Stream, e.Seqs)
	for _, l := range letters {
		e.message(l.Seq).DeadLetters += l.Open + l.Dismissed
		// An alert quotes a reason after "CODE from DEVICE".
		e.named.Devices, e.words = append(e.named.Devices, l.Device), append(e.words, l.Code+" from ")
	}
	return err
}

// places lists where the seals cover what PostgreSQL holds of the messages.
func (e *eraser) places() (places []seal.Place) {
	for _, p := range e.parts {
		for _, given := range p.given {
			places = append(places, seal.Place{Seq: given.Seq, Hour: given.Hour})
		}
	}
	for _, m := range e.plan.Messages {
		if m.Custody == archive.InArchive {
			places = append(places, seal.Place{Seq: m.Seq, Hour: m.ArrivedAt, Message: true})
		}
	}
	slices.SortFunc(places, func(a, b seal.Place) int { return cmp.Compare(a.Seq, b.Seq) })
	return places
}

func (e *eraser) eraseRows(ctx context.Context) (err error) {
	for i := 0; err == nil && i < len(e.parts); i++ {
		err = e.erasePart(ctx, &e.parts[i])
	}
	if err == nil {
		e.plan.Needed, err = archive.EraseCopies(ctx, e.tx, e.Stream, e.Seqs)
	}
	if err != nil {
		return err
	}
	return rollups.Refresh(ctx, e.tx, e.Stream, e.hours)
}

// eraseNames removes the signals and devices that only these messages had, since their names came from them too.
func (e *eraser) eraseNames(ctx context.Context, amendment *seal.Amendment) error {
	// This allows for a worker's clock, which gives the arrival, beside the database's.
	const skew = time.Minute
	n, named := names.Names{Tx: e.tx, Stream: e.Stream}, &e.named
	named.Since = e.plan.Messages[0].ArrivedAt
	for _, m := range e.plan.Messages {
		named.Topics = append(named.Topics, m.Topic)
		named.Since = slices.MinFunc([]time.Time{named.Since, m.ArrivedAt.Add(-skew)}, time.Time.Compare)
		named.Until = slices.MaxFunc([]time.Time{named.Until, m.ArrivedAt}, time.Time.Compare)
	}
	for _, h := range e.hours {
		named.Signals = append(named.Signals, h.Signal)
	}
	signals, err := n.SignalsOf(ctx, *named)
	if err != nil {
		return fmt.Errorf("find the signals that have nothing left: %w", err)
	}
	var gone []seals.Name
	for _, s := range signals {
		gone = append(gone, seals.Name{ID: s.ID, Device: s.Device, Name: s.Name})
		named.Devices = append(named.Devices, s.Device)
	}
	e.plan.Signals = append(e.plan.Signals, signals...)
	if len(gone) > 0 {
		if err = amendment.Forget(ctx, gone); err == nil {
			err = n.Remove(ctx, signals)
		}
	}
	if err == nil {
		err = n.ReplaceSources(ctx, *named)
	}
	if err == nil {
		e.plan.Devices, err = n.RemoveDevicesOf(ctx, *named)
	}
	if err == nil {
		err = n.Stamp(ctx)
	}
	return err
}

func (e *eraser) quotes() erasures.Quotes {
	// An alert shows at least this much of a name.
	const shownCharacters = 100
	shown := func(name string) string { return strings.TrimSuffix(printable.Short(name, shownCharacters), "…") }
	q := erasures.Quotes{Stream: e.Stream, Seqs: e.Seqs, Topics: e.named.Topics, Since: e.named.Since,
		Words: e.words, Devices: e.plan.Devices}
	for _, device := range e.plan.Devices {
		q.Words = append(q.Words, shown(device))
	}
	for _, s := range e.plan.Signals {
		q.Signals, q.Words = append(q.Signals, [2]string{s.Device, s.Name}), append(q.Words, shown(s.Name))
	}
	return q
}

// record names the messages by seq alone, since an act can never be erased.
func (e *eraser) record(ctx context.Context, amendment *seal.Amendment) (err error) {
	records := make([]erasures.Message, len(e.plan.Messages))
	for i, m := range e.plan.Messages {
		records[i] = m.Message
	}
	if e.plan.Act, err = acts.Record(ctx, e.tx, e.Stream, acts.Erase, e.Signature, e.plan.What()); err != nil {
		return err
	}
	if err := erasures.Record(ctx, e.tx, e.Stream, e.plan.Act, records); err != nil {
		return fmt.Errorf("record the erasure: %w", err)
	}
	if err := e.tally.Save(ctx, e.tx, e.Stream); err != nil {
		return err
	}
	return amendment.Seal(ctx, e.plan.Act)
}
