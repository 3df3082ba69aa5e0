package seal

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// history is what the log says of one stream, and the state of its verification.
type history struct {
	*verification
	Checked
	// next is the position from which the log has not been read.
	next   int64
	ranges map[seals.Range]*seals.Sealed
	// digests holds what each signal is sealed as, and names the text that goes with it.
	digests map[int64]string
	names   map[int64]seals.Name
	// expired is the seq below which retention has removed the messages.
	expired int64
	drops   []seals.Removal
	// excuses holds both kinds of removal, with the changes as which they are listed.
	excuses []excuse
	// files holds the cold files by their first seq, and left the ranges whose messages were not in the archive.
	files map[int64]seals.File
	left  []*seals.Sealed
	// replaying holds the reviews of the ranges that a replay is changing, by their first seq.
	replaying map[int64]seals.Review
	changes   []*Change
	byCause   map[cause]*Change
	// counted holds how many facts were found in each hour's sealed cells.
	counted map[seals.Hour]int64
}

type cause struct {
	act  int64
	kind seals.Kind
}

func (v *verification) checkStream(ctx context.Context, stream string) error {
	h := &history{verification: v, Checked: Checked{Stream: stream}, next: v.Seal.Entries,
		ranges: map[seals.Range]*seals.Sealed{}, names: map[int64]seals.Name{}, byCause: map[cause]*Change{},
		counted: map[seals.Hour]int64{}, files: map[int64]seals.File{}, digests: map[int64]string{}}
	entries, err := v.proof.Entries(ctx, v.db, stream)
	if err != nil {
		return err
	}
	for i := range entries {
		h.take(&entries[i])
	}
	for _, step := range []func(context.Context) error{h.checkNames, h.checkRows, h.checkCold, h.checkStrays} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for _, change := range h.changes {
		v.Changes = append(v.Changes, *change)
	}
	v.Streams = append(v.Streams, h.Checked)
	return nil
}

// catchUp takes in what was logged since verify began, so that work which goes on meanwhile is no difference.
func (h *history) catchUp(ctx context.Context, tx pg.Tx) error {
	entries, err := seals.Since(ctx, tx, h.Stream, h.next)
	if err != nil {
		return err
	}
	for i := range entries {
		if e := &entries[i]; e.Act != nil {
			h.acts[e.Act.ID] = cmp.Or(h.acts[e.Act.ID], e.Act)
		} else if e.Kind != seals.KindRows || e.Changes != 0 {
			h.take(e)
		}
		h.next = entries[i].Position + 1
	}
	open, err := seals.Replaying(ctx, tx, h.Stream)
	h.replaying = map[int64]seals.Review{}
	for _, r := range open {
		h.replaying[r.FirstSeq] = r
	}
	return err
}

func (h *history) take(e *seals.Entry) {
	hours := e.Touches().Within(h.span)
	for _, f := range e.Files {
		if _, known := h.files[f.FirstSeq]; known {
			h.noteChange(e, hours, &Seqs{f.FirstSeq, f.NextSeq}, true)
		}
		h.files[f.FirstSeq] = f
	}
	switch s := h.ranges[e.Range]; {
	case e.Kind == seals.KindEnd:
		h.noteChange(e, nil, nil, true)
		clear(h.ranges)
		clear(h.digests)
		clear(h.files)
		h.expired, h.drops, h.excuses = 0, nil, nil
	case e.Kind == seals.KindNames:
		changes := e.Cause != 0
		for _, name := range e.Names {
			_, known := h.digests[name.ID]
			if h.digests[name.ID], changes = name.SHA256, changes || known; name.Gone {
				delete(h.digests, name.ID)
			}
		}
		if changes {
			h.noteChange(e, nil, nil, true)
		}
	case e.Removal != nil:
		h.takeRemoval(e, hours)
	case e.Kind != seals.KindRows || len(hours) == 0:
	case s != nil:
		s.Apply(e)
		h.noteRows(e, s.Position)
	default:
		h.ranges[e.Range] = seals.NewSealed(e)
		if e.Changes != 0 {
			h.noteRows(e, e.Changes)
		}
	}
}

// noteRows goes by the hours whose cells change, if any do, since a doubt takes in whole days.
func (h *history) noteRows(e *seals.Entry, firstSealed int64) {
	hours := e.Messages.Hours().With(e.Facts.Hours())
	if len(hours) == 0 {
		hours = e.Touches()
	}
	if hours = hours.Within(h.span); len(hours) > 0 {
		h.noteChange(e, hours, seqsOf(e.Range), firstSealed < h.keptBefore(e.Position).Entries)
	}
}

// noteChange lists an entry that seals something again. covered says whether an earlier kept seal covered that.
func (h *history) noteChange(e *seals.Entry, hours seals.Hours, seqs *Seqs, covered bool) {
	first := Change{Kind: "mended", At: e.At, Detail: "rows that did not meet the ledger when they were sealed now do",
		Signature: model.Signature{By: "unknown", Reason: "The rows or the ledger were changed by hand."}}
	if act := h.acts[e.Cause]; act != nil {
		first = changeBy(act, e.At)
	} else if e.Cleared == nil {
		h.note(Difference{Subject: InLog,
			Text: fmt.Sprintf("Entry %d of the log changes what was sealed, but names no act that did so.", e.Position)}, hours)
		return
	}
	if h.covered == 0 || covered && e.Position >= h.covered {
		change := h.list(cause{act: e.Cause}, first, e.Position)
		change.widen(hours, seqs)
		for _, name := range e.Names {
			change.Signals = append(change.Signals, name.ID)
		}
	}
}

func changeBy(act *seals.Act, at time.Time) Change {
	return Change{Kind: act.Kind, At: at, Signature: signatureOf(act), Detail: act.Detail}
}

// list adds a position, unless it is negative, to the change that has this cause.
func (h *history) list(key cause, first Change, position int64) *Change {
	if h.byCause[key] == nil {
		first.Stream, first.Entries = h.Stream, []int64{}
		h.byCause[key], h.changes = &first, append(h.changes, &first)
	}
	change := h.byCause[key]
	if n := len(change.Entries); position >= 0 && (n == 0 || change.Entries[n-1] != position) {
		change.Entries = append(change.Entries, position)
	}
	return change
}

// note counts a difference, and lists it if there is room.
func (h *history) note(d Difference, hours seals.Hours) {
	h.failed = append(h.failed, hours...)
	if h.Differences++; h.Differences <= listedDifferences {
		d.Stream = h.Stream
		h.Result.Differences = append(h.Result.Differences, d)
	}
}
