package console

import (
	"context"
	"errors"
	"net/http"

	"reckon/internal/act"
	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/store/cold"
	"reckon/internal/store/pg"
	"reckon/internal/store/streams"
	"reckon/internal/web/console/display"
	"reckon/internal/web/server"
)

// except returns nil for an error that is harmless, and any other error as it is.
func except(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}

// reword gives a refused replay its next step in the words of the console's forms. Other errors stay as they are.
func reword(err error) error {
	if e, ok := errors.AsType[replay.ExpiredError](err); ok {
		return model.Refuse("%d of the range's messages have expired, so their facts cannot be rebuilt; start at seq %d, "+
			`where the archive starts, or tick "Even if part has expired"`, e.Expired, e.RetainedSeq)
	}
	if e, ok := errors.AsType[replay.DroppedError](err); ok {
		return model.Refuse("retention has dropped facts of seq %d, and the hourly rollups that count them could not be "+
			`made right again; select other messages, or tick "Even if part has expired" to leave such messages out`, e.Seq)
	}
	if e, ok := errors.AsType[replay.BusyError](err); ok {
		return model.Refuse("replay %d is still running; wait for it, or cancel it on its page under Replays", e.Running.ID)
	}
	if e, ok := errors.AsType[replay.TopicError](err); ok {
		return model.Refuse("the topic is not an MQTT filter: %w", e.Cause)
	}
	switch {
	case errors.As(err, new(act.OtherRulesError)):
		return model.Refuse("%w since this preview; preview the replay again", err)
	case errors.Is(err, replay.ErrNothingSelected):
		return model.Refuse(`say what to replay: give a range or a topic, or tick "Only open dead letters" or "Everything"`)
	case errors.Is(err, replay.ErrEmptyRange):
		return model.Refuse(`"From seq" is not below "Up to seq"; %w`, replay.ErrEmptyRange)
	}
	return err
}

type errorPage struct {
	status        int
	Heading, Text string
}

// Outage reports whether PostgreSQL is out of use.
func (p errorPage) Outage() bool { return p.status == http.StatusServiceUnavailable }

func showError(v *visit, err error) {
	page := describeError(v, reword(err))
	v.status, v.Refresh = page.status, 0
	if page.Outage() && v.r.Method == http.MethodGet {
		v.Refresh, v.Busy = liveSeconds, true
	}
	if v.render("error", page.Heading, page) != nil {
		http.Error(v.w, page.Text, page.status)
	}
}

func describeError(v *visit, err error) errorPage {
	text := display.Sentence(err)
	switch {
	case errors.As(err, new(model.RefusedError)):
		return errorPage{http.StatusBadRequest, "That cannot be done", text}
	case errors.As(err, new(server.OtherStreamError)):
		return errorPage{http.StatusForbidden, "That is another stream", text}
	case errors.Is(err, pg.ErrNotFound):
		return errorPage{http.StatusNotFound, "Nothing is here", "The address is misspelt, or what it showed is gone."}
	case errors.As(err, new(*streams.UnknownStreamError)):
		return errorPage{http.StatusNotFound, "This stream has no rules", text}
	case errors.As(err, new(*cold.StorageError)):
		return errorPage{http.StatusBadGateway, "Cold storage has a fault", text}
	}
	// Any other error may only mean that PostgreSQL is out of use.
	ctx, cancel := context.WithTimeout(v.r.Context(), databaseTimeout)
	defer cancel()
	outage := v.DB.Ping(ctx)
	if outage == nil && pg.IsUnavailable(err) {
		outage = err
	}
	if outage != nil {
		why := pg.Explain(outage)
		return errorPage{http.StatusServiceUnavailable, why.Headline, display.Sentence(why) +
			" A message that cannot be stored is not acknowledged, so it waits at the broker while the queue has room."}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errorPage{http.StatusGatewayTimeout, "That took too long",
			"PostgreSQL did not answer in time. Choose a shorter range, or try again."}
	}
	v.Log.Error("a page of the console failed", "route", v.r.Pattern, "error", err)
	return errorPage{http.StatusInternalServerError, "This page failed", text}
}
