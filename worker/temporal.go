package worker

import (
	"context"
	"time"

	temporalworker "go.temporal.io/sdk/worker"

	"reckon/activities"
	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/flow"
	"reckon/internal/pipeline"
	"reckon/internal/wait"
	"reckon/internal/web/server"
	"reckon/starter"
	"reckon/workflows"
)

// stopGrace is how long activities get to finish at shutdown. One that takes longer is rolled back and retried.
const stopGrace = 8 * time.Second

// connectTemporal makes the client, which dials on first use. Only the role `process` needs Temporal to answer.
func (p *process) connectTemporal(ctx context.Context) error {
	if !p.has(roleProcess) && !p.has(roleHTTP) {
		return nil
	}
	installation, err := p.db.Installation(ctx)
	if err != nil {
		return err
	}
	if p.temporal, err = flow.NewClient(p.config.Temporal, installation, p.log); err != nil {
		return err
	}
	p.closers = append(p.closers, p.temporal.Close)
	return nil
}

// addProcess adds the Temporal worker and the starter.
func (p *process) addProcess(ctx context.Context) error {
	if !p.has(roleProcess) {
		return nil
	}
	address := "temporal://" + p.config.Temporal.Address + "/" + p.config.Temporal.Namespace
	if err := p.firstContact(ctx, address, p.temporal.Probe(ctx)); err != nil {
		return err
	}
	deps := activities.Deps{
		DB:          p.db,
		Pipeline:    pipeline.New(p.db, p.settings),
		Checks:      p.watch.Checks,
		Log:         p.log,
		Compression: p.config.Compression,
	}
	p.checks = append(p.checks, server.Check{Name: "temporal", Run: p.temporal.Probe})
	p.services = append(p.services, func(ctx context.Context) error {
		for {
			if err := p.poll(ctx, deps); err != nil && ctx.Err() == nil {
				p.log.Warn("cannot take work from Temporal; retrying", "error", err)
			}
			if wait.For(ctx, time.Second) != nil {
				return nil
			}
		}
	})
	return nil
}

// poll runs a Temporal worker and the starter until ctx ends or the SDK gives up.
func (p *process) poll(ctx context.Context, deps activities.Deps) error {
	if err := p.temporal.Probe(ctx); err != nil {
		return err
	}
	polling, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w := temporalworker.New(p.temporal.Client, p.temporal.TaskQueue, temporalworker.Options{
		WorkerStopTimeout: stopGrace,
		OnFatalError:      stop,
		// The default is so short that an overloaded machine would look like a deadlock.
		DeadlockDetectionTimeout: 8 * time.Second,
		// A workflow whose worker was killed waits this long for it.
		StickyScheduleToStartTimeout: 2 * time.Second,
	})
	workflows.Register(w)
	activities.Register(w, deps)
	if err := w.Start(); err != nil {
		return err
	}
	defer w.Stop()
	settings.Follow(polling, p.settings, settings.Version, func(ctx context.Context, inForce *config.Config) {
		starter.Run(ctx, starter.Deps{Config: inForce, DB: p.db, Temporal: p.temporal, Log: p.log})
	})
	return context.Cause(polling)
}
