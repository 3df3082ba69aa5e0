package seal

import (
	"context"
	"errors"
	"time"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/cold"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// BeforeRefile seals the cold files that hold some messages, which are in order, so that Refile has a seal to change.
// Only a refill lists a file that is not sealed.
func BeforeRefile(ctx context.Context, db *store.DB, stream string, seqs []int64) error {
	end, err := seals.End(ctx, db, stream)
	last := seqs[len(seqs)-1]
	if err != nil || last < end.NextSeq {
		return err
	}
	files, err := db.Cold().Files(ctx, stream, model.SeqRange{First: max(seqs[0], end.NextSeq), Next: last + 1})
	if err != nil || len(files) == 0 {
		return err
	}
	below := files[len(files)-1].NextSeq
	if err := sealBelow(ctx, db, stream, below, time.Time{}); err != nil {
		return err
	}
	if end, err = seals.End(ctx, db, stream); err != nil || end.NextSeq >= below {
		return err
	}
	return model.RefusedError{Cause: errors.New("a refill has not finished; run `reckon refill` again first")}
}

// refiled is a sealed range with the cells that its cold files have before and after one of them is rewritten.
type refiled struct {
	seals.Range
	before, after seals.Cells
}

// Refile seals what an act changes in a cold file, which is some of its messages, in order. Its entries come before the
// file is replaced, so it accepts a range that an attempt which was cut short has sealed already.
func Refile(db *store.DB, act int64, seqs []int64) cold.Announcer {
	return func(ctx context.Context, before, after *cold.Opened) (func(pg.Tx) error, error) {
		var changed []refiled
		for _, seq := range seqs {
			if len(changed) > 0 && seq < changed[len(changed)-1].NextSeq {
				continue
			}
			ranges, err := seals.Ranges(ctx, db, before.Stream, seq, seq+1, 1)
			if err == nil && len(ranges) > 0 {
				changed = append(changed, refiled{Range: ranges[0].Range})
				err = changed[len(changed)-1].read(ctx, db, before, after)
			}
			if err != nil {
				return nil, err
			}
		}
		return func(tx pg.Tx) error { return sealRefiled(ctx, tx, act, after.File, changed) }, nil
	}
}

// read also takes the range's other files, since an hour's digest may span several.
func (r *refiled) read(ctx context.Context, db *store.DB, before, after *cold.Opened) error {
	files, err := db.Cold().Files(ctx, before.Stream, model.SeqRange{First: r.FirstSeq, Next: r.NextSeq})
	next := r.FirstSeq
	for _, f := range files {
		if f.FirstSeq <= next {
			next = f.NextSeq
		}
	}
	if err != nil || next < r.NextSeq {
		// One of its files was lost and written off, so verify no longer compares its messages.
		return err
	}
	was, now := seals.NewMessageCells([]seals.Range{r.Range}), seals.NewMessageCells([]seals.Range{r.Range})
	for i := 0; err == nil && i < len(files); i++ {
		old, rewritten := before, after
		if files[i].FirstSeq != before.FirstSeq {
			old, err = db.Cold().Open(ctx, files[i])
			rewritten = old
		}
		if err == nil {
			err = errors.Join(was.AddFile(old), now.AddFile(rewritten))
		}
	}
	r.before, r.after = was.Cells()[0], now.Cells()[0]
	return err
}

func sealRefiled(ctx context.Context, tx pg.Tx, act int64, file cold.File, changed []refiled) error {
	if err := seals.LockStream(ctx, tx, file.Stream); err != nil {
		return err
	}
	entries := []seals.Entry{{Kind: seals.KindFile, Stream: file.Stream, Cause: act,
		Files: []seals.File{seals.FileOf(file)}}}
	for _, r := range changed {
		ranges, err := seals.Ranges(ctx, tx, file.Stream, r.FirstSeq, r.FirstSeq+1, 1)
		if err != nil {
			return err
		}
		// A range that was sealed after its messages had gone has no digests of them.
		if len(ranges) == 0 || len(ranges[0].Messages) == 0 {
			continue
		}
		e := changeOf(file.Stream, ranges[0])
		e.Cause, e.Messages = act, seals.Cells{}
		for _, hour := range r.before.Differing(r.after) {
			switch ranges[0].Messages[hour] {
			case r.after[hour]:
			case r.before[hour]:
				e.Messages[hour] = r.after[hour]
			default:
				return notAsSealed("the messages of the hour from %s are not as they were sealed", stamp(hour.Time()))
			}
		}
		if len(e.Messages) > 0 {
			entries = append(entries, e)
		}
	}
	return seals.Append(ctx, tx, entries...)
}
