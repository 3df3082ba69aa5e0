package worker

import (
	"context"
	"sync/atomic"
	"time"

	"reckon/internal/config/settings"
	"reckon/internal/store"
	"reckon/internal/web/server"
)

// connections are the sizes of a worker's two pools. Intake has its own, so that no other work can starve it.
type connections struct{ general, intake int }

func divideConnections(ctx context.Context, url string) (connections, error) {
	db, err := store.Connect(ctx, url, 1)
	if err != nil {
		return connections{}, err
	}
	defer db.Close()
	limit, err := db.Examination().ConnectionLimit(ctx)
	// A migration needs two connections, and intake renews its lease while it lands.
	return connections{general: max(2, limit.PerWorker()*2/3), intake: max(2, limit.PerWorker()/3)}, err
}

func (p *process) openDatabase(ctx context.Context, noMigrate bool) (err error) {
	if p.connections, err = divideConnections(ctx, string(p.config.Database)); err != nil {
		return err
	}
	if p.db, err = store.Connect(ctx, string(p.config.Database), p.connections.general); err != nil {
		return err
	}
	p.closers = append(p.closers, p.db.Close)
	p.db.Cold().UseLogin(settings.ColdLogin(p.config))
	p.checks = append(p.checks, server.Check{Name: "postgresql", Run: p.databaseProbe()})
	if noMigrate {
		return p.db.Schema().Check(ctx)
	}
	state, err := p.db.Schema().Migrate(ctx)
	if err == nil && state.Applied > 0 {
		p.log.Info("migrated the database", "version", state.Version, "hypertable", state.Hypertable)
	}
	return err
}

// databaseProbe commits a write, since a database that answers may still store nothing. Anyone may ask /readyz, so a
// write that has succeeded counts for a second.
func (p *process) databaseProbe() func(context.Context) error {
	var wroteAt atomic.Pointer[time.Time]
	return func(ctx context.Context) error {
		if err := p.db.Ping(ctx); err != nil {
			return err
		}
		if last := wroteAt.Load(); last != nil && time.Since(*last) < time.Second {
			return nil
		}
		err := p.db.Workers().Report(ctx, p.self, p.intakeProblems())
		if err == nil {
			wroteAt.Store(new(time.Now()))
		}
		return err
	}
}

func (p *process) introduceRules(ctx context.Context) error {
	for _, name := range p.config.StreamNames() {
		applied, err := p.db.Rules().Introduce(ctx, name, p.config.Streams[name].Rules, "worker")
		switch {
		case err != nil:
			return err
		case applied.Changed:
			p.log.Info("stored the file's rules", "stream", name, "version", applied.Version)
		case applied.Stale:
			p.log.Warn("the file has earlier rules than the database, whose rules stay in force; "+
				"`reckon apply` would go back to the file's",
				"stream", name, "version", applied.Version)
		}
	}
	return nil
}
