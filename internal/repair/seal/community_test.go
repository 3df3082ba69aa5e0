//go:build community

package seal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func (s *site) compress() {
	_, err := s.Compression().Run(s.t.Context(), 7*24*time.Hour)
	require.NoError(s.t, err)
	if s.Int(`SELECT count(*) FROM reckon.facts`) > 0 {
		require.NotZero(s.t, s.Int(`SELECT count(*) FROM timescaledb_information.chunks WHERE is_compressed`))
	}
}

func TestCommunityChangesByHandAreNamedInCompressedFacts(t *testing.T) {
	s := twoRooms(t)
	s.compress()
	kept := s.seal()
	changesByHandAreNamed(s)
	s.Expire()
	s.compress()
	changesByHandAreNamed(s)
	s.Exec(`UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	s.compress()
	s.fails(`The difference is in "temp" of device "room-1", at seq 1.`)
	s.writeOff(true)
	s.dropFacts(14 * 24)
	require.EqualValues(t, 8, s.passes(kept).Streams[0].DroppedFacts)
}

func TestCommunityAnyChangeToCompressedFactsFailsVerify(t *testing.T) { live(t, (*site).compress) }
