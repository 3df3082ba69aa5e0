package console

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"reckon/internal/act"
	"reckon/internal/health/alert"
	"reckon/internal/health/status"
	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/store/alerts"
	"reckon/internal/store/pg"
	"reckon/internal/store/workers"
)

type alertsPage struct {
	Firing        []alerts.Alert
	Resolved      []alerts.Alert
	Silences      []alerts.Silence
	SilencesPager pager
	Licenses      []alerts.License
	Workers       []workers.Worker
	Checks        []workers.CheckRun
	// Failing are the receivers that notices do not reach.
	Failing []status.Undelivered
}

func showAlerts(v *visit) error {
	page := alertsPage{Workers: v.workers}
	var errs [6]error
	page.Firing, errs[0] = v.DB.Alerts().Firing(v.ctx)
	page.Resolved, errs[1] = v.DB.Alerts().Resolved(v.ctx, v.Caller.Stream, pageSize+1, v.offset())
	page.Silences, errs[2] = v.DB.Silences().AllDuring(v.ctx, model.Window{From: v.Now})
	page.Licenses, errs[3] = v.DB.Licenses().List(v.ctx)
	page.Checks, errs[4] = v.DB.Workers().CheckRuns(v.ctx)
	page.Failing, errs[5] = status.ReadUndelivered(v.ctx, v.Config, v.DB)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	page.Firing = reached(v, page.Firing, func(a alerts.Alert) string { return a.Stream })
	page.Firing = slices.DeleteFunc(page.Firing, func(a alerts.Alert) bool {
		return v.Caller.Stream != "" && a.Check == alert.Settings // It may name other streams.
	})
	page.Silences = reached(v, page.Silences, func(s alerts.Silence) string { return s.Stream })
	page.Resolved = paged(v, page.Resolved)
	page.Silences, page.SilencesPager = pageOf(v, "silences", page.Silences)
	page.Failing = slices.DeleteFunc(page.Failing, func(u status.Undelivered) bool { return u.Trouble == "" })
	v.Refresh = liveSeconds
	return v.render("alerts", "Alerts", page)
}

func addSilence(v *visit) error {
	switch err := recordSilence(v); {
	case err == nil:
		return v.redirect(silenceOrigin(v, "done", "silenced"))
	case v.form.Get("name") != "":
		return v.again(err, showDevice, silenceOrigin(v))
	default:
		return v.again(err, showAlerts, silenceOrigin(v))
	}
}

// silenceOrigin returns the address of the page that a silence's form stood on. That of a device sends its name.
func silenceOrigin(v *visit, pairs ...any) string {
	if name := v.form.Get("name"); name != "" {
		return v.Link("/device", append(pairs, "name", name)...)
	}
	return v.Link("/alerts", pairs...)
}

func recordSilence(v *visit) error {
	device := v.form.Get("device")
	if device != "" {
		if err := v.operator().CheckDevices(v.ctx, v.Stream, device); errors.Is(err, pg.ErrNotFound) {
			return model.Refuse("the stream has no device %.100q; "+
				"copy its name from the list of devices, or leave it empty to silence the stream", device)
		} else if err != nil {
			return err
		}
	}
	length, err := rules.ParseDuration(v.Param("for"))
	if err != nil {
		return model.Refuse("%.40q is no length of time; write one such as 90m, 8h or 3d", v.Param("for"))
	}
	silence := act.SilenceRequest{
		Stream: v.Stream, Device: device, Reason: v.Param("reason"), Length: time.Duration(length),
	}
	if silence.StartsAt, err = parseStart(v.Param("start"), v.Now); err == nil {
		_, err = v.operator().AddSilence(v.ctx, silence)
	}
	return err
}

func endSilence(v *visit) error {
	silence, err := v.DB.Silences().Get(v.ctx, v.id)
	if err == nil {
		err = v.reach(silence.Stream)
	}
	if err == nil {
		_, err = v.operator().EndSilence(v.ctx, v.id, v.Param("reason"))
	}
	// A silence that is already over needs no ending.
	return v.redirectUnless(except(err, pg.ErrNotFound), silenceOrigin(v, "done", "unsilenced"))
}
