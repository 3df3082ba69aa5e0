package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// querier is a pool or a transaction.
type querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

// collect runs a query and fills one T per row, field by field.
func collect[T any](ctx context.Context, q querier, sql string, args ...any) ([]T, error) {
	rows, err := q.Query(ctx, sql, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

// collectOne is collect for the first row. With none, it returns ErrNotFound.
func collectOne[T any](ctx context.Context, q querier, sql string, args ...any) (T, error) {
	found, err := collect[T](ctx, q, sql, args...)
	if err == nil && len(found) == 0 {
		err = ErrNotFound
	}
	if err != nil {
		var none T
		return none, err
	}
	return found[0], nil
}

// collectOptional is collectOne for a row that need not exist.
func collectOptional[T any](ctx context.Context, q querier, sql string, args ...any) (*T, error) {
	found, err := collect[T](ctx, q, sql, args...)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// collectWide is collect for a query over many rows, which PostgreSQL would otherwise stop to compile.
func collectWide[T any](ctx context.Context, db *DB, sql string, args ...any) (found []T, err error) {
	err = db.snapshot(ctx, func(tx pgx.Tx) error {
		found, err = collect[T](ctx, tx, sql, args...)
		return err
	})
	return found, err
}
