// Package store and the packages below it are the only ones that speak SQL. They know the types of package model,
// and nothing of decoding. Package schema has the tables.
//
// [DB] opens the database, migrates it, and leads to a package for each group of tables. A message meets them in
// this order:
//
//	landing   Intake commits messages here, under the lease on its MQTT session.
//	archive   The sequencer gives each message its seq, keeps its bytes, and cuts batches.
//	facts     A batch's results are written here, together with the next three.
//	problems  Dead letters, grouped by device and cause.
//	devices   When each device was last heard from.
//	ledger    What each batch should have given, and its recount.
//	cold      Parquet files of the messages that have left the archive.
//	books     The account of any window of time.
//
// The facts are then summed up by rollups, packed by compression, and read by series and coverage. What operators do is
// in streams (the rules and settings), replays, names, aliases, erasures and acts, and seals is the evidence for all of
// it. The rest is restores, alerts, workers, access and jobs. Package pg is beneath them all.
//
// Each step of a batch or a replay locks its row and acts on the state that it then finds, so a retry is harmless.
package store

import (
	"context"
	"fmt"
	"sync"

	"reckon/internal/store/archive"
	"reckon/internal/store/cold"
	"reckon/internal/store/facts"
	"reckon/internal/store/pg"
)

// DB is one installation's database. It is safe for concurrent use.
type DB struct {
	*pg.DB

	budget *facts.Budget
	cold   *cold.Storage

	mu      sync.Mutex
	writers map[string]writers
}

// writers are kept for each stream, because they hold caches and queue this process's transactions.
type writers struct {
	log     *archive.Log
	results *facts.Results
}

// Connect opens a pool as [pg.Connect] does. It does not look at the schema.
func Connect(ctx context.Context, url string, size int) (*DB, error) {
	pool, err := pg.Connect(ctx, url, size)
	if err != nil {
		return nil, err
	}
	return &DB{DB: pool, budget: facts.NewBudget(pool), cold: cold.New(pool), writers: map[string]writers{}}, nil
}

// Open is Connect for a database whose schema must already be this build's.
func Open(ctx context.Context, url string, size int) (*DB, error) {
	db, err := Connect(ctx, url, size)
	if err != nil {
		return nil, err
	}
	if err := db.Schema().Check(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Installation returns the id that sets this database's workflows apart from another's.
func (db *DB) Installation(ctx context.Context) (string, error) {
	var id string
	if err := db.QueryRow(ctx, `SELECT id FROM reckon.installation`).Scan(&id); err != nil {
		return "", fmt.Errorf("read the installation id: %w", err)
	}
	return id, nil
}

func (db *DB) writersOf(stream string) writers {
	db.mu.Lock()
	defer db.mu.Unlock()
	if _, known := db.writers[stream]; !known {
		db.writers[stream] = writers{archive.NewLog(db.DB, stream), facts.NewResults(db.DB, stream, db.budget)}
	}
	return db.writers[stream]
}
