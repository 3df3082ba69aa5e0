package console

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"reckon/internal/model"
	"reckon/internal/report/chart"
	"reckon/internal/store/coverage"
	"reckon/internal/store/facts"
	"reckon/internal/store/pg"
	"reckon/internal/web/console/display"
)

const (
	listedReadings = 20
	day            = 24 * time.Hour
	// mostCompared is how many signals a page plots beside its own.
	mostCompared = 5
	// suggestedSignals is how many are offered for that without a search.
	suggestedSignals = 16
)

type signalPage struct {
	facts.SignalInfo
	Range timeRange
	// Panels are the signal's own plot, and then those that it is compared with.
	Panels   []panel
	Flaws    flaws
	Readings []facts.Reading
	// Offers are signals that could be compared too, unless the page is Full.
	Offers      []offer
	OffersPager pager
	Full        bool
	// CSV has every reading. Hours is set where the plot comes from rollups, and has those.
	CSV, Hours, Report string
	// DroppedBefore is set if retention has dropped facts of the range.
	DroppedBefore time.Time
	// Earlier, Later, ZoomIn and ZoomOut move the range.
	Earlier, Later, ZoomIn, ZoomOut string
}

// panel is one signal's plot. Plot is nil if there is nothing to draw.
type panel struct {
	facts.SignalInfo
	Judged coverage.Signal
	Plot   *chart.Plot
	// Remove leads to the page without a compared signal.
	Remove string
	v      *visit
}

type offer struct {
	facts.SignalInfo
	URL string
}

// Value writes one of the signal's readings.
func (p panel) Value(r facts.Reading) string {
	return display.Latest(facts.LatestReading{SignalInfo: p.SignalInfo, Reading: r})
}

// Source leads to a reading's message, or from a rollup's value to the readings of its hours.
func (p panel) Source(r facts.Reading, within *model.Window) string {
	if r.Seq != coverage.NoSeq {
		return p.v.MessageLink(r.Seq)
	}
	if within == nil {
		within = &model.Window{From: r.Time, To: r.Time}
	}
	hours := wholeHours(model.Window{From: within.From, To: within.To.Add(time.Microsecond)})
	return p.v.linkWithin(hours, p.v.here.Path, "with", p.v.Param("with"))
}

// Around is Source for a value whose column is not at hand.
func (p panel) Around(r facts.Reading) string { return p.Source(r, nil) }

// loadSignals returns the page's signal, and then those of its stream that `with` names. It also makes that stream the
// one that is shown.
func loadSignals(v *visit) ([]facts.SignalInfo, error) {
	own, err := v.DB.Readings().Signal(v.ctx, v.id)
	if err == nil {
		err = v.enter(own.Stream)
	}
	if err != nil {
		return nil, err
	}
	signals := []facts.SignalInfo{own}
	texts := strings.FieldsFunc(v.Param("with"), func(r rune) bool { return r == ',' })
	if len(texts) > mostCompared {
		v.complain(fmt.Errorf("a page compares %d signals at most, so the others were left out", 1+mostCompared))
	}
	for _, text := range firstOf(texts, mostCompared) {
		// No signal has the id 0, which stands for text that is not a number.
		id, _ := strconv.ParseInt(text, 10, 64)
		other, err := v.DB.Readings().Signal(v.ctx, id)
		switch {
		case except(err, pg.ErrNotFound) != nil:
			return nil, err
		case err != nil || other.Stream != own.Stream:
			v.complain(fmt.Errorf("this stream has no signal %.40q to compare; choose one under Compare", text))
		case !slices.Contains(signals, other):
			signals = append(signals, other)
		}
	}
	return signals, nil
}

// idList writes signals as the value of `with`.
func idList(signals []facts.SignalInfo) string {
	ids := make([]string, len(signals))
	for i, signal := range signals {
		ids[i] = strconv.FormatInt(signal.ID, 10)
	}
	return strings.Join(ids, ",")
}

func showSignal(v *visit) error {
	signals, err := loadSignals(v)
	if err != nil {
		return err
	}
	signal, readings := signals[0], v.DB.Readings()
	v.form.Set("with", idList(signals[1:]))
	page := signalPage{SignalInfo: signal, Range: v.timeRange("")}
	recorded, err := readings.TimeRange(v.ctx, signal.ID)
	if errors.Is(err, pg.ErrNotFound) {
		recorded = model.Window{From: v.Now.Add(-time.Hour), To: v.Now}
	} else if err != nil {
		return err
	}
	window := plotWindow(page.Range.Window, v.Param("from") == allTime, recorded, v.Now)
	if page.Range.To.IsZero() && window.To.Sub(window.From) <= day+time.Minute {
		v.Refresh = 2 * liveSeconds
	}
	if page.Panels, err = drawPanels(v, signals, window); err != nil {
		return err
	}
	if page.Readings, err = readings.Newest(v.ctx, signal.ID, window, listedReadings); err != nil {
		return err
	}
	if page.DroppedBefore, err = v.DB.Series().Of(signals...).DroppedBefore(v.ctx, window); err != nil {
		return err
	}
	if err = page.offerOthers(v, signals); err != nil {
		return err
	}
	for _, p := range page.Panels {
		page.Flaws.add(p.Judged, p.Judged.Holes, p.Judged.Excursions)
	}
	page.Flaws.turnTo(v)
	page.setWindow(v, window)
	return v.render("signal", signal.Name+" of "+signal.Device, page)
}

