package report

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/internal/repair/seal"
	"reckon/internal/store"
	"reckon/internal/store/pg"
)

const (
	// sealFor bounds the sealing before a report. What is left, as just after an upgrade, is reported as not checked.
	sealFor = time.Minute
	// shownDifferences keeps a page printable. JSON has more.
	shownDifferences = 10
)

// sealFinished makes the report's seal cover what it shows. Whoever may only read gets the seal as it stands.
func sealFinished(ctx context.Context, db *store.DB, scope Scope) (mayWrite bool, err error) {
	if scope.ReadOnly {
		return false, nil
	}
	until := time.Now().Add(sealFor)
	for i := 0; err == nil && i < len(scope.Streams); i++ {
		err = seal.Stream(ctx, db, scope.Streams[i], until)
	}
	if err == nil {
		_, err = seal.Acts(ctx, db)
	}
	const insufficientPrivilege, readOnly = "42501", "25006"
	if state := pg.SQLState(err); state == insufficientPrivilege || state == readOnly {
		return false, nil
	}
	return true, err
}

// verify seals what is finished, and then verifies the window.
func (r *Report) verify(ctx context.Context, db *store.DB, scope Scope) error {
	mayWrite, err := sealFinished(ctx, db, scope)
	if err != nil {
		return err
	}
	if r.Verify, err = seal.Verify(ctx, db, seal.Request{Streams: scope.Streams, Window: scope.Window}); err != nil {
		return err
	}
	if r.Verify.Seal.Entries > 0 {
		r.Seal = r.Verify.Seal.Text()
	}
	if mayWrite {
		// The report stands even if the status cannot be told.
		_ = r.Verify.Record(ctx, db)
	}
	return nil
}

func (r Report) checked(stream string) seal.Checked {
	i := slices.IndexFunc(r.Verify.Streams, func(c seal.Checked) bool { return c.Stream == stream })
	if i < 0 {
		return seal.Checked{}
	}
	return r.Verify.Streams[i]
}

// vouched says how far the seals bear the report out, and is empty if they contradict it.
func (r Report) vouched(stream string) string {
	c := r.checked(stream)
	unchecked := c.UnsealedFacts + c.ReplayingFacts + c.DroppedFacts
	switch {
	case len(r.Verify.Of(stream)) > 0:
		return ""
	case c.Facts == 0:
		return " No fact was compared with a seal."
	case unchecked > 0:
		return fmt.Sprintf(" Facts that are as they were sealed: %d. Not checked: %d.", c.Facts, unchecked)
	}
	return fmt.Sprintf(" Facts that are as they were sealed: %d.", c.Facts)
}

func (r Report) seals(stream string) []Section {
	notes := []string{strings.Join(r.checked(stream).Sentences(), " ")}
	if r.Device != "" {
		notes[0] += " These are of the whole stream."
	}
	found := r.Verify.Of(stream)
	for _, d := range found[:min(len(found), shownDifferences)] {
		notes = append(notes, d.Text)
	}
	if len(found) > shownDifferences {
		notes = append(notes, "There are more differences, which `reckon verify` lists.")
	}
	changes := slices.DeleteFunc(slices.Clone(r.Verify.Changes), func(c seal.Change) bool { return c.Stream != stream })
	verified := list("Seals", "Changed at, Kind, By, What, Concerns, Reason", changes, func(c seal.Change) []string {
		return cells(r.at(c.At), c.Kind, c.By, c.Detail, c.Concerns(r.at), c.Reason)
	})
	verified.Notes = append(notes, r.Verify.AboutKept())
	kept := Section{Title: "The seal, to keep outside the database", Notes: []string{"Nothing has been sealed yet."}}
	if r.Seal != "" {
		kept.Notes = strings.Split(strings.TrimSpace(r.Seal), "\n")
	}
	return []Section{verified, kept}
}
