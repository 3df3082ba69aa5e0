package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/report/chart"
	"reckon/internal/store"
	"reckon/internal/store/coverage"
)

// mostPlots keeps the page of a controller with thousands of signals printable.
const mostPlots = 12

// Scope is what a report is about.
type Scope struct {
	Streams []string
	Window  model.Window
	// Device is empty for all.
	Device string
	Zone   *time.Location
	// ReadOnly keeps a report from sealing, and from recording what verify found.
	ReadOnly bool
}

// narrowed leaves out the streams that do not know the device. A misspelt name must not give a clean report.
func (s Scope) narrowed(ctx context.Context, db *store.DB) (Scope, error) {
	if s.Device == "" {
		return s, nil
	}
	var streams []string
	for _, stream := range s.Streams {
		known, err := db.Coverage(stream).Knows(ctx, s.Device)
		if err != nil {
			return s, fmt.Errorf("look for the device: %w", err)
		}
		if known {
			streams = append(streams, stream)
		}
	}
	if s.Streams = streams; len(streams) == 0 {
		return s, fmt.Errorf("there is no device %.200q; `reckon devices` lists those that have spoken, "+
			"and expect_devices can name one that has not", s.Device)
	}
	return s, nil
}

// Coverage says whether the readings of a range of fact time are all there, and within their bands.
type Coverage struct {
	From   time.Time `json:"from,omitzero"`
	To     time.Time `json:"to,omitzero"`
	MadeAt time.Time `json:"made_at"`
	// Complete means that there is no excursion, and that silences cover every hole in a signal with every.
	Complete bool              `json:"complete"`
	Signals  []coverage.Signal `json:"signals"`

	scope   Scope
	streams []measured
}

// measured is the coverage of one stream.
type measured struct {
	signals []coverage.Signal
	// plots are drawn only for a single device.
	plots []Figure
}

// Cover works out the coverage of every signal, with or without every.
func Cover(ctx context.Context, db *store.DB, scope Scope) (c Coverage, err error) {
	if scope, err = scope.narrowed(ctx, db); err != nil {
		return c, err
	}
	c = Coverage{
		From: scope.Window.From, To: scope.Window.To, MadeAt: time.Now().UTC(), Complete: true,
		Signals: []coverage.Signal{}, scope: scope,
	}
	for _, stream := range scope.Streams {
		m, err := measure(ctx, db, stream, scope, false)
		if err != nil {
			return c, err
		}
		c.Signals, c.streams = append(c.Signals, m.signals...), append(c.streams, m)
		c.Complete = c.Complete && len(m.findings()) == 0
	}
	return c, nil
}

func measure(ctx context.Context, db *store.DB, stream string, scope Scope, onlyDeclared bool) (m measured, err error) {
	filter := coverage.Filter{Window: scope.Window, Device: scope.Device, OnlyDeclared: onlyDeclared}
	if m.signals, err = db.Coverage(stream).Signals(ctx, filter); err != nil || scope.Device == "" {
		return m, err
	}
	for _, s := range troubleFirst(m.signals) {
		if s.Name == nil || len(m.plots) == mostPlots {
			continue
		}
		data, err := db.Coverage(stream).PlotOf(ctx, s)
		if err != nil {
			return m, err
		}
		if plot := chart.DrawPlot(data, scope.Zone); plot != nil {
			m.plots = append(m.plots, Figure{Caption: caption(s), Plot: plot})
		}
	}
	return m, nil
}

// troubleFirst puts the signals that fail before those that pass, and those before the ones that nothing is
// expected of.
func troubleFirst(signals []coverage.Signal) []coverage.Signal {
	rank := func(s coverage.Signal) int {
		switch {
		case s.Incomplete() || len(s.Excursions) > 0:
			return 0
		case s.Declared || s.Band != nil:
			return 1
		}
		return 2
	}
	return slices.SortedStableFunc(slices.Values(signals), func(a, b coverage.Signal) int { return rank(a) - rank(b) })
}

func (m measured) findings() (findings []string) {
	if slices.ContainsFunc(m.signals, coverage.Signal.Incomplete) {
		findings = append(findings, "There is a hole in the readings that no silence covers.")
	}
	if slices.ContainsFunc(m.signals, func(s coverage.Signal) bool { return len(s.Excursions) > 0 }) {
		findings = append(findings, "There is an excursion from a band.")
	}
	return findings
}
