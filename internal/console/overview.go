package console

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"reckon/internal/store"
)

const (
	defaultWindow = "24h"
	liveSeconds   = 5
	// overviewQueries keeps one page from taking the connections that batches need.
	overviewQueries = 3
	listedCauses    = 5
	namedDevices    = 3
)

type overviewPage struct {
	Verdict  verdict
	State    streamState
	Range    timeRange
	Books    books
	Chart    arrivalsChart
	Backlog  int64
	Alerts   []store.Alert
	Licenses []store.License
	Recount  *job[recountResult]
	// FirstSteps is set while nothing has arrived.
	FirstSteps *firstSteps
}

func showOverview(v *visit) error {
	page := overviewPage{Range: v.timeRange(defaultWindow), Recount: v.recounts.find(v.Param("recount"))}
	page.Range.Window = wholeMinutes(page.Range.Window)
	states := make([]streamState, len(v.Streams))
	queries, ctx := errgroup.WithContext(v.ctx)
	queries.SetLimit(overviewQueries)
	for i, stream := range v.Streams {
		queries.Go(func() error { return states[i].load(ctx, v, stream.Name, page.Range.Window) })
	}
	queries.Go(func() (err error) { page.Backlog, err = v.DB.Timeline(v.Stream).Backlog(ctx); return err })
	queries.Go(func() (err error) { page.Chart, err = loadArrivalsChart(ctx, v, page.Range.Window); return err })
	queries.Go(func() (err error) { page.Alerts, err = v.DB.Alerts().Firing(ctx); return err })
	queries.Go(func() (err error) { page.Licenses, err = v.DB.Licenses().List(ctx); return err })
	if err := queries.Wait(); err != nil {
		return err
	}
	page.judge(v, states)
	if v.Refresh = liveSeconds; page.Recount != nil && page.Recount.Running() {
		v.Refresh, v.Busy = 1, true
	}
	return v.render("overview", page.Verdict.Headline, page)
}

func (p *overviewPage) judge(v *visit, states []streamState) {
	e := evidence{streams: states, alerts: p.Alerts, noWorker: v.NoWorker, temporalDown: v.TemporalDown != "", window: p.Range, link: v.Link}
	for i := range states {
		s := &states[i]
		e.noIntake = e.noIntake || s.settings.MQTT != nil && !v.workerHas("intake")
		if p.Recount != nil && p.Recount.Result() != nil && p.Recount.Result().Stream == s.Stream {
			s.recount = &p.Recount.Result().Recount
		}
		if s.Stream == v.Stream {
			p.State = *s
		}
	}
	p.Verdict, p.Books = e.verdict(), booksOf(v, p.Range.Window, p.State.counts)
	p.State.Causes = p.State.Causes[:min(len(p.State.Causes), listedCauses)]
	if p.State.empty {
		p.FirstSteps = firstStepsOf(v)
	}
}

func (s *streamState) load(ctx context.Context, v *visit, stream string, window store.Window) (err error) {
	s.settings = v.Config.Streams[stream]
	if s.Standing, err = v.DB.Books().Standing(ctx, stream); err != nil {
		return err
	}
	first, err := v.DB.Timeline(stream).FirstMinute(ctx)
	if s.empty = first == nil; err != nil {
		return err
	}
	if s.counts, err = v.DB.Books().Tally(ctx, stream, window); err != nil {
		return err
	}
	if s.Devices, err = v.DB.Devices().Count(ctx, stream); err != nil {
		return err
	}
	if s.Devices["down"]+s.Devices["late"] > 0 {
		if s.worstDevices, err = v.DB.Devices().List(ctx, store.DeviceFilter{Stream: stream, Limit: namedDevices}); err != nil {
			return err
		}
	}
	if s.gaps, err = v.DB.Timeline(stream).Gaps(ctx, window, "", 1, 0); err != nil {
		return err
	}
	if s.silences, err = v.DB.Silences().During(ctx, stream, store.Window{From: s.Now, To: s.Now.Add(time.Microsecond)}); err != nil {
		return err
	}
	s.Causes, err = v.DB.Causes(stream).List(ctx)
	return err
}

// DeviceCount is the devices that are not retired.
func (s streamState) DeviceCount() (count int64) {
	for _, inState := range s.Devices {
		count += inState
	}
	return count - s.Devices["retired"]
}

// books is the two equations, each a left side and a right.
type books struct {
	store.Counts
	Equations [2]equation
}

type equation struct{ Left, Right []term }

// term is one number of the books, which leads to its messages.
type term struct {
	Name, Meaning, URL string
	Count              int64
}

func booksOf(v *visit, window store.Window, c store.Counts) books {
	terms := func(names ...string) (list []term) {
		counts := map[string]int64{
			"received": c.Received, "pending": c.Pending, "archived": c.Archived, "expired": c.Expired, "written_off": c.WrittenOff, "stored": c.Stored,
			"partial": c.Partial, "dead": c.Dead, "ignored": c.Ignored, "duplicate": c.Duplicate, inFlight: c.InFlight,
		}
		for _, name := range names {
			outcome := name
			if name == "received" || name == "archived" {
				outcome = ""
			}
			list = append(list, term{name, meanings[name], v.linkWithin(window, "/messages", "outcome", outcome), counts[name]})
		}
		return list
	}
	isZero := func(t term) bool { return t.Count == 0 }
	// The tallies keep the outcomes of expired messages, so those join the left side of the second equation.
	return books{c, [2]equation{
		{terms("received"), append(terms("pending", "archived", "expired"), slices.DeleteFunc(terms("written_off"), isZero)...)},
		{append(terms("archived"), slices.DeleteFunc(terms("expired"), isZero)...), terms("stored", "partial", "dead", "ignored", "duplicate", inFlight)},
	}}
}

var meanings = map[string]string{
	"received":    "Counted as they came in, apart from the rows themselves.",
	"pending":     "Landed, and waiting to be archived.",
	"archived":    "Kept byte for byte.",
	"expired":     "Dropped by retention. Their facts and counts remain.",
	"written_off": "Lost, and written off by an operator with a reason.",
	"stored":      "Every value became a fact.",
	"partial":     "Some values became facts, and some dead letters.",
	"dead":        "No value could be stored.",
	"ignored":     "Set aside on purpose by a rule.",
	"duplicate":   "A repeat of a message that is already stored.",
	inFlight:      "Archived, and waiting to be read.",
}

type gapsPage struct {
	Range timeRange
	Gaps  []store.GapEntry
	Pager pager
}

func showGaps(v *visit) error {
	page := gapsPage{Range: v.timeRange(defaultWindow)}
	gaps, err := v.DB.Timeline(v.Stream).Gaps(v.ctx, wholeMinutes(page.Range.Window), "", pageSize+1, v.offset())
	if err != nil {
		return err
	}
	page.Gaps, page.Pager = paged(v, gaps)
	return v.render("gaps", "Gaps", page)
}
