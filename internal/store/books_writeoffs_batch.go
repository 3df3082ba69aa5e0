package store

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// settleBatch writes off what is wrong with one finished batch.
func (r *writeOffRun) settleBatch(ctx context.Context, tx pgx.Tx, id int64) error {
	if batch, err := lockBatch(ctx, tx, r.Stream, id); err != nil || batch.State != Reconciled {
		return err
	}
	s, err := loadStretch(ctx, tx, r.Stream, id, id, "")
	if err != nil || s.expired() {
		return err
	}
	_, d, err := inspect(ctx, tx, r.Stream, s.firstSeq)
	if err != nil {
		return err
	}
	// These are out of the books already, but acceptRows must take nothing that is not on record.
	again := slices.DeleteFunc(union(d.missing, d.doubled, d.altered, d.wrongResults), func(seq int64) bool { return s.verdict(seq).outcome != WrittenOff })
	if err := r.recordSeqs(ctx, tx, s, ChangedAgain, again); err != nil {
		return err
	}
	tally := minuteTally{}
	if err := r.takeOut(ctx, tx, s, LostFromArchive, union(d.missing, d.doubled, d.altered), tally); err != nil {
		return err
	}
	results := slices.DeleteFunc(d.wrongResults, func(seq int64) bool { return s.verdict(seq).outcome == WrittenOff })
	if !r.Results {
		r.mendable, results = r.mendable+int64(len(results)), nil
	}
	if err := r.takeOut(ctx, tx, s, LostResults, results, tally); err != nil || r.DryRun {
		return err
	}
	if err := acceptRows(ctx, tx, s, d.found); err != nil {
		return err
	}
	if _, err := s.recount(ctx, tx); err != nil {
		return err
	}
	return r.book(ctx, tx, tally)
}

// takeOut moves messages from their outcomes to written_off.
func (r *writeOffRun) takeOut(ctx context.Context, tx pgx.Tx, s *stretch, kind LossKind, seqs []int64, tally minuteTally) error {
	seqs = slices.DeleteFunc(seqs, func(seq int64) bool { return s.verdict(seq).outcome == WrittenOff })
	for _, seq := range seqs {
		v := s.verdict(seq)
		// One that was lost before Transform saw it is still in flight in its minute.
		if v.outcome == "" {
			err := tx.QueryRow(ctx, `
				SELECT minute FROM reckon.minutes WHERE stream = $1 AND first_seq <= $2 AND next_seq > $2
				ORDER BY archived > stored + partial + dead + ignored + duplicate DESC, minute LIMIT 1`, r.Stream, seq).Scan(&v.arrivedAt)
			if err != nil {
				return err
			}
		}
		tally.count(v, -1)
		minute := tally.at(v.arrivedAt)
		minute.archived, minute.writtenOff, v.outcome = minute.archived-1, minute.writtenOff+1, WrittenOff
	}
	return r.recordSeqs(ctx, tx, s, kind, seqs)
}

func (r *writeOffRun) recordSeqs(ctx context.Context, tx pgx.Tx, s *stretch, kind LossKind, seqs []int64) error {
	if len(seqs) == 0 {
		return nil
	}
	var taken seqSet
	var minutes []time.Time
	for _, seq := range seqs {
		taken.add(seq)
		minutes = append(minutes, s.verdict(seq).arrivedAt)
	}
	return r.record(ctx, tx, kind, int64(len(seqs)), taken, slices.MinFunc(minutes, time.Time.Compare), slices.MaxFunc(minutes, time.Time.Compare))
}

// acceptRows makes the ledger expect what a batch's written-off messages now have.
func acceptRows(ctx context.Context, tx pgx.Tx, s *stretch, found []foundMessage) error {
	b, lettersChanged := &s.batches[0], false
	b.dirty, b.swapped, b.LostRows = true, true, 0
	for i, m := range found {
		if v := &s.verdicts[i]; v.outcome == WrittenOff {
			lettersChanged = lettersChanged || v.deadLetters != m.DeadLetters
			v.facts, v.deadLetters, v.sum = m.Facts, m.DeadLetters, m.ResultSum
			b.ArchiveMarks.set(int64(i), m.ArchiveSum)
			b.LostRows += 1 - m.Copies
		}
	}
	_, err := tx.Exec(ctx, `UPDATE reckon.batches SET archive_marks = $3, archive_sum = $4 WHERE stream = $1 AND id = $2`,
		s.stream, b.ID, []byte(b.ArchiveMarks), b.ArchiveMarks.sum())
	if err == nil && lettersChanged {
		err = recountProblems(ctx, tx, s.stream)
	}
	if err != nil {
		return err
	}
	return s.save(ctx, tx)
}
