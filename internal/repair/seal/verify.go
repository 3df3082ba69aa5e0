package seal

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/seals"
)

// Request says what to verify.
type Request struct {
	Streams []string
	// Every adds the streams that only the log knows of.
	Every  bool
	Window model.Window
	// Kept are seals from outside the database, oldest first.
	Kept []seals.Seal

	// onlyFacts leaves the messages out.
	onlyFacts bool
}

// verification is one run of Verify.
type verification struct {
	Result
	db    *store.DB
	span  seals.Span
	proof *seals.Proof
	acts  map[int64]*seals.Act
	// covered is how many entries the oldest kept seal covers, or 0.
	covered   int64
	onlyFacts bool
}

// Verify compares the rows of a range of time, and all names and acts, with the log, and the log with the kept seals.
// It changes nothing, and holds no snapshot for long.
func Verify(ctx context.Context, db *store.DB, request Request) (Result, error) {
	v := &verification{db: db, span: seals.SpanOf(request.Window), acts: map[int64]*seals.Act{},
		onlyFacts: request.onlyFacts}
	window := v.span.Window()
	v.Result = Result{From: window.From, To: window.To, Kept: append([]seals.Seal{}, request.Kept...),
		Streams: []Checked{}, Differences: []Difference{}, Changes: []Change{}}
	if err := v.checkLog(ctx); err != nil {
		return v.Result, fmt.Errorf("verify the seals' log: %w", err)
	}
	streams := slices.Clone(request.Streams)
	if request.Every {
		streams = slices.AppendSeq(streams, maps.Keys(v.proof.Leaves))
	}
	slices.Sort(streams)
	if err := v.checkActs(ctx, streams); err != nil {
		return v.Result, fmt.Errorf("verify the acts: %w", err)
	}
	for _, stream := range slices.Compact(streams) {
		if err := v.checkStream(ctx, stream); err != nil {
			return v.Result, fmt.Errorf("verify stream %s: %w", stream, err)
		}
	}
	v.Verified = len(v.Differences) == 0
	return v.Result, nil
}

func (v *verification) differs(subject Subject, stream, format string, args ...any) {
	v.Differences = append(v.Differences, Difference{Subject: subject, Stream: stream, Text: fmt.Sprintf(format, args...)})
}

// keptBefore returns the latest kept seal that was made before an entry, or one of no entries.
func (v *verification) keptBefore(position int64) (latest seals.Seal) {
	for _, kept := range v.Kept {
		if kept.Entries <= position {
			latest = kept
		}
	}
	return latest
}

func (v *verification) checkLog(ctx context.Context) (err error) {
	var sizes []int64
	for _, kept := range v.Kept {
		sizes, v.covered = append(sizes, kept.Entries), v.Kept[0].Entries
	}
	if v.proof, err = seals.Prove(ctx, v.db, v.span, sizes); err != nil {
		return err
	}
	gives := func(s seals.Seal) bool {
		hash := v.proof.Trees[s.Entries]
		return hex.EncodeToString(hash[:]) == s.Hash
	}
	v.Seal = v.proof.Head
	if damaged := v.proof.Damaged; len(damaged) > 0 {
		v.differs(InLog, "", "Entries of reckon.seal_log were changed or deleted, %d or more, the first at position %d.",
			len(damaged), slices.Min(damaged))
	} else if v.Seal.Entries > 0 && !gives(v.Seal) {
		v.differs(InLog, "", "The entries of reckon.seal_log do not give the hashes that are stored with them.")
	}
	for _, kept := range v.Kept {
		written, err := seals.WrittenAt(ctx, v.db, kept.Entries-1)
		switch subject := "The kept seal of " + stamp(kept.At); {
		case err != nil:
			return err
		case kept.Installation != v.Seal.Installation:
			v.differs(InSeal, "", "%s is of installation %s, but this database is %s. It is another one, or was made anew.",
				subject, kept.Installation, v.Seal.Installation)
		case kept.Entries > v.Seal.Entries:
			v.differs(InSeal, "", "%s covers %d entries, but the log has only %d. Its end was cut off, "+
				"or the database was restored from an older backup.", subject, kept.Entries, v.Seal.Entries)
		case !gives(kept) || !written.Equal(kept.At):
			v.differs(InSeal, "", "%s does not match the log's first %d entries. The log was rewritten, "+
				"or the seal's text was changed.", subject, kept.Entries)
		}
	}
	return nil
}

func (v *verification) checkActs(ctx context.Context, streams []string) error {
	wanted := func(stream string) bool { return stream == "" || slices.Contains(streams, stream) }
	list, err := seals.Acts(ctx, v.db)
	if err != nil {
		return err
	}
	present := map[int64]seals.Act{}
	for _, act := range list {
		act.At = act.At.UTC()
		present[act.ID] = act
	}
	for _, e := range v.proof.Acts {
		sealed := e.Act
		if v.acts[sealed.ID] != nil {
			continue
		}
		if v.acts[sealed.ID] = sealed; !wanted(sealed.Stream) {
			continue
		}
		v.Acts++
		if now, found := present[sealed.ID]; !found || !reflect.DeepEqual(&now, sealed) {
			v.differs(InActs, sealed.Stream, "Act %d was changed or deleted. It was sealed as %s at %s by %s, for %q: %s.",
				sealed.ID, sealed.Kind, stamp(sealed.At), signatureOf(sealed).By, sealed.Reason, sealed.Detail)
		}
	}
	records, err := seals.UnlikeTheirActs(ctx, v.db)
	for _, r := range records {
		if wanted(r.Stream) {
			v.differs(InActs, r.Stream, "The record of %s %d was changed or deleted, and no longer meets its act; "+
				"see `reckon acts --kind %[1]s`.", r.Kind, r.Ref)
		}
	}
	return err
}

// signatureOf names the actor as the view acts does.
func signatureOf(act *seals.Act) model.Signature {
	by := act.Name
	if by == "" {
		by = "unknown"
	}
	if act.DatabaseUser != "" && !act.Authenticated {
		by += " (database user " + act.DatabaseUser + ")"
	}
	return model.Signature{By: by, Reason: act.Reason}
}
