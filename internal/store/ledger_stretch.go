package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/jackc/pgx/v5"
)

// stretch is the ledger of some adjoining, transformed batches of one segment, message by message.
type stretch struct {
	stream            string
	batches           []ledgerEntry
	firstSeq, nextSeq int64
	verdicts          verdicts
}

// ledgerEntry is one batch of a stretch.
type ledgerEntry struct {
	ID, FirstSeq, NextSeq     int64
	SegmentID                 int64
	Expired                   bool
	Discrepancy               string
	LostRows                  int64
	ArchiveMarks, ResultMarks marks
	Verdicts                  []byte

	// dirty means that the ledger's row needs saving, and swapped that what a recount expects has changed.
	dirty, swapped bool
	newDays        dayset
}

// loadStretch reads a range of batches. locking is a clause such as FOR UPDATE OF b, or empty.
func loadStretch(ctx context.Context, q querier, stream string, firstBatch, lastBatch int64, locking string) (*stretch, error) {
	batches, err := collect[ledgerEntry](ctx, q, `
		SELECT b.id, b.first_seq, b.next_seq, b.segment_id, g.expired_at IS NOT NULL, coalesce(discrepancy, ''), lost_rows,
			archive_marks, result_marks, verdicts
		FROM reckon.batches b JOIN reckon.segments g ON g.id = b.segment_id
		WHERE b.stream = $1 AND b.id BETWEEN $2 AND $3 ORDER BY b.id `+locking, stream, firstBatch, lastBatch)
	if err == nil && int64(len(batches)) != lastBatch-firstBatch+1 {
		err = errBrokenLedger
	}
	if err != nil {
		return nil, fmt.Errorf("read the ledger from batch %d: %w", firstBatch, err)
	}
	s := &stretch{stream: stream, batches: batches, firstSeq: batches[0].FirstSeq, nextSeq: batches[len(batches)-1].NextSeq}
	s.verdicts = make(verdicts, s.nextSeq-s.firstSeq)
	for i := range batches {
		b := &batches[i]
		if err := s.verdictsOf(b).decode(b.Verdicts, b.ResultMarks); err != nil {
			return nil, fmt.Errorf("read the ledger of batch %d: %w", b.ID, err)
		}
	}
	return s, nil
}

func (s *stretch) verdictsOf(b *ledgerEntry) verdicts {
	return s.verdicts[b.FirstSeq-s.firstSeq : b.NextSeq-s.firstSeq]
}

func (s *stretch) verdict(seq int64) *verdict { return &s.verdicts[seq-s.firstSeq] }

// batchOf returns the batch of a seq within the stretch.
func (s *stretch) batchOf(seq int64) *ledgerEntry {
	return &s.batches[sort.Search(len(s.batches)-1, func(i int) bool { return s.batches[i].NextSeq > seq })]
}

func (s *stretch) expired() bool { return s.batches[0].Expired }

// save writes the changed batches back to the ledger, from their verdicts and marks.
func (s *stretch) save(ctx context.Context, tx pgx.Tx) error {
	var rows ledgerRows
	var runs outcomeRuns
	var relabelled seqSet
	for i := range s.batches {
		b := &s.batches[i]
		if b.dirty {
			rows.add(b, s.verdictsOf(b))
		}
		if (b.swapped || b.Discrepancy != "") && !b.Expired {
			relabelled.addRange(b.FirstSeq, b.NextSeq)
			runs.add(b.FirstSeq, s.verdictsOf(b))
		}
	}
	var batch pgx.Batch
	if len(relabelled) > 0 {
		batch.Queue(`DELETE FROM reckon.outcome_runs WHERE stream = $1 AND first_seq >= $2 AND first_seq < $3 AND first_seq <@ $4::int8multirange`,
			s.stream, s.firstSeq, s.nextSeq, relabelled.param())
		runs.queue(&batch, s.stream)
	}
	rows.queue(&batch, s.stream)
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("update the ledger: %w", err)
	}
	return nil
}

