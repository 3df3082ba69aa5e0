//go:build unix

// Package dev is `reckon dev`: a worker with servers of its own, for one config file. Package devstack runs the
// servers, and package demo a simulated plant.
package dev

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"

	"golang.org/x/sync/errgroup"

	"reckon/internal/config"
	"reckon/internal/dev/devstack"
	"reckon/worker"
)

// Options describes one run.
type Options struct {
	ConfigFile string
	// Dir is the folder for the servers' data. If it is empty, they go beside the config.
	Dir  string
	Demo bool
	// Notes is told of the progress.
	Notes io.Writer
	Log   *slog.Logger
	// Confirm asks the user before a server is installed with sudo.
	Confirm func(question string) bool
	// Ready is called once the worker serves. psql is a command line that opens the database.
	Ready func(addresses devstack.Addresses, psql string)
}

// Run starts the servers and the worker, and stops them when ctx ends.
func Run(ctx context.Context, o Options) error {
	p := project{configFile: o.ConfigFile}
	if err := p.check(); err != nil {
		return err
	}
	folder, err := devstack.OpenFolder(cmp.Or(o.Dir, p.stateDir()))
	if err != nil {
		return err
	}
	defer folder.Close()
	release, err := p.claim(folder)
	if err != nil {
		return err
	}
	defer release()

	stack, err := devstack.NewStack(ctx, folder, devstack.Toolbox{Progress: o.Notes, Confirm: o.Confirm})
	if err != nil {
		return err
	}
	cfg, err := p.connect(stack.Addresses(), folder.Path, o.Notes)
	if err != nil {
		return err
	}
	fmt.Fprintf(o.Notes, "Starting PostgreSQL, Mosquitto and Temporal, with their data in %s\n", folder.Path)
	defer stack.Stop()
	if err := stack.Start(ctx); err != nil {
		return err
	}
	defer fmt.Fprintln(o.Notes, "Stopping the servers. Their data is kept. "+
		"Nothing is received until the next run, so a long pause shows as a gap.")
	return serve(ctx, stack, cfg, o)
}

// serve returns when the worker and the plant have ended, so that the servers outlast them.
func serve(ctx context.Context, stack *devstack.Stack, cfg *config.Config, o Options) error {
	group, ctx := errgroup.WithContext(ctx)
	addresses := stack.Addresses()
	group.Go(func() error { return stack.Watch(ctx) })
	group.Go(func() error {
		return worker.Run(ctx, worker.Options{Config: cfg, Logger: o.Log, Ready: func(httpAddress string) {
			addresses.Console = cfg.HTTP.Scheme() + "://" + httpAddress
			o.Ready(addresses, stack.Psql())
			if o.Demo {
				group.Go(func() error { return runPlant(ctx, cfg, addresses.MQTT) })
			}
		}})
	})
	return group.Wait()
}
