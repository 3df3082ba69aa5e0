package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestVerdictsSurviveTheLedger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		few := rapid.Int64Range(0, 2)
		written := verdicts(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) verdict {
			return verdict{
				outcome: rapid.SampledFrom(storedOutcomes).Draw(t, "outcome"), arrivedAt: time.Unix(60*few.Draw(t, "minute"), 0),
				facts: rapid.Int64Range(0, 100_000).Draw(t, "facts"), deadLetters: few.Draw(t, "letters"),
				sum: int64(rapid.Int32().Draw(t, "sum")), rulesVersion: few.Draw(t, "version"), replayID: few.Draw(t, "replay"),
			}
		}), 1, 50).Draw(t, "verdicts"))
		_, sums := written.totals()
		encoded, read := written.encode(), make(verdicts, len(written))
		require.NoError(t, read.decode(encoded, sums))
		require.Equal(t, written, read)
		require.ErrorIs(t, read.decode(encoded[:len(encoded)-1], sums), errBrokenLedger)
	})
}
