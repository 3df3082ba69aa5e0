package console

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"reckon/internal/health/status"
	"reckon/internal/report/chart"
	"reckon/internal/store/alerts"
	"reckon/internal/store/problems"
	"reckon/internal/web/console/job"
)

const (
	defaultWindow = "24h"
	liveSeconds   = 5
	namedDevices  = 3
	listedCauses  = 5
)

type overviewPage struct {
	Verdict  banner
	State    status.Stream
	Causes   []problems.OpenCause
	Range    timeRange
	Books    shownBooks
	Chart    chart.Arrivals
	Backlog  int64
	Alerts   []firingAlert
	Licenses []alerts.License
	Recount  *job.Job[recountResult]
	// FirstSteps is set while nothing has arrived.
	FirstSteps *firstSteps
}

type firingAlert struct {
	alerts.Alert
	// Over means that its trouble is, and that it ends when its check next runs.
	Over bool
}

func showOverview(v *visit) error {
	recount, err := v.recounts().Find(v.ctx, v.Param("recount"))
	if err != nil {
		return err
	}
	page := overviewPage{Range: v.booksRange(), Recount: recount}
	queries, ctx := errgroup.WithContext(v.ctx)
	queries.Go(func() error { return page.loadStatus(ctx, v) })
	queries.Go(func() (err error) { page.Backlog, err = v.DB.Timeline(v.Stream).Backlog(ctx); return err })
	queries.Go(func() (err error) { page.Chart, err = loadArrivalsChart(ctx, v, page.Range.Window); return err })
	if err := queries.Wait(); err != nil {
		return err
	}
	if v.Refresh = liveSeconds; page.Recount != nil && page.Recount.Running {
		v.Refresh, v.Busy = 1, true
	}
	return v.render("overview", page.Verdict.Headline, page)
}

func (p *overviewPage) loadStatus(ctx context.Context, v *visit) error {
	options := status.Options{
		Window: p.Range.Window, Period: p.Range.Phrase, NamedDevices: namedDevices, TemporalDown: v.TemporalDown != "",
		OnlyThese: v.Caller.Stream != "",
	}
	for _, stream := range v.Streams {
		options.Streams = append(options.Streams, stream.Name)
	}
	if p.Recount != nil && p.Recount.Result != nil && !p.Recount.Result.Recorded {
		options.Recount = &p.Recount.Result.Recount
	}
	s, err := status.Read(ctx, v.Config, v.DB, options)
	if err != nil {
		return err
	}
	causes := map[string][]problems.OpenCause{}
	for _, stream := range s.Streams {
		if stream.OpenDeadLetters > 0 {
			if causes[stream.Stream], err = v.DB.Causes(stream.Stream).List(ctx); err != nil {
				return err
			}
		}
		if stream.Stream == v.Stream {
			p.State = stream
		}
	}
	p.Verdict, p.Books = bannerOf(v, s, p.Range, causes), booksOf(v, p.Range.Window, p.State.InWindow)
	p.Causes = firstOf(causes[v.Stream], listedCauses)
	p.Books.Refuted = slices.ContainsFunc(s.Findings, func(f status.Finding) bool {
		return f.Kind == status.Unbalanced && f.Stream == v.Stream
	})
	for _, a := range s.Firing {
		p.Alerts = append(p.Alerts, firingAlert{a, s.HasOutlived(a)})
	}
	p.Licenses = s.Licenses
	if p.State.Empty {
		p.FirstSteps = firstStepsOf(v)
	}
	return nil
}
