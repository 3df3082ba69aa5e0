package console

import (
	"cmp"
	"context"

	"reckon/internal/act"
	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/store/replays"
	"reckon/internal/store/streams"
	"reckon/internal/web/console/job"
)

func (v *visit) previews() job.List[replays.Replay] {
	return job.List[replays.Replay]{Store: v.DB.Jobs(v.Stream, "preview"), Background: v.background}
}

func startPreview(v *visit) error {
	id, err := beginPreview(v)
	if err != nil {
		return v.again(err, showReplays, v.Link("/replays"))
	}
	return v.redirect(v.Link("/previews/" + id))
}

func beginPreview(v *visit) (id string, err error) {
	window, err := v.window()
	if err != nil {
		return "", err
	}
	wanted := model.Selection{
		From: window.From, To: window.To, FromSeq: v.number("from_seq"), ToSeq: v.number("to_seq"),
		Topic: v.Param("topic"), Device: v.form.Get("device"), Code: v.Param("code"),
		DeadLetters: v.Param("dead_letters") != "", Dismissed: v.Param("dismissed") != "",
		All: v.Param("all") != "", Partial: v.Param("partial") != "",
	}
	if v.Complaint != "" {
		return "", model.Refuse("a seq is a whole number from 0; write it in digits only")
	}
	request := replays.Request{Stream: v.Stream, Selection: wanted}
	// Planning finds a bad selection at once, rather than on the preview's page.
	if _, err := replay.Plan(v.ctx, v.DB, request); err != nil {
		return "", err
	}
	return v.previews().Start(v.ctx, replay.Flags(wanted), func(ctx context.Context) (replays.Replay, error) {
		preview, err := replay.Preview(ctx, v.DB, request, nil, nil)
		return preview, reword(err)
	})
}

var errPreviewGone = model.Refuse(
	"this preview is no longer here, since each is kept for a day; preview the replay again")

func showPreview(v *visit) error {
	preview, err := v.previews().Find(v.ctx, v.r.PathValue("job"))
	if preview == nil || err != nil {
		return cmp.Or(err, errPreviewGone)
	}
	if preview.Running {
		v.Refresh, v.Busy = 1, true
	}
	return v.render("preview", "Preview of a replay", preview)
}

// startReplay starts what a preview showed: by the same rules, on no later message, and only once.
func startReplay(v *visit) error {
	found, err := v.previews().Find(v.ctx, v.r.PathValue("job"))
	if found == nil || found.Result == nil || err != nil {
		return cmp.Or(err, errPreviewGone)
	}
	preview := found.Result
	if preview.NextSeq <= preview.FirstSeq {
		return model.Refuse("the preview found no message, so there is nothing to replay; select others under Replays")
	}
	request := act.ReplayRequest{
		Request: preview.Request, Temporal: v.Temporal,
		ExpectedRules: func(current streams.RulesVersion) bool { return current.Version == preview.RulesVersion },
	}
	request.Selection.ToSeq, request.PreviewedAt, request.Reason = &preview.NextSeq, found.StartedAt, v.Param("reason")
	started, err := v.operator().StartReplay(v.ctx, request)
	if err != nil {
		return v.again(err, showPreview, v.Link("/previews/"+found.ID))
	}
	return v.redirect(v.ReplayLink(started.ID))
}
