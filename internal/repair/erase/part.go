package erase

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"reckon/internal/model"
	"reckon/internal/store/archive"
	"reckon/internal/store/cold"
	"reckon/internal/store/facts"
	"reckon/internal/store/ledger"
	"reckon/internal/store/pg"
	"reckon/internal/store/rollups"
)

// part is those of the messages that share a row of the ledger, or a block of a cold file.
type part struct {
	facts.Origin
	batch ledger.Batch
	given []facts.Given
	// forgotten means that the batch is merged, and that no cold file says what each message gave.
	forgotten bool
}

// takePart looks up the first few of some messages, takes their rows out of the ledger, and returns the rest.
func (e *eraser) takePart(ctx context.Context, seqs []int64) (rest []int64, err error) {
	p := part{}
	if p.batch, err = e.finishedBatch(ctx, seqs[0]); err != nil {
		return nil, err
	}
	p.Stream, p.FirstBatch, p.LastBatch = e.Stream, *cmp.Or(p.batch.FirstID, &p.batch.ID), p.batch.ID
	next := p.batch.NextSeq
	var entries *ledger.Range
	block, err := e.desk.Recall(ctx, e.tx, e.Stream, seqs[0], true)
	switch {
	case errors.Is(err, cold.ErrDeskFull):
		return nil, model.Refuse("these messages lie in more than %d cold files; erase them in parts", mostFiles)
	case err != nil:
	case block != nil:
		entries, next = block.Range, block.NextSeq
		p.FirstBatch, p.LastBatch = block.Batches[0].ID, block.Batches[len(block.Batches)-1].ID
	case p.batch.FirstID == nil:
		entries, err = ledger.LoadRange(ctx, e.tx, e.Stream, p.batch.ID, p.batch.ID, true)
	}
	count, _ := slices.BinarySearch(seqs, next)
	p.Seqs, p.forgotten = seqs[:count], entries == nil
	for i := 0; err == nil && i < count; i++ {
		err = e.addMessage(ctx, seqs[i], block, entries)
	}
	if err == nil {
		err = e.findFacts(ctx, &p, entries)
	}
	if err == nil && entries != nil {
		for _, seq := range p.Seqs {
			entries.Erase(seq, e.tally)
		}
		err = entries.Save(ctx, e.tx)
	}
	e.parts = append(e.parts, p)
	return seqs[count:], err
}

func (e *eraser) finishedBatch(ctx context.Context, seq int64) (ledger.Batch, error) {
	batch, err := ledger.BatchAt(ctx, e.tx, e.Stream, seq)
	if err == nil && batch != nil && batch.State == ledger.Reconciled {
		return *batch, nil
	}
	if err == nil {
		_, err = archive.Find(ctx, e.tx, e.Stream, seq)
	}
	if errors.Is(err, pg.ErrNotFound) {
		return ledger.Batch{}, model.Refuse("the stream %s has no message with seq %d, so nothing was erased", e.Stream, seq)
	}
	return ledger.Batch{}, cmp.Or(err,
		model.Refuse("seq %d is still in flight, so nothing was erased; try again once a worker has read it", seq))
}

func (e *eraser) addMessage(ctx context.Context, seq int64, block *cold.Recalled, entries *ledger.Range) (err error) {
	var m Message
	var found archive.Found
	if block != nil {
		m.File = block.File.Name()
		found, err = archive.FindRecalled(ctx, e.tx, block, seq)
	} else {
		found, err = archive.Find(ctx, e.tx, e.Stream, seq)
	}
	switch m.Seq, m.Custody = seq, found.Custody; {
	case err != nil:
	case found.Message != nil:
		m.ArrivedAt, m.Topic, m.Bytes = found.Message.ArrivedAt, found.Message.Topic, len(found.Message.Payload)
	case entries != nil && entries.Entry(seq).ArrivedAt.Unix() > 0:
		m.ArrivedAt = entries.Entry(seq).ArrivedAt.UTC()
	default:
		m.ArrivedAt, err = ledger.MinuteOf(ctx, e.tx, e.Stream, seq)
	}
	e.plan.Messages = append(e.plan.Messages, m)
	return err
}

func (e *eraser) findFacts(ctx context.Context, p *part, entries *ledger.Range) (err error) {
	if p.given, err = p.Given(ctx, e.tx); err != nil {
		return err
	}
	for _, given := range p.given {
		m := e.message(given.Seq)
		if m.Facts += given.Facts; m.FirstTime == nil || given.First.Before(*m.FirstTime) {
			m.FirstTime = &given.First
		}
		if m.LastTime == nil || given.Last.After(*m.LastTime) {
			m.LastTime = &given.Last
		}
		e.hours = append(e.hours, rollups.Hour{Signal: given.Signal, Start: given.Hour})
	}
	lacksFacts := func(seq int64) bool { return entries == nil || e.message(seq).Facts < entries.Entry(seq).Facts }
	if !slices.ContainsFunc(p.Seqs, lacksFacts) {
		return nil
	}
	return e.eraseDropped(ctx, p)
}

// eraseDropped clears what rollups keep of the facts that retention has dropped.
func (e *eraser) eraseDropped(ctx context.Context, p *part) error {
	before, err := rollups.DroppedBefore(ctx, e.tx, e.Stream, p.FirstBatch, p.LastBatch)
	if err != nil || before.IsZero() {
		return err
	}
	e.plan.Dropped = true
	windows, err := ledger.FactWindows(ctx, e.tx, e.Stream, p.FirstBatch, p.LastBatch)
	for i := 0; err == nil && i < len(windows); i++ {
		var hours []rollups.Hour
		hours, err = rollups.EraseDropped(ctx, e.tx, e.Stream, p.Seqs, windows[i].From, windows[i].To)
		e.hours = append(e.hours, hours...)
	}
	return err
}

func (e *eraser) erasePart(ctx context.Context, p *part) (err error) {
	if len(p.given) > 0 {
		err = p.Delete(ctx, e.tx, p.given)
	}
	var facts, letters int64
	for _, seq := range p.Seqs {
		m := e.message(seq)
		if facts, letters = facts+m.Facts, letters+m.DeadLetters; err == nil && m.Custody == archive.InArchive {
			err = archive.EraseRow(ctx, e.tx, p.batch, seq)
		}
	}
	if err == nil && p.forgotten {
		err = ledger.EraseMerged(ctx, e.tx, p.batch, facts, letters)
	}
	return err
}
