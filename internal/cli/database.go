package cli

import (
	"context"
	"fmt"
	"slices"

	"reckon/internal/config"
	"reckon/internal/store"
)

const commandConnections = 4

// withDatabase loads the config, opens its database, and runs fn.
func (a *app) withDatabase(ctx context.Context, fn func(*config.Config, *store.DB) error) error {
	cfg, err := a.config(config.NeedDatabase)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, string(cfg.Database), commandConnections)
	if err != nil {
		return err
	}
	defer db.Close()
	return fn(cfg, db)
}

// reportedStreams returns the stream that was named, or else all that the config or the database has.
// Rows that landed for a stream that nobody configured must show too.
func reportedStreams(ctx context.Context, cfg *config.Config, db *store.DB, named string) ([]string, error) {
	known, err := db.Books().Streams(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the streams: %w", err)
	}
	names := cfg.StreamNames()
	for _, stream := range known {
		names = append(names, stream.Name)
	}
	slices.Sort(names)
	if named == "" {
		return slices.Compact(names), nil
	}
	if !slices.Contains(names, named) {
		_, err = cfg.ResolveStream(named)
	}
	return []string{named}, err
}
