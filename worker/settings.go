package worker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/store/workers"
)

// introduceSettings offers the file's settings, and from then on follows the stored ones.
func (p *process) introduceSettings(ctx context.Context) error {
	p.self = workers.Self(p.roles)
	outcome, err := settings.Introduce(ctx, p.db, p.config, p.self, func() {
		p.log.Info("the file narrows the stored settings, so this worker waits up to 30 s to see whether another is alive")
	})
	if err != nil {
		return err
	}
	p.closers = append(p.closers, func() {
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = p.db.Workers().Leave(leaving, p.self.ID) // Its presence lapses by itself.
	})
	if len(outcome.Changes) > 0 {
		p.log.Info("stored the file's settings", "version", outcome.Version, "changes", fmt.Sprint(outcome.Changes))
	}
	if len(outcome.Waiting) > 0 {
		p.log.Warn("the file differs from the stored settings, which stay in force; `reckon apply` would store the file's",
			"version", outcome.Version, "differences", settings.List(outcome.Waiting))
	}
	p.settings = settings.NewSource(p.db, p.config)
	p.services = append(p.services, func(ctx context.Context) error {
		var follower sync.WaitGroup
		follower.Go(func() { settings.Follow(ctx, p.settings, settings.Version, p.rereadFile) })
		p.settings.Poll(ctx)
		follower.Wait()
		return nil
	})
	_, err = p.settings.Read(ctx)
	return err
}

// rereadFile spares a worker whose own file was edited and then applied from being reported as disagreeing.
func (p *process) rereadFile(ctx context.Context, inForce *config.Config) {
	edited, err := p.config.Reload()
	known := addressed(p.config)
	isNew := func(name string) bool { return !slices.Contains(known, name) }
	if err != nil || slices.ContainsFunc(addressed(edited), isNew) {
		return
	}
	if err := settings.Agree(ctx, p.db, p.self, inForce, edited); err != nil && ctx.Err() == nil {
		p.log.Warn("cannot record that the worker's file agrees with the stored settings", "error", err)
	}
}

// addressed names what a file has an address for. A worker learns of a new address only by a restart.
func addressed(file *config.Config) []string {
	names := file.ReceiverKeys()
	for _, name := range file.StreamNames() {
		if file.Streams[name].MQTT != nil {
			names = append(names, "broker of "+name)
		}
	}
	for _, license := range file.Licenses {
		if license.HasSource() {
			names = append(names, "source of "+license.Name)
		}
	}
	return names
}
