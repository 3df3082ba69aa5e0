package console

import (
	"context"
	"errors"
	"fmt"

	"reckon/internal/model"
	"reckon/internal/repair/rename"
	"reckon/internal/store/names"
	"reckon/internal/store/pg"
)

type mergePage struct {
	rename.Plan
	// Action is where the form goes, and Back the page that it came from.
	Action, Back string
}

func renameDevice(v *visit) error {
	old := v.form.Get("name")
	page := mergePage{Action: "/device/rename", Back: v.DeviceLink(old)}
	return v.again(renameOrConfirm(v, rename.Request{Old: old}, page), showDevice, page.Back)
}

func renameSignal(v *visit) error {
	signals, err := loadSignals(v)
	if err != nil {
		return err
	}
	signal := signals[0]
	page := mergePage{Action: fmt.Sprintf("/signals/%d/rename", signal.ID), Back: v.SignalLink(signal.ID)}
	return v.again(renameOrConfirm(v, rename.Request{Device: signal.Device, Old: signal.Name}, page),
		showSignal, page.Back)
}

// renameOrConfirm shows what a merge would do if the new name exists, and merges only from that page.
func renameOrConfirm(v *visit, request rename.Request, page mergePage) error {
	request.Stream, request.New, request.Reason = v.Stream, v.Param("new"), v.Param("reason")
	request.Merge = v.Param("merge") != ""
	plan, err := v.operator().Rename(v.ctx, request)
	switch {
	case errors.As(err, new(rename.ExistsError)):
		request.Merge, request.DryRun = true, true
		if page.Plan, err = v.operator().Rename(v.ctx, request); err != nil {
			return err
		}
		return v.render("merge", "Merge", page)
	case err != nil && errors.Is(v.ctx.Err(), context.DeadlineExceeded):
		// The form's page is shown again, and the time for a page has run out.
		v.ctx = v.r.Context()
		return model.Refuse("that took too long for a page, and was given up; `reckon rename` has no such limit")
	}
	device, done := request.Device, "renamed"
	if device == "" {
		device = request.New
	}
	if plan.Merged {
		done = "merged"
	}
	return v.redirectUnless(err, v.Link("/device", "name", device, "done", done))
}

// followRename answers for a device that the stream lacks, so that bookmarks and the links in old alerts go on working.
func followRename(v *visit, former string) error {
	name, err := names.PresentName(v.ctx, v.DB, v.Stream, former)
	if err == nil && name == former {
		err = pg.ErrNotFound
	}
	return v.redirectUnless(err, v.DeviceLink(name))
}
