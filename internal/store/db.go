package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	oldestServer   = 15_00_00
	connectTimeout = 5 * time.Second
	// smallestPool lets a migration hold its lock on one connection and work on another.
	smallestPool = 2
)

// beginWrite makes commits durable whatever the server's default, and makes a frozen or vanished
// client let go of its locks.
const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED;
	SET LOCAL idle_in_transaction_session_timeout = '30s';
	SET LOCAL tcp_keepalives_idle = 15; SET LOCAL tcp_keepalives_interval = 5; SET LOCAL tcp_keepalives_count = 3;
	SET LOCAL jit = off; ` + dropDeafClient + `;
	SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`

// DB is a pool of connections to one installation. It is safe for concurrent use.
type DB struct {
	pool *pgxpool.Pool

	mu      sync.Mutex
	logs    map[string]*Log
	writers map[string]*Results

	spareRooms chan *writerRoom
}

// Connect opens a pool of up to size connections, unless the URL sets pool_max_conns, and checks
// that the server will do. It does not look at the schema.
func Connect(ctx context.Context, url string, size int) (*DB, error) {
	if url == "" {
		return nil, errors.New("no database is configured; set `database` to a postgres:// URL, or run `reckon dev` in this folder")
	}
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own words may quote the password.
		return nil, errors.New("`database` is not a PostgreSQL URL that can be used; write it as " +
			"postgres://user:password@host:5432/name, with special characters percent-encoded, and check any files that it names")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = int32(size)
	} else if config.MaxConns < smallestPool {
		return nil, fmt.Errorf("pool_max_conns in `database` is too low; remove it, or set it to %d or more", smallestPool)
	}
	config.MaxConnIdleTime = 5 * time.Minute
	server := config.ConnConfig
	server.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	if server.ConnectTimeout == 0 {
		server.ConnectTimeout = connectTimeout
	}
	if server.RuntimeParams["application_name"] == "" {
		server.RuntimeParams["application_name"] = "reckon"
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, explainConnect(&server.Config, err)
	}
	db := &DB{pool: pool, logs: map[string]*Log{}, writers: map[string]*Results{}, spareRooms: make(chan *writerRoom, BatchesInFlight)}
	if err := db.checkServer(ctx); err != nil {
		pool.Close()
		return nil, err
	}
	return db, nil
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

// Close waits for the connections in use, and closes them all.
func (db *DB) Close() { db.pool.Close() }

// Ping reports whether PostgreSQL answers, in a sentence if it does not.
func (db *DB) Ping(ctx context.Context) error {
	if err := db.pool.Ping(ctx); err != nil {
		return explainConnect(&db.pool.Config().ConnConfig.Config, err)
	}
	return nil
}

// Installation returns the id that sets this database's workflows apart from another's.
func (db *DB) Installation(ctx context.Context) (string, error) {
	var id string
	if err := db.pool.QueryRow(ctx, `SELECT id FROM reckon.installation`).Scan(&id); err != nil {
		return "", fmt.Errorf("read the installation id: %w", err)
	}
	return id, nil
}

func (db *DB) checkServer(ctx context.Context) error {
	var version int
	var encoding string
	err := db.pool.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('server_encoding')`).Scan(&version, &encoding)
	switch {
	case err != nil:
		return explainConnect(&db.pool.Config().ConnConfig.Config, err)
	case version < oldestServer:
		return fmt.Errorf("the server runs PostgreSQL %d, and Reckon needs %d or later; upgrade it", version/10000, oldestServer/10000)
	case encoding != "UTF8":
		return fmt.Errorf("the database's encoding is %s, which cannot hold every topic; create one with ENCODING 'UTF8' TEMPLATE template0", encoding)
	}
	return nil
}

// write runs fn in a transaction and commits it durably. After an error the commit may still have happened.
func (db *DB) write(ctx context.Context, fn func(pgx.Tx) error) error {
	defer watchStalls(ctx, db.pool, stallPatience)()
	return pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{BeginQuery: beginWrite}, fn)
}

// snapshot runs fn's reads against one state of the database. Keep it short: it holds back vacuum.
func (db *DB) snapshot(ctx context.Context, fn func(pgx.Tx) error) error {
	const begin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off; SET LOCAL idle_in_transaction_session_timeout = '30s'; ` +
		dropDeafClient
	return pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{BeginQuery: begin}, fn)
}

// turn is a mutex that a context can give up on. With more room than one, it is a semaphore.
type turn chan struct{}

func newTurn() turn { return make(turn, 1) }

func (t turn) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turn) release() { <-t }
