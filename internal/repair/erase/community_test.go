//go:build community

package erase_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestCommunityCompressedFactsAreErased(t *testing.T) {
	s := newSite(t)
	seqs, kept := s.leak(), s.Seal()
	_, err := s.Compression().Run(t.Context(), 7*24*time.Hour)
	require.NoError(t, err)
	require.NotZero(t, s.Int(`SELECT count(*) FROM timescaledb_information.chunks WHERE is_compressed`))

	s.erase(seqs...)
	require.Empty(t, s.holders())
	require.EqualValues(t, 3, s.Int(`SELECT count(*) FROM reckon.facts`))
	require.Len(t, s.sound(kept), 1)
}