func drawPanels(v *visit, signals []facts.SignalInfo, window model.Window) ([]panel, error) {
	panels := make([]panel, len(signals))
	plots, ctx := errgroup.WithContext(v.ctx)
	// Each plot takes two connections.
	plots.SetLimit(2)
	for i, signal := range signals {
		plots.Go(func() error {
			data, err := v.DB.Coverage(v.Stream).Plot(ctx, signal, window)
			panels[i] = panel{SignalInfo: signal, Judged: data.Judged, Plot: chart.DrawPlot(data, v.zone), v: v}
			if i > 0 {
				panels[i].Remove = v.With("with", idList(slices.Concat(signals[1:i], signals[i+1:])), "page", "")
			}
			return err
		})
	}
	return panels, plots.Wait()
}

func (p *signalPage) offerOthers(v *visit, shown []facts.SignalInfo) error {
	if p.Full = len(shown) > mostCompared; p.Full {
		return nil
	}
	search, limit := v.Param("find"), suggestedSignals
	if search != "" {
		// The plotted signals are left out, and more than a page must remain for a next one to be noticed.
		limit = v.offsetOf("offers") + pageSize + len(shown)
	}
	others, err := v.DB.Readings().Comparable(v.ctx, p.SignalInfo, search, limit)
	others = slices.DeleteFunc(others, func(other facts.SignalInfo) bool { return slices.Contains(shown, other) })
	others, p.OffersPager = pageOf(v, "offers", others)
	for _, other := range others {
		with := idList(append(slices.Clone(shown[1:]), other))
		p.Offers = append(p.Offers, offer{other, v.With("with", with, "find", "", "offers", "", "page", "")})
	}
	p.OffersPager = p.OffersPager.at("compare")
	return err
}

// plotWindow gives a window both its edges, from the range in which readings were recorded. Without a start it is the
// last day of readings, so that a silent signal still shows.
func plotWindow(w model.Window, all bool, recorded model.Window, now time.Time) model.Window {
	if w.To.IsZero() {
		if w.To = recorded.To.Add(time.Second).Truncate(time.Second); !w.From.IsZero() && now.After(w.To) {
			w.To = now
		}
	}
	if w.From.IsZero() {
		if w.From = recorded.From.Truncate(time.Second); !all && w.From.Before(w.To.Add(-day)) {
			w.From = w.To.Add(-day)
		}
		if !w.From.Before(w.To) {
			w.From = w.To.Add(-time.Minute)
		}
	}
	if !w.To.After(w.From) {
		w.To = w.From.Add(time.Minute)
	}
	return w
}

func (p *signalPage) setWindow(v *visit, w model.Window) {
	path, with := fmt.Sprintf("/signals/%d", p.ID), v.Param("with")
	quarter := max((w.To.Sub(w.From) / 4).Round(time.Millisecond), time.Microsecond)
	moved := func(from, to time.Duration) string {
		return v.linkWithin(model.Window{From: w.From.Add(from * quarter), To: w.To.Add(to * quarter)}, path, "with", with)
	}
	p.Earlier, p.Later, p.ZoomIn, p.ZoomOut = moved(-2, -2), moved(2, 2), moved(1, -1), moved(-2, 2)
	p.CSV, p.Report = v.linkWithin(w, path+"/readings.csv", "with", with), v.linkWithin(w, reportPath, "name", p.Device)
	if slices.ContainsFunc(p.Panels, func(p panel) bool { return p.Plot != nil && p.Plot.ByHour }) {
		p.Hours = v.linkWithin(w, path+"/readings.csv", "with", with, "hourly", 1)
	}
	year := rangePreset{"1 y", v.With("from", "365d", "to", "", "page", ""),
		v.Param("from") == "365d" && v.Param("to") == ""}
	p.Range.Window, p.Range.Custom = w, p.Range.Custom && !year.Current
	p.Range.Presets = slices.Insert(p.Range.Presets, len(p.Range.Presets)-1, year)
}
