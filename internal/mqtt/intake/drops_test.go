package intake

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/landing"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// awaitCounter waits until the connection that reads the broker's counters is up.
func (r *rig) awaitCounter() {
	r.t.Helper()
	testenv.Eventually(r.t, "a reading", func() bool { return r.db.Int(`SELECT count(*) FROM reckon.drop_counters`) > 0 })
}

// awaitNoDrops waits until the broker's count of drops has been read as 0.
func (r *rig) awaitNoDrops() {
	r.t.Helper()
	testenv.Eventually(r.t, "a first reading", func() bool {
		return r.db.Int(`SELECT count(*) FROM reckon.drop_counters WHERE value = 0`) == 1
	})
}

func TestDropsWhileAwayBecomeOneGap(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Window: 5, QueueLimit: 10, Config: []string{"sys_interval 1"}})
	r.settings.Topics = []string{"#"}
	in := r.start()
	r.awaitNoDrops()
	in.stop()
	r.broker.Publish(numbered(0, 100)...)
	dropped := time.Now()

	r.start()
	testenv.Eventually(t, "every message to be landed or counted", func() bool {
		return r.db.Int(`SELECT value + (SELECT count(*) FROM reckon.landing) FROM reckon.drop_counters`) == 100
	})
	require.Equal(t, []string{"broker_dropped"}, r.gaps())
	require.Contains(t, storetest.Value[string](r.db,
		`SELECT detail FROM reckon.gaps WHERE missing IS NULL AND $1 BETWEEN started_at AND ended_at`, dropped),
		"dropped 90 messages")
}

func TestReadingsOfTheDropCounter(t *testing.T) {
	start := time.Unix(1_800_000_000, 0)
	type step struct {
		second int
		apply  func(*landing.DropCounter, time.Time) landing.Loss
		kind   string
	}
	live := func(v int64) reading { return reading{value: v, live: true, receivedAt: time.Now()} }
	uptime := func(second int, v int64, kind string) step { return step{second, live(v).asUptime, kind} }
	drops := func(second int, v int64, kind string) step { return step{second, live(v).asDrops, kind} }
	const dropped = landing.GapBrokerDropped
	for name, c := range map[string]struct {
		steps    []step
		gapDrops int64
	}{
		"drops from before the first look": {[]step{uptime(0, 500, ""), drops(0, 70, ""), uptime(10, 510, "")}, 0},
		"rises in a row make one gap": {[]step{drops(0, 70, ""), uptime(10, 510, ""),
			drops(10, 75, dropped), uptime(20, 520, ""), drops(20, 77, dropped)}, 7},
		"a calm round ends the gap": {
			[]step{drops(0, 0, ""), drops(10, 5, dropped), uptime(20, 20, ""), uptime(30, 30, ""), drops(30, 7, dropped)}, 2,
		},
		"a restart with no drops": {
			[]step{uptime(0, 500, ""), drops(0, 70, ""), uptime(20, 3, ""), drops(20, 0, "")}, 0,
		},
		"a restart and as many drops": {
			[]step{uptime(0, 500, ""), drops(0, 70, ""), uptime(20, 3, ""), drops(20, 70, dropped)}, 70,
		},
		"a restart told only by the count": {[]step{drops(0, 70, ""), drops(60, 4, dropped)}, 4},
		"a long absence": {
			[]step{uptime(0, 500, ""), drops(0, 70, ""), uptime(9000, 9495, ""), drops(9000, 70, "")}, 0,
		},
		"a restart in a long absence": {
			[]step{uptime(0, 500, ""), drops(0, 70, ""), uptime(9000, 600, landing.GapIntakeDown), drops(9000, 0, "")}, 0,
		},
	} {
		counter := landing.DropCounter{Value: unknownDrops, SteadyAt: start, UptimeAt: start}
		for i, s := range c.steps {
			require.Equal(t, s.kind,
				s.apply(&counter, start.Add(time.Duration(s.second)*time.Second)).Kind, "%s, step %d", name, i)
		}
		require.Equal(t, c.gapDrops, counter.GapDrops, name)
	}
}

func TestBrokerThatTellsNothingIsNoFault(t *testing.T) {
	r := newRig(t, testenv.MosquittoOptions{Config: []string{"sys_interval 0"}})
	in := r.start()
	r.broker.Publish(numbered(0, 10)...)
	r.requireEachOnce(10)
	require.NoError(t, in.Status().Err())
	require.NotContains(t, in.log.String(), "WARN")
}

func TestReadingThatWaitedForPostgresIsNoRestart(t *testing.T) {
	now := time.Now()
	for name, uptime := range map[string]int64{"a young broker": 20, "an old broker": 5000} {
		before := now.Add(-170 * time.Second)
		counter := landing.DropCounter{Value: 7, Uptime: uptime, UptimeAt: before, SteadyAt: before}
		r := reading{value: uptime + 10, live: true, receivedAt: now.Add(-160 * time.Second)}
		require.Empty(t, r.asUptime(&counter, now), name)
		require.EqualValues(t, 7, counter.Value, name)
	}
}
