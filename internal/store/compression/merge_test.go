//go:build community

package compression_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/repair/rename"
	"reckon/internal/repair/seal"
	"reckon/internal/store/pg"
	"reckon/internal/store/storetest"
	"reckon/internal/store/streams"
)

func TestCommunityCompressedFactsCanBeMergedAndDropped(t *testing.T) {
	t.Parallel()
	s, ctx := newSite(t), t.Context()
	s.send(longAgo, 600)
	s.Expire()
	s.compress()
	require.Zero(t, s.looseRows())

	_, err := rename.Run(ctx, s.DB.DB,
		rename.Request{Stream: plant, Device: "pump", Old: "Voltage", New: "Current", Merge: true})
	require.NoError(t, err)
	s.compress()
	assert.Equal(t, []string{"Current 1200"},
		storetest.Column[string](s.DB, `SELECT signal || ' ' || count(*) FROM reckon.readings GROUP BY signal`))
	result, err := seal.Verify(ctx, s.DB.DB, seal.Request{Streams: []string{plant}})
	require.NoError(t, err)
	assert.Empty(t, result.Differences)

	require.NoError(t, s.Write(ctx, func(tx pg.Tx) error { return streams.Remove(ctx, tx, plant) }))
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.facts`))
}
