//go:build community

package compression_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/coverage"
)

func TestCommunityHolesAreFoundInCompressedFacts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Rig = pipelinetest.On(t, s.DB,
		`{routes: [{topic: "#", time: ts, every: 1s, signals: {Current: {band: {max: 96}}}}]}`)
	s.send(longAgo, 600)
	s.send(longAgo.Add(20*time.Minute), 600)
	s.Expire()
	filter := coverage.Filter{Window: model.Window{From: longAgo, To: longAgo.Add(30 * time.Minute)}}
	loose, err := s.Coverage(plant).Signals(t.Context(), filter)
	require.NoError(t, err)

	s.compress()
	require.Zero(t, s.looseRows())
	found, err := s.Coverage(plant).Signals(t.Context(), filter)
	require.NoError(t, err)
	assert.Equal(t, loose, found)
	require.Len(t, found, 2)
	require.Len(t, found[0].Holes, 1)
	assert.EqualValues(t, 600, found[0].Holes[0].Missing)
	assert.Len(t, found[0].Excursions, 12)
}
