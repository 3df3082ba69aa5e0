package worker

import (
	"context"

	"reckon/internal/watch"
)

// addWatch adds the courier and the watchdog, which every role runs. The checks are the role process's.
func (p *process) addWatch(context.Context) error {
	options := watch.Options{Config: p.config, DB: p.db, Log: p.log, Roles: p.roles}
	if p.has(roleProcess) {
		options.ProbeTemporal = p.temporal.Probe
	}
	p.watch = watch.New(options)
	p.services = append(p.services, func(ctx context.Context) error {
		p.watch.Run(ctx)
		return nil
	})
	return nil
}