// recount is Reconcile for the whole stretch, in the transaction that changed it. It says how many batches do not balance.
func (s *stretch) recount(ctx context.Context, tx pgx.Tx) (unbalanced int64, err error) {
	var batch pgx.Batch
	for position := s.firstSeq; position < s.nextSeq && !s.expired(); {
		spans, err := diagnoseSpans(ctx, tx, s.stream, position, s.nextSeq, Window{})
		if err != nil || len(spans) == 0 {
			return unbalanced, err
		}
		for _, span := range spans {
			var found string
			if position = span.NextSeq; span.Discrepancy != nil {
				found = span.Discrepancy.Text
				unbalanced++
			}
			if b := s.batchOf(span.FirstSeq); found != b.Discrepancy {
				batch.Queue(`UPDATE reckon.batches SET reconciled_at = now(), discrepancy = nullif($3, '') WHERE stream = $1 AND id = $2`, s.stream, b.ID, found)
			}
		}
	}
	return unbalanced, tx.SendBatch(ctx, &batch).Close()
}

// ledgerRows gathers changes to many batches for one statement.
type ledgerRows struct {
	ids, raised, writtenOff, lostRows, resultSums []int64
	stored, partial, dead, ignored, duplicate     []int64
	facts, deadLetters, dayBatches, days          []int64
	resultMarks, verdicts                         [][]byte
}

func (r *ledgerRows) add(b *ledgerEntry, vs verdicts) {
	t, sums := vs.totals()
	var writtenOff int64
	for i := range vs {
		writtenOff += int64(bit(vs[i].outcome == WrittenOff))
	}
	if b.Expired {
		sums = nil
	}
	r.ids, r.raised = append(r.ids, b.ID), append(r.raised, int64(bit(b.swapped)))
	r.writtenOff, r.lostRows = append(r.writtenOff, writtenOff), append(r.lostRows, b.LostRows)
	r.stored, r.partial, r.dead = append(r.stored, t.Stored), append(r.partial, t.Partial), append(r.dead, t.Dead)
	r.ignored, r.duplicate = append(r.ignored, t.Ignored), append(r.duplicate, t.Duplicate)
	r.facts, r.deadLetters = append(r.facts, t.Facts), append(r.deadLetters, t.DeadLetters)
	r.resultSums, r.resultMarks, r.verdicts = append(r.resultSums, sums.sum()), append(r.resultMarks, sums), append(r.verdicts, vs.encode())
	for _, day := range slices.Sorted(maps.Keys(b.newDays.days)) {
		r.dayBatches, r.days = append(r.dayBatches, b.ID), append(r.days, day*secondsPerDay)
	}
}

func (r *ledgerRows) queue(batch *pgx.Batch, stream string) {
	if len(r.ids) == 0 {
		return
	}
	batch.Queue(`
		UPDATE reckon.batches b SET generation = generation + n.raised, written_off = n.written_off, lost_rows = n.lost_rows,
			stored = n.stored, partial = n.partial, dead = n.dead, ignored = n.ignored, duplicate = n.duplicate,
			facts = n.facts, dead_letters = n.dead_letters, result_sum = n.result_sum, result_marks = n.result_marks, verdicts = n.verdicts,
			fact_times = fact_times + coalesce(d.times, '{}'), reconciled_at = now()
		FROM unnest($4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[], $9::bigint[], $10::bigint[], $11::bigint[],
				$12::bigint[], $13::bigint[], $14::bigint[], $15::bigint[], $16::bytea[], $17::bytea[])
			n (id, raised, written_off, lost_rows, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts)
		LEFT JOIN (
			SELECT id, range_agg(tstzrange(to_timestamp(day), to_timestamp(day + 86400))) AS times
			FROM unnest($18::bigint[], $19::bigint[]) days (id, day) GROUP BY id
		) d USING (id)
		WHERE b.stream = $1 AND b.id BETWEEN $2 AND $3 AND b.id = n.id`,
		stream, r.ids[0], r.ids[len(r.ids)-1], r.ids, r.raised, r.writtenOff, r.lostRows, r.stored, r.partial, r.dead, r.ignored, r.duplicate,
		r.facts, r.deadLetters, r.resultSums, r.resultMarks, r.verdicts, r.dayBatches, r.days)
}
