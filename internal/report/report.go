// Package report accounts for a period, for an auditor, and gives its coverage. Both can be laid out as a Document.
package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/internal/repair/seal"
	"reckon/internal/store"
	"reckon/internal/store/acts"
	"reckon/internal/store/alerts"
	"reckon/internal/store/archive"
	"reckon/internal/store/books"
	"reckon/internal/store/coverage"
	"reckon/internal/store/problems"
)

// Report is the account of some streams for a window. The books take it as arrival time, and coverage as fact time.
type Report struct {
	From   time.Time `json:"from,omitzero"`
	To     time.Time `json:"to,omitzero"`
	MadeAt time.Time `json:"made_at"`
	// Device is empty for a report on all devices.
	Device string `json:"device,omitempty"`
	// Clean means that no stream has a finding.
	Clean   bool     `json:"clean"`
	Streams []Stream `json:"streams"`
	// Verify is the result for the window, and Seal the text to keep. That is empty if nothing could be sealed.
	Verify seal.Result `json:"verify"`
	Seal   string      `json:"seal"`

	zone *time.Location
}

// Stream is one stream's part.
type Stream struct {
	Stream   string        `json:"stream"`
	Findings []string      `json:"findings"`
	Books    books.Recount `json:"books"`
	books.Records
	// Acts were done in the window, to the stream or to the whole installation. A report on one device has none.
	Acts     []acts.Act       `json:"acts,omitempty"`
	Silences []alerts.Silence `json:"silences"`
	// Imports ran in the window, or claim a time in it. OtherImports counts those that are left out, since they gave
	// the report's device no reading in it.
	Imports      []archive.ImportRecord `json:"imports"`
	OtherImports int                    `json:"other_imports,omitempty"`
	// Coverage is that of the signals with every or a band. For one device, it is that of all its signals.
	Coverage []coverage.Signal `json:"coverage"`
	Late     []coverage.Late   `json:"late_readings"`
	// LateUnknownBefore is set if retention has dropped facts, of which Late can say nothing.
	LateUnknownBefore *time.Time `json:"late_unknown_before,omitempty"`

	measured measured
}

// Gather recounts the window and reads what is on record about it.
func Gather(ctx context.Context, db *store.DB, scope Scope) (r Report, err error) {
	if scope, err = scope.narrowed(ctx, db); err != nil {
		return r, err
	}
	window, zone := scope.Window, scope.Zone
	r = Report{
		From: window.From, To: window.To, MadeAt: time.Now().UTC(), Device: scope.Device, Clean: true,
		Streams: []Stream{}, zone: zone,
	}
	if err = r.verify(ctx, db, scope); err != nil {
		return r, err
	}
	for _, name := range scope.Streams {
		s := Stream{Stream: name}
		if s.Books, err = db.Books().Recount(ctx, name, window); err != nil {
			return r, err
		}
		if s.Records, err = db.Books().Records(ctx, name, window, zone); err != nil {
			return r, err
		}
		if s.Silences, err = db.Silences().During(ctx, name, window); err != nil {
			return r, fmt.Errorf("list the silences: %w", err)
		}
		if s.Imports, err = db.Imports(name).Touching(ctx, window); err != nil {
			return r, err
		}
		if scope.Device == "" {
			if s.Acts, err = db.Acts().List(ctx, acts.Filter{Stream: name, Window: window}); err != nil {
				return r, fmt.Errorf("list the acts: %w", err)
			}
		}
		if err = s.readCoverage(ctx, db, scope); err != nil {
			return r, err
		}
		if scope.Device != "" {
			s.narrowTo(scope.Device)
			if err = s.narrowImports(ctx, db, scope); err != nil {
				return r, err
			}
		}
		s.Findings = append(s.findings(), s.measured.findings()...)
		if len(r.Verify.Of(name)) > 0 {
			s.Findings = append(s.Findings, "What is stored is not as it was sealed.")
		}
		r.Streams, r.Clean = append(r.Streams, s), r.Clean && len(s.Findings) == 0
	}
	return r, nil
}

func (s *Stream) readCoverage(ctx context.Context, db *store.DB, scope Scope) (err error) {
	if s.measured, err = measure(ctx, db, s.Stream, scope, scope.Device == ""); err != nil {
		return err
	}
	s.Coverage = s.measured.signals
	filter := coverage.Filter{Window: scope.Window, Device: scope.Device}
	if s.Late, err = db.Coverage(s.Stream).Late(ctx, filter); err == nil {
		s.LateUnknownBefore, err = db.Coverage(s.Stream).DroppedBefore(ctx, filter)
	}
	if err != nil {
		return fmt.Errorf("look for late readings: %w", err)
	}
	return nil
}

// narrowTo leaves out what is on record about other devices. What is about the whole stream stays.
func (s *Stream) narrowTo(device string) {
	other := func(name string) bool { return name != "" && name != device }
	s.OpenDeadLetters = slices.DeleteFunc(s.OpenDeadLetters, func(l books.OpenLetters) bool { return other(l.Device) })
	s.Gaps = slices.DeleteFunc(s.Gaps, func(g books.JudgedGap) bool { return other(g.Device) })
	s.Silences = slices.DeleteFunc(s.Silences, func(q alerts.Silence) bool { return other(q.Device) })
	s.Dismissals = slices.DeleteFunc(s.Dismissals, func(d problems.Dismissal) bool { return other(d.Device) })
}

func (s *Stream) findings() []string {
	findings := []string{}
	if !s.Books.Balanced {
		findings = append(findings, "The books do not balance.")
	}
	if len(s.OpenDeadLetters) > 0 {
		findings = append(findings, "Dead letters are open.")
	}
	if slices.ContainsFunc(s.Gaps, func(g books.JudgedGap) bool { return !g.Covered }) {
		findings = append(findings, "There is a gap that no silence covers.")
	}
	return findings
}
