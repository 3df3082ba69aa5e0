// Package replay previews, starts, runs and follows replays. PostgreSQL holds each one with its
// cursor, so any process can follow it, and package replays lists and cancels them.
package replay

import (
	"context"
	"fmt"
	"time"

	"reckon/internal/flow"
	"reckon/internal/model/rules"
	"reckon/internal/pipeline"
	"reckon/internal/store"
	"reckon/internal/store/pg"
	"reckon/internal/store/replays"
	"reckon/internal/store/streams"
	"reckon/internal/wait"
)

// Preview says what a replay would change, and writes nothing. It reads by the given rules, or with
// nil by the current ones. watch, if not nil, sees it advance. A model.RefusedError is for the user.
func Preview(
	ctx context.Context, db *store.DB, request replays.Request, with *rules.Rules, watch func(replays.Replay),
) (replays.Replay, error) {
	r, err := Plan(ctx, db, request)
	if err != nil {
		return r, err
	}
	version, err := findRules(ctx, db, r)
	if err != nil {
		return r, err
	}
	if with != nil && !version.Equals(*with) {
		r.RulesVersion = 0
		if version.Body, err = with.Marshal(); err != nil {
			return r, err
		}
	}
	return previewBy(ctx, db, r, version, watch)
}

// previewBy takes a planned replay to its end as a dry run.
func previewBy(
	ctx context.Context, db *store.DB, r replays.Replay, version streams.RulesVersion, watch func(replays.Replay),
) (replays.Replay, error) {
	reader, err := pipeline.NewReader(version)
	desk := db.Cold().Desk()
	for err == nil && r.State == replays.Running {
		if watch != nil {
			watch(r)
		}
		err = desk.Do(ctx, func() error { return previewStep(ctx, db, &r, reader, desk) })
	}
	return r, err
}

// Start begins a replay with the current rules. A model.RefusedError is for the user. temporal only
// spares the wait for a worker to notice the replay, so it may be nil or down.
func Start(ctx context.Context, db *store.DB, temporal *flow.Client, request replays.Request) (replays.Replay, error) {
	r, err := Register(ctx, db, request)
	if err == nil && temporal != nil && r.State == replays.Running {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_ = Launch(ctx, temporal, r)
	}
	return r, err
}

// WorkflowID returns the id of a replay's workflow.
func WorkflowID(temporal *flow.Client, r replays.Replay) string {
	if r.WorkflowID != "" {
		return r.WorkflowID
	}
	return temporal.ID("replay", r.Stream, fmt.Sprint(r.ID))
}

// Launch starts the workflow of a registered replay, unless it is running.
func Launch(ctx context.Context, temporal *flow.Client, r replays.Replay) error {
	return temporal.StartReplay(ctx, WorkflowID(temporal, r), flow.ReplayInput{Stream: r.Stream, Replay: r.ID})
}

// Follow shows watch a replay a few times a second, and returns it when it has ended. It outlasts an
// outage of PostgreSQL, which watch sees as the Failure. Ending ctx does not stop the replay.
func Follow(ctx context.Context, db *store.DB, id int64, watch func(replays.Replay)) (replays.Replay, error) {
	const pause = 200 * time.Millisecond
	r, err := db.Replays().Get(ctx, id)
	for err == nil && r.State == replays.Running {
		watch(r)
		if err = wait.For(ctx, pause); err != nil {
			break
		}
		if latest, failure := db.Replays().Get(ctx, id); failure == nil {
			r = latest
		} else if ctx.Err() == nil {
			r.Failure = pg.Explain(failure).Headline
		}
	}
	return r, err
}

func findRules(ctx context.Context, db *store.DB, r replays.Replay) (streams.RulesVersion, error) {
	history, err := db.Rules().History(ctx, r.Stream)
	if err != nil {
		return streams.RulesVersion{}, fmt.Errorf("read the rules: %w", err)
	}
	for _, version := range history {
		if version.Version == r.RulesVersion {
			return version, nil
		}
	}
	return streams.RulesVersion{},
		fmt.Errorf("version %d of the rules is gone from reckon.rules; cancel the replay and start another", r.RulesVersion)
}

// Warnings says, in sentences, what whoever starts the replay must not overlook.
func Warnings(r replays.Replay) []string {
	warnings, become, be := []string{}, "became", "were"
	if r.ID == 0 {
		become, be = "would become", "would be"
	}
	warn := func(count int64, text string) {
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf(text, count))
		}
	}
	warn(r.Changes.FactsToDeadLetters, "%d of the good facts "+become+" dead letters.")
	warn(r.Changes.FactsDeleted, "%d of the facts "+be+" deleted, since the rules no longer read their values.")
	warn(r.Changes.Skipped, "%d of the messages cannot be read again, since their archived rows are expired, lost, "+
		"altered or written off. Their facts stay as they are.")
	warn(r.Expired, "%d of the messages have expired. Their facts stay as they are.")
	warn(r.Changes.Dropped, "%d of the messages have lost facts to retention. They and their rollups stay as they are.")
	warn(r.UnbalancedBatches, "%d of the batches still fail their recount; `reckon reconcile` says why.")
	return warnings
}
