package console

import (
	"context"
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
	if s.settings.MQTT != nil {
		link, err := v.DB.Workers().BrokerLink(ctx, stream)
		if err != nil {
			return err
		}
		s.disconnected, s.brokerProblem = !link.Connected, link.Problem
	}
	if s.imbalance, err = v.DB.Audit(stream).Imbalance(ctx); err != nil {
		return err
	}
	if s.counts, err = v.DB.Books().Tally(ctx, stream, window); err != nil {
		return err
	}
	if !s.Configured {
		return nil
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
