// Package sealtest seals and verifies a database, for the tests of whatever changes sealed rows.
package sealtest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/repair/seal"
	"reckon/internal/store"
	"reckon/internal/store/seals"
)

// Auditor watches one stream.
type Auditor struct {
	t      testing.TB
	db     *store.DB
	stream string
}

// New returns an Auditor that fails the test at any error.
func New(t testing.TB, db *store.DB, stream string) Auditor { return Auditor{t, db, stream} }

// Seal seals all that is finished.
func (a Auditor) Seal() seals.Seal {
	a.t.Helper()
	made, err := seal.All(a.t.Context(), a.db)
	require.NoError(a.t, err)
	return made
}

// Verify returns the result for all time.
func (a Auditor) Verify(kept ...seals.Seal) seal.Result {
	a.t.Helper()
	result, err := seal.Verify(a.t.Context(), a.db, seal.Request{Streams: []string{a.stream}, Kept: kept})
	require.NoError(a.t, err)
	return result
}

// ChangesSince seals, requires that nothing differs, and returns what verify lists.
func (a Auditor) ChangesSince(kept ...seals.Seal) []seal.Change {
	a.t.Helper()
	a.Seal()
	result := a.Verify(kept...)
	require.Empty(a.t, result.Differences)
	return result.Changes
}
