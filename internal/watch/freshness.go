package watch

import (
	"context"
	"fmt"
	"time"

	"reckon/internal/alert"
	"reckon/internal/config"
	"reckon/internal/cronspec"
	"reckon/internal/store"
)

// pulse is how a stream has been sending.
type pulse struct {
	store.Standing
	store.Background
	settings config.Stream
	shifts   cronspec.Window
	// limit is 0 where freshness is off.
	limit time.Duration
	// last is the last arrival, or for a stream that has had none, when it was configured.
	last    time.Time
	overdue bool
}

func (c *Checks) pulse(ctx context.Context, stream string) (p pulse, err error) {
	p.settings = c.config.Streams[stream]
	p.limit = time.Duration(p.settings.Freshness.MaxSilence)
	if p.shifts, err = cronspec.ParseWindow(p.settings.Freshness.During, c.config.Location); err != nil {
		return p, err
	}
	if p.Standing, err = c.db.Books().Standing(ctx, stream); err != nil {
		return p, err
	}
	if p.Background, err = c.db.Quiet(stream).Background(ctx); err != nil {
		return p, err
	}
	if p.last = p.KnownSince; p.LastArrival != nil {
		p.last = *p.LastArrival
	}
	p.overdue = p.limit > 0 && p.Now.Sub(p.last) > p.limit && p.last.Before(cutoff(p.shifts, p.Now, p.limit))
	return p, nil
}

func (c *Checks) freshness() check {
	return check{
		name: alert.Freshness, look: c.lookAtFreshness,
		ending: "The stream %s is no longer silent.", endingStep: "Run `reckon status` to see the gap, and import what the source kept, if it did.",
	}
}

func (c *Checks) lookAtFreshness(ctx context.Context, stream string) (*store.Finding, error) {
	p, err := c.pulse(ctx, stream)
	if err != nil {
		return nil, err
	}
	quiet := c.db.Quiet(stream)
	if err := quiet.CloseForStream(ctx, p.LastArrival, p.overdue); err != nil || !p.overdue {
		return nil, err
	}
	if !p.shifts.Contains(p.Now) {
		return nil, errUndecided
	}
	maxSilence := p.settings.Freshness.MaxSilence
	if err := quiet.OpenForStream(ctx, p.last, p.limit, fmt.Sprintf("Nothing landed for longer than max_silence (%s).", maxSilence)); err != nil {
		return nil, err
	}
	finding := &store.Finding{
		Severity: alert.Critical, Since: p.last,
		Text: fmt.Sprintf("Nothing has landed in the stream %s for %s, since %s; its max_silence is %s.",
			name(stream), length(p.Now.Sub(p.last)), c.moment(p.last), maxSilence),
		NextStep: "Check the writer that inserts into reckon.landing, its licence and its log; if this is planned, run `reckon silence`.",
	}
	if p.LastArrival == nil {
		finding.Text = fmt.Sprintf("The stream %s has never received a message since it was configured at %s.", name(stream), c.moment(p.last))
	}
	if p.settings.MQTT != nil {
		finding.NextStep = "Run `reckon doctor` to test the broker, then check the publishers and the broker's ACL; if this is planned, run `reckon silence`."
	}
	return finding, nil
}
