// Package activities holds Reckon's Temporal activities. Each is a thin shell around
// work that is safe to repeat, because an activity runs at least once and a timeout stops nothing.
package activities

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"

	"reckon/internal/config"
	"reckon/internal/flow"
	"reckon/internal/health/checks"
	"reckon/internal/pipeline"
	"reckon/internal/store"
	"reckon/internal/store/ledger"
	"reckon/internal/store/pg"
)

// Deps is what the activities work with. Package worker fills it in.
type Deps struct {
	DB          *store.DB
	Pipeline    *pipeline.Pipeline
	Checks      *checks.Scheduled
	Log         *slog.Logger
	Compression config.Compression
}

// Register adds every activity to r.
func Register(r worker.ActivityRegistry, d Deps) {
	register(r, flow.ArchiveActivity, d.archive)
	register(r, flow.TransformActivity, d.transform)
	register(r, flow.DeadLetterActivity, d.deadLetter)
	register(r, flow.ReconcileActivity, d.reconcile)
	register(r, flow.RegisterReplayActivity, d.registerReplay)
	register(r, flow.AdvanceReplayActivity, d.advanceReplay)
	register(r, flow.CancelReplayActivity, d.cancelReplay)
	register(r, flow.CompressActivity, d.compress)
	register(r, flow.ExpireActivity, d.expire)
	register(r, flow.RollUpActivity, d.rollUp)
	registerChecks(r, d.Checks)
}

const heartbeatEvery = 2 * time.Second

// register adds an activity that heartbeats for as long as it runs.
func register[In, Out any](r worker.ActivityRegistry, name string, run func(context.Context, In) (Out, error)) {
	r.RegisterActivityWithOptions(func(ctx context.Context, input In) (Out, error) {
		beating, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			for ticks := time.Tick(heartbeatEvery); ; {
				select {
				case <-ticks:
					activity.RecordHeartbeat(ctx)
				case <-beating.Done():
					return
				}
			}
		}()
		return run(ctx, input)
	}, activity.RegisterOptions{Name: name})
}

// report ends the workflow of a batch that the ledger lacks, as after a restore, so that its id can be used again.
func report(batch ledger.Batch, err error) (flow.BatchReport, error) {
	if errors.Is(err, pg.ErrNotFound) {
		err = temporal.NewNonRetryableApplicationError("the ledger has no such batch", "BatchNotFound", err)
	}
	return flow.BatchReport{
		FirstSeq: batch.FirstSeq, Messages: batch.NextSeq - batch.FirstSeq,
		Facts: batch.Facts, DeadLetters: batch.DeadLetters, Discrepancy: batch.Discrepancy,
	}, err
}
