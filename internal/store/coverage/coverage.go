// Package coverage compares a stream's readings with what its rules expect, by the time of measurement.
//
// The work is done by the SQL functions of schema/0024_coverage.sql, so that reckon.holes gives the same answer.
package coverage

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/store/pg"
)

// Coverage reads one stream.
type Coverage struct {
	DB     *pg.DB
	Stream string
}

// Silence is the cause of a hole that silences cover.
const Silence = "silence"

// Hole is a time in which readings are missing.
type Hole struct {
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Missing int64     `json:"missing"`
	// Cause is empty only where the console has judged by the hour.
	Cause string `json:"cause"`
	// ByHour means that the readings are missing somewhere in this time, which a rollup stands for.
	ByHour bool `json:"by_hour,omitempty"`
}

// Excursion runs from the first reading outside the band to the next one inside.
type Excursion struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Peak is the value furthest from the band.
	Peak float64 `json:"peak"`
	// Open means that it lasts to the end of the range, which To then is.
	Open   bool `json:"open,omitempty"`
	ByHour bool `json:"by_hour,omitempty"`
}

// Signal is the coverage of one signal, or of an expected device that has not spoken.
type Signal struct {
	ID     int64   `json:"-"`
	Stream string  `json:"stream"`
	Device string  `json:"device"`
	Name   *string `json:"signal"`
	Unit   string  `json:"unit,omitempty"`
	// From and To bound the time that was judged.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Declared is false where the period was inferred, or none was found.
	Declared bool `json:"declared"`
	// Every and Band are the latest, where routes with different periods of validity set others.
	Every rules.Duration `json:"every,omitzero"`
	Band  *rules.Band    `json:"band,omitempty"`
	// Expected is nil for a signal that has no period, and so is not judged.
	Expected *int64 `json:"expected"`
	Present  int64  `json:"present"`
	// ByHour means that rollups stand for some of the facts, as they do for those that were dropped.
	ByHour     bool        `json:"by_hour,omitempty"`
	Holes      []Hole      `json:"holes"`
	Excursions []Excursion `json:"excursions"`
	// Terms are in order of time. There are several where routes take over from each other.
	Terms []Term `json:"-"`
}

// Term is what was expected of a signal while one route was valid.
type Term struct {
	model.Window
	Declared bool
	Every    rules.Duration
	Band     *rules.Band
}

// TermAt returns the last term that has begun by a time, or else the first.
func (s Signal) TermAt(t time.Time) (term Term) {
	for i, next := range s.Terms {
		if i == 0 || !next.From.After(t) {
			term = next
		}
	}
	return term
}

// Incomplete reports whether a declared period has a hole that no silence covers.
func (s Signal) Incomplete() bool {
	return s.Declared && slices.ContainsFunc(s.Holes, func(h Hole) bool { return h.Cause != Silence })
}

// Filter narrows what is read.
type Filter struct {
	// Window is in fact time. An open start is each signal's first reading. The future is left out.
	Window model.Window
	// Device is empty for all.
	Device string
	// OnlyDeclared leaves out the signals that have neither every nor band.
	OnlyDeclared bool
}

const (
	// Signals are read in groups, so that no snapshot is held for long. Neighbours share pages of facts.
	signalsPerQuery = 50
	parallelQueries = 3
)

// Signals returns the coverage of each signal, by device and name. It reads every fact of the range.
func (c Coverage) Signals(ctx context.Context, filter Filter) ([]Signal, error) {
	r := request{window: filter.Window, onlyDeclared: filter.OnlyDeclared, exact: always}
	if filter.Device != "" {
		r.devices = []string{filter.Device}
	}
	return c.judge(ctx, r)
}

// request is a Filter with what the console needs besides.
type request struct {
	window model.Window
	// devices is nil for all. signal, unless it is 0, is the only one to judge.
	devices      []string
	signal       int64
	onlyDeclared bool
	// exact is the range in which facts are read, as PostgreSQL writes one. Elsewhere rollups stand for them.
	exact string
}

const always, never = "(,)", "empty"

func (c Coverage) judge(ctx context.Context, r request) ([]Signal, error) {
	rows, err := c.read(ctx, r)
	if err != nil {
		return nil, fmt.Errorf("work out the coverage of stream %s: %w", c.Stream, err)
	}
	signals := []Signal{}
	for _, row := range rows {
		s := row.signal(c.Stream)
		if last := len(signals) - 1; last >= 0 && s.ID != 0 && signals[last].ID == s.ID {
			signals[last].extend(s)
		} else {
			signals = append(signals, s)
		}
	}
	slices.SortFunc(signals, func(a, b Signal) int {
		return cmp.Or(cmp.Compare(a.Device, b.Device), cmp.Compare(orZero(a.Name), orZero(b.Name)))
	})
	return signals, nil
}

const coverSignals = `SELECT * FROM reckon.coverage($1, $2, $3, $4, $5::text::tstzrange)`

