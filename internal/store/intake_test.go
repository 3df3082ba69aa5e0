package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/message"
	"reckon/internal/store"
	"reckon/internal/store/storetest"
)

func TestADeposedLeaseCanDoNothing(t *testing.T) {
	db, ctx := storetest.New(t), t.Context()
	claim := store.Claim{Stream: "plant", Broker: "broker:1883", ClientID: "reckon", Term: time.Hour, Process: store.Process{Host: "a", PID: 7}}
	old, next := db.Lease(claim), db.Lease(claim)
	take := func(lease *store.Lease) (bool, store.Process) {
		taken, holder, err := lease.Take(ctx, store.Holder{})
		require.NoError(t, err)
		return taken, holder.Process
	}
	group := []message.Message{{Topic: "t", ArrivedAt: time.Now(), QoS: 1}}

	taken, _ := take(old)
	require.True(t, taken)
	require.NoError(t, old.Land(ctx, group))
	taken, holder := take(next)
	require.False(t, taken)
	require.Equal(t, claim.Process, holder)

	_, dead, err := next.Take(ctx, store.Holder{})
	require.NoError(t, err)
	taken, _, err = next.Take(ctx, dead)
	require.NoError(t, err)
	require.True(t, taken)

	require.ErrorIs(t, old.Land(ctx, group), store.ErrDeposed)
	_, err = old.Renew(ctx, store.Contact{})
	require.ErrorIs(t, err, store.ErrDeposed)
	_, err = old.AddFilters(ctx, []string{"#"})
	require.ErrorIs(t, err, store.ErrDeposed)
	require.NoError(t, old.Release(ctx, store.Contact{}))
	require.NoError(t, next.Land(ctx, group), "the old holder released what was no longer its own")
	require.EqualValues(t, 2, db.Int(`SELECT count(*) FROM reckon.landing`))

	claim.Broker = "other:1883"
	taken, _ = take(db.Lease(claim))
	require.True(t, taken, "the same client id at another broker is another session")
}
