package console

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/store/problems"
	"reckon/internal/text/shell"
	"reckon/internal/web/console/payload"
)

type causesPage struct {
	Causes []problems.OpenCause
	Trends problems.Trends
	// Closed is the other tab: problems that were dismissed or mended.
	Closed []problems.Problem
}

func showCauses(v *visit) (err error) {
	var page causesPage
	causes := v.DB.Causes(v.Stream)
	if v.Param("closed") != "" {
		page.Closed, err = causes.Closed(v.ctx, pageSize+1, v.offset())
		page.Closed = paged(v, page.Closed)
	} else if page.Causes, err = causes.List(v.ctx); err == nil {
		page.Trends, err = causes.Trends(v.ctx, "", nil)
	}
	if err != nil {
		return err
	}
	v.Refresh = liveSeconds
	return v.render("causes", "Problems", page)
}

// remedy is the part of a page that offers to mend or dismiss the dead letters of a selection.
type remedy struct {
	model.Selection
	Command, RouteURL string
	// DismissURL is where the form posts. It dismisses what was Seen, and Dismisses says that in words.
	DismissURL, Dismisses string
	Seen                  problems.Seen
}

func remedyFor(v *visit, code model.Code, device string, open, lastSeq int64) remedy {
	wanted := model.Selection{Code: string(code), Device: device}
	return remedy{
		Selection:  wanted,
		Command:    shell.Join("reckon", "replay", "--stream", v.Stream, "--dry-run") + " " + replay.Flags(wanted),
		DismissURL: v.here.EscapedPath() + "/dismiss", Dismisses: counted(open, "dead letter"),
		Seen: problems.Seen{DeadLetters: open, NextSeq: lastSeq + 1},
	}
}

// showSample lays out the message of the first of some dead letters. It is nil if the archive has lost it.
func showSample(v *visit, letters []problems.OpenLetter) (*shownMessage, error) {
	if len(letters) == 0 {
		return nil, nil
	}
	found, err := v.DB.Browser(v.Stream).Some(v.ctx, []int64{letters[0].Seq}, 1)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	current, err := currentRules(v)
	return new(showMessage(found[0], current, "", payload.SampleBytes)), err
}

type causePage struct {
	problems.OpenCause
	Samples  []problems.OpenLetter
	Sample   *shownMessage
	Problems []problems.Problem
	Trends   problems.Trends
	Remedy   remedy
}

func showCause(v *visit) error {
	code, causes := model.Code(v.r.PathValue("code")), v.DB.Causes(v.Stream)
	all, err := causes.List(v.ctx)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(all, func(c problems.OpenCause) bool { return c.Code == code })
	if index < 0 {
		return v.redirect(v.Link("/problems"))
	}
	page := causePage{OpenCause: all[index]}
	latest := problems.Problem{Stream: v.Stream, Code: code, Device: page.Device}
	if page.Samples, err = v.DB.Problems().Letters(v.ctx, latest, 1, 0); err != nil {
		return err
	}
	if page.Problems, err = causes.Problems(v.ctx, code, pageSize+1, v.offset()); err != nil {
		return err
	}
	page.Problems = paged(v, page.Problems)
	var devices []string
	for _, problem := range page.Problems {
		devices = append(devices, problem.Device)
	}
	if page.Trends, err = causes.Trends(v.ctx, code, devices); err != nil {
		return err
	}
	if page.Sample, err = showSample(v, page.Samples); err != nil {
		return err
	}
	page.Remedy = remedyFor(v, code, "", page.Open, page.LastSeq)
	page.Remedy.RouteURL = v.ProblemLink(code, page.ProblemID)
	page.Remedy.Dismisses += " of " + counted(page.Devices, "device")
	return v.render("cause", describeCause(code).Title, page)
}

type problemPage struct {
	problems.Problem
	Samples         []problems.OpenLetter
	Sample          *shownMessage
	Letters         []problems.Letter
	Dismissals      []problems.Dismissal
	DismissalsPager pager
	Draft           *routeDraft
	Remedy          remedy
}

// loadProblem also makes the problem's stream the one that is shown.
func loadProblem(v *visit) (problems.Problem, error) {
	problem, err := v.DB.Problems().Get(v.ctx, v.id)
	if err == nil {
		err = v.enter(problem.Stream)
	}
	return problem, err
}

func showProblem(v *visit) error {
	problem, err := loadProblem(v)
	if err != nil {
		return err
	}
	page := problemPage{Problem: problem}
	page.Remedy = remedyFor(v, problem.Code, problem.Device, problem.Open, problem.LastSeq)
	if page.Samples, err = v.DB.Problems().Letters(v.ctx, problem, 1, 0); err != nil {
		return err
	}
	if page.Letters, err = v.DB.Problems().Reasons(v.ctx, problem, pageSize+1, v.offset()); err != nil {
		return err
	}
	if page.Dismissals, err = v.DB.Problems().Dismissals(v.ctx, problem); err != nil {
		return err
	}
	page.Letters = paged(v, page.Letters)
	if page.Draft, err = draftRoute(v, problem, page.Letters); err != nil {
		return err
	}
	if page.Sample, err = showSample(v, page.Samples); err != nil {
		return err
	}
	page.Dismissals, page.DismissalsPager = pageOf(v, "dismissals", page.Dismissals)
	return v.render("problem", describeCause(problem.Code).Title, page)
}

// tryRoute changes nothing, and is a POST only because routes are long.
func tryRoute(v *visit) error {
	v.here = &url.URL{Path: strings.TrimSuffix(v.here.Path, "/try"), RawQuery: v.here.RawQuery}
	return showProblem(v)
}

func dismissProblem(v *visit) error {
	problem, err := loadProblem(v)
	if err != nil {
		return err
	}
	path := problemPath(problem.Code, problem.ID)
	return v.again(dismiss(v, []problems.Problem{problem}, path), showProblem, v.Link(path))
}

func dismissCause(v *visit) error {
	code := v.r.PathValue("code")
	found, err := v.DB.Problems().Open(v.ctx, problems.Filter{Stream: v.Stream, Code: code})
	if err != nil {
		return err
	}
	return v.again(dismiss(v, found, "/problems"), showCause, v.CauseLink(model.Code(code)))
}

// dismiss closes no more than the form says that its page showed.
func dismiss(v *visit, found []problems.Problem, then string) error {
	var seen *problems.Seen
	if letters, next := v.number("seen"), v.number("before"); letters != nil && next != nil {
		seen = &problems.Seen{DeadLetters: *letters, NextSeq: *next}
	} else if v.Param("seen")+v.Param("before") != "" {
		return model.Refuse("the form is garbled; send it again from here")
	}
	// Dismissing millions of dead letters may take longer than a page is allowed to.
	done, err := v.operator().Dismiss(v.r.Context(), found, seen, v.Param("reason"))
	switch {
	case errors.Is(err, problems.ErrNothingOpen):
		return v.redirect(v.Link(then, "done", "none-open"))
	case errors.Is(err, problems.ErrMoreThanSeen):
		return model.Refuse("nothing was dismissed, since %w; look at them, and dismiss again", err)
	}
	return v.redirectUnless(err, v.Link(then, "done", "dismissed", "count", problems.Closed(done)))
}