func (c Coverage) read(ctx context.Context, r request) ([]period, error) {
	from := pg.From(r.window)
	if r.signal != 0 {
		return pg.CollectWide[period](ctx, c.DB, coverSignals, c.Stream, []int64{r.signal}, from, pg.To(r.window), r.exact)
	}
	var ids []int64
	var to time.Time
	err := c.DB.Snapshot(ctx, func(tx pg.Tx) error {
		return tx.QueryRow(ctx, `
			WITH chosen AS (SELECT ARRAY(
				SELECT id FROM reckon.signals WHERE stream = $1 AND ($2::text[] IS NULL OR device = ANY ($2)) ORDER BY id) AS ids)
			SELECT least(reckon.judged_until($1), $4), CASE WHEN NOT $3 THEN ids ELSE ARRAY(
				SELECT DISTINCT signal_id FROM reckon.expectations($1, ids)
				WHERE coalesce(every, band_min, band_max) IS NOT NULL ORDER BY 1) END
			FROM chosen`, c.Stream, r.devices, r.onlyDeclared, pg.To(r.window)).Scan(&to, &ids)
	})
	if err != nil {
		return nil, err
	}
	groups := slices.Collect(slices.Chunk(ids, signalsPerQuery))
	found := make([][]period, len(groups)+1)
	queries, ctx := errgroup.WithContext(ctx)
	queries.SetLimit(parallelQueries)
	for i, group := range groups {
		queries.Go(func() (err error) {
			found[i], err = pg.CollectWide[period](ctx, c.DB, coverSignals, c.Stream, group, from, to, r.exact)
			return err
		})
	}
	queries.Go(func() (err error) {
		found[len(groups)], err = pg.CollectWide[period](ctx, c.DB, `SELECT * FROM reckon.unheard_devices($1, $2, $3, $4)`,
			c.Stream, r.devices, from, to)
		return err
	})
	err = queries.Wait()
	return slices.Concat(found...), err
}

// Knows reports whether a device has signals, has been seen, or is expected.
func (c Coverage) Knows(ctx context.Context, device string) (known bool, err error) {
	err = c.DB.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM reckon.signals WHERE stream = $1 AND device = $2)
			OR EXISTS (SELECT FROM reckon.device_slots WHERE stream = $1 AND device = $2)
			OR $2 IN (SELECT reckon.expected_devices($1))`, c.Stream, device).Scan(&known)
	return known, err
}

// period is a row of reckon.coverage: one signal, for as long as one route is valid.
type period struct {
	SignalID                *int64
	Device                  string
	Name, Unit              *string
	From, To                time.Time
	Declared                bool
	Every, BandMin, BandMax *float64
	Expected                *int64
	Present                 int64
	ByHour                  bool
	Holes                   []Hole
	Excursions              []Excursion
}

func (p period) signal(stream string) Signal {
	s := Signal{
		ID: orZero(p.SignalID), Stream: stream, Device: p.Device, Name: p.Name, Unit: orZero(p.Unit),
		From: p.From.UTC(), To: p.To.UTC(), Declared: p.Declared, Every: rules.Duration(lengthOf(orZero(p.Every))),
		Expected: p.Expected, Present: p.Present, ByHour: p.ByHour, Holes: p.Holes, Excursions: p.Excursions,
	}
	for i, h := range s.Holes {
		s.Holes[i].From, s.Holes[i].To = h.From.UTC(), h.To.UTC()
	}
	for i, e := range s.Excursions {
		s.Excursions[i].From, s.Excursions[i].To = e.From.UTC(), e.To.UTC()
	}
	if p.BandMin != nil || p.BandMax != nil {
		s.Band = &rules.Band{Min: p.BandMin, Max: p.BandMax}
	}
	s.Terms = []Term{{model.Window{From: s.From, To: s.To}, s.Declared, s.Every, s.Band}}
	return s
}

// extend adds a later period. Where only one of the two is declared, the other's inferred period is left out, so that
// it can never fail the signal.
func (s *Signal) extend(later Signal) {
	s.Excursions, s.Band = append(s.Excursions, later.Excursions...), cmp.Or(later.Band, s.Band)
	s.Terms = append(s.Terms, later.Terms...)
	switch {
	case later.Declared && !s.Declared:
		later.Excursions, later.Band, later.Terms = s.Excursions, s.Band, s.Terms
		*s = later
	case later.Declared == s.Declared:
		s.To, s.Every, s.ByHour = later.To, cmp.Or(later.Every, s.Every), s.ByHour || later.ByHour
		s.Present, s.Holes = s.Present+later.Present, append(s.Holes, later.Holes...)
		if later.Expected != nil {
			s.Expected = new(orZero(s.Expected) + *later.Expected)
		}
	}
}

func lengthOf(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds*1e6)) * time.Microsecond
}

func orZero[T any](value *T) (result T) {
	if value != nil {
		result = *value
	}
	return result
}
