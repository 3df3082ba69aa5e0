package pipelinetest

import (
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/retention"
	"reckon/internal/store/replays"
)

// RollUp lets the rollups take in all finished batches.
func (r *Rig) RollUp() {
	r.t.Helper()
	done, err := r.Rollups(Stream).CatchUp(r.t.Context(), time.Hour)
	require.NoError(r.t, err)
	require.True(r.t, done, "the rollups have not caught up")
}

// Expire runs retention as if all that is archived were old enough. The result says if something held it back.
func (r *Rig) Expire() retention.Expiry {
	r.t.Helper()
	expiry, err := retention.Run(r.t.Context(), r.DB.DB, Stream, time.Microsecond)
	require.NoError(r.t, err)
	return expiry
}

// ExpireAll processes the stream's messages, and lets retention take all of them out of the archive.
func (r *Rig) ExpireAll() {
	r.t.Helper()
	r.Drain()
	require.Empty(r.t, r.Expire().Held)
}

// DropFacts runs the retention of facts for the time before a whole hour.
func (r *Rig) DropFacts(before time.Time) retention.FactExpiry {
	r.t.Helper()
	// Retention rounds down to the hour, so half an hour allows for the time that passes meanwhile.
	ages := map[string]time.Duration{Stream: time.Since(before) - time.Hour/2}
	expiry, err := retention.DropFacts(r.t.Context(), r.DB.DB, ages, time.Minute)
	require.NoError(r.t, err)
	return expiry
}

// Replay runs a replay to its end.
func (r *Rig) Replay(wanted model.Selection, by model.Signature) replays.Replay {
	r.t.Helper()
	begun, err := replay.Register(r.t.Context(), r.DB.DB,
		replays.Request{Stream: Stream, Selection: wanted, Signature: by})
	require.NoError(r.t, err)
	ended, err := replay.Run(r.t.Context(), r.DB.DB, begun.ID, time.Hour)
	require.NoError(r.t, err)
	require.Equal(r.t, replays.Done, ended.State)
	return ended
}
