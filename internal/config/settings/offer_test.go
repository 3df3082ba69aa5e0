package settings_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/config/settings"
	"reckon/internal/store/storetest"
	"reckon/internal/store/workers"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type site struct {
	*storetest.DB
	t *testing.T
}

func newSite(t *testing.T) site {
	t.Parallel()
	return site{storetest.New(t), t}
}

func (s site) file(text string) *config.Config {
	if !strings.Contains(text, "streams:") {
		text += "\nstreams: {plant: {}}"
	}
	file, err := config.Parse("reckon.yaml", []byte(text))
	require.NoError(s.t, err)
	return file
}

// start starts a worker. If that has to ask whether another is alive, meanwhile changes the workers' rows.
func (s site) start(text, meanwhile string) settings.Outcome {
	outcome, err := settings.Introduce(s.t.Context(), s.DB.DB, s.file(text), workers.Self(nil), func() {
		require.NotEmpty(s.t, meanwhile, "the worker had no reason to wait")
		s.Exec(meanwhile)
	})
	require.NoError(s.t, err)
	return outcome
}

const (
	othersReport = `UPDATE reckon.workers SET seen_at = clock_timestamp()`
	othersLapse  = `DELETE FROM reckon.workers`
)

func (s site) apply(file *config.Config, only string) {
	_, err := settings.Apply(s.t.Context(), s.DB.DB, file, only, "test")
	require.NoError(s.t, err)
}

// expect compares the stored settings with those of a file.
func (s site) expect(text string) {
	s.t.Helper()
	inForce, err := settings.InForce(s.t.Context(), s.DB.DB, config.Default())
	require.NoError(s.t, err)
	assert.Empty(s.t, settings.Diff(settings.Of(inForce), settings.Of(s.file(text))))
}

func keeping(length string) string { return "streams: {plant: {retention: {archive: " + length + "}}}" }

func TestASingleWorkerFollowsItsFileUnlessThatWasSeenBefore(t *testing.T) {
	s := newSite(t)
	s.start(keeping("90d"), "")
	s.Exec(othersLapse)
	s.start(keeping("30s"), "")
	s.expect(keeping("30s"))

	s.apply(s.file(keeping("off")), "")
	s.Exec(othersLapse)
	assert.Len(t, s.start(keeping("30s"), "").Waiting, 1)
	s.expect(keeping("off"))
}

func TestAWorkerThatWasKilledDoesNotHoldItsSuccessorBack(t *testing.T) {
	s := newSite(t)
	s.start(keeping("90d"), "")
	s.start(keeping("30s"), othersLapse)
	s.expect(keeping("30s"))
}

func TestWhatNarrowsWaitsForApplyEvenAfterTheOtherWorkerHasStopped(t *testing.T) {
	s := newSite(t)
	s.start(keeping("off"), "")
	s.start(keeping("30s"), othersReport)
	s.expect(keeping("off"))

	s.Exec(othersLapse)
	s.start(keeping("30s"), "")
	s.Exec(othersLapse)
	edited := "streams: {plant: {retention: {archive: 30s}}, fleet: {}}"
	s.start(edited, "")
	s.expect("streams: {plant: {retention: {archive: off}}, fleet: {}}")

	s.apply(s.file(edited), "")
	s.expect(edited)
}

func TestApplyingOneStreamDecidesNothingForAStreamWithALongerName(t *testing.T) {
	s := newSite(t)
	file := func(north, more string) string {
		return "streams: {plant: {}, plant.north: {retention: {archive: " + north + "}}" + more + "}"
	}
	s.start(file("off", ""), "")
	s.start(file("30s", ""), othersReport)
	s.apply(s.file(file("30s", "")), "plant")

	s.Exec(othersLapse)
	s.start(file("30s", ", fleet: {}"), "")
	s.expect(file("off", ", fleet: {}"))

	s.apply(s.file(file("30s", "")), "plant.north")
	assert.Zero(t, storetest.Value[int](s.DB, `SELECT count(*) FROM reckon.settings_seen WHERE waiting <> '{}'`))
}

func TestBesideALiveWorkerAFileOnlyWidens(t *testing.T) {
	stream := func(keys string) string { return "streams: {plant: {" + keys + "}}" }
	topics := func(list string) string { return stream(`mqtt: {url: "tcp://broker:1883", topics: [` + list + `]}`) }
	hooks := func(list string) string { return "alerts: {webhooks: [" + list + "]}" }
	const one, two = `{url: "https://one.example"}`, `{url: "https://two.example"}`
	// Each pair is tried in both orders, and must give the third.
	for name, c := range map[string][3]string{
		"streams":   {"streams: {a: {}}", "streams: {b: {}}", "streams: {a: {}, b: {}}"},
		"topics":    {topics(`"a/#"`), topics(`"b/+"`), topics(`"a/#", "b/+"`)},
		"covering":  {topics(`"a/1", "a/2/+", c`), topics(`"a/#"`), topics(`"a/#", c`)},
		"no broker": {topics(`a`), stream(""), topics(`a`)},
		"retention": {keeping("1d"), keeping("2d"), keeping("2d")},
		"silence":   {stream("freshness: {max_silence: off}"), stream(""), stream("")},
		"shifts":    {stream(`freshness: {during: "* 6-21 * * *"}`), stream(""), stream("")},
		"thresholds": {
			stream("backlog: {max_age: 1m}"), stream("dead_letters: {max_per_hour: 3}"),
			stream("backlog: {max_age: 1m}, dead_letters: {max_per_hour: 3}"),
		},
		"licences": {
			"licenses: [{name: a, expires: 2030-01-01}]", "licenses: [{name: a, expires: 2031-01-01, warn_before: 90d}]",
			"licenses: [{name: a, expires: 2030-01-01, warn_before: 90d}]",
		},
		"receivers": {hooks(one), hooks(two), hooks(one + "," + two)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			for first := range 2 {
				s.Exec(`TRUNCATE reckon.settings, reckon.settings_seen, reckon.workers`)
				s.start(c[first], "")
				s.start(c[1-first], othersReport)
				s.expect(c[2])
			}
		})
	}
	s := newSite(t)
	s.start(topics(`"a/+/x"`), "")
	s.start(topics(`"a/b/#"`)+"\ntimezone: Asia/Tokyo", othersReport)
	s.expect(topics(`"a/+/x"`))
}

func TestApplyLeavesAloneWhatItWasNotGiven(t *testing.T) {
	s := newSite(t)
	const hook = `alerts: {webhooks: [{url: "https://hooks.example/s3cret"}]}` + "\n"
	s.start(hook+`streams: {a: {mqtt: {url: "tcp://u:s3cret@broker:1883", topics: [a]}}, b: {}}`, "")
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.settings s, reckon.settings_seen f, reckon.workers w
		WHERE concat(s, f, w) LIKE '%s3cret%'`))

	name := t.TempDir() + "/reckon.yaml"
	const edited = `streams: {a: {mqtt: {url: "tcp://broker:1883", topics: [a]}}, b: {retention: {archive: 1d}}}`
	text := `alerts: {webhooks: [{url: "${UNSET_HOOK}"}]}` + "\n" + strings.Replace(edited, "[a]", `["${UNSET_TOPIC}"]`, 1)
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	file, err := config.LoadFor(name, config.NeedDatabase)
	require.NoError(t, err)
	s.apply(file, "")
	s.expect(hook + edited)

	s.apply(s.file("streams: {b: {retention: {archive: 2d}}}"), "b")
	s.expect(hook + strings.Replace(edited, "1d", "2d", 1))
}

func TestApplyingOneStreamTurnsColdStorageOnAndNeverMovesOrEndsIt(t *testing.T) {
	s := newSite(t)
	const cold = `cold_storage: {url: "file:///cold"}` + "\n"
	s.apply(s.file(keeping("off")), "")
	for _, offered := range []string{cold, strings.Replace(cold, "/cold", "/elsewhere", 1), ""} {
		s.apply(s.file(offered+keeping("1d")), "plant")
		s.expect(cold + keeping("1d"))
	}
}

func TestFollowRunsAgainOnlyWhenWhatItUsesChanges(t *testing.T) {
	s := newSite(t)
	source, runs := settings.NewSource(s.DB.DB, s.file(keeping("1d"))), make(chan int, 10)
	ctx, stop := context.WithCancel(t.Context())
	var following sync.WaitGroup
	following.Go(func() {
		settings.Follow(ctx, source, func(c *config.Config) int { return len(c.Streams) },
			func(_ context.Context, c *config.Config) { runs <- c.SettingsVersion })
	})
	assert.Equal(t, 0, <-runs)
	for _, text := range []string{keeping("2d"), "streams: {plant: {}, fleet: {}}"} {
		s.apply(s.file(text), "")
		_, err := source.Read(ctx)
		require.NoError(t, err)
	}
	assert.Equal(t, 2, <-runs)
	stop()
	following.Wait()
	assert.Empty(t, runs)
}

func TestAWorkerThatDoesNotKnowTheTopicsLeavesThemAlone(t *testing.T) {
	s := newSite(t)
	const text = `streams: {plant: {mqtt: {url: "tcp://broker:1883", topics: ["${UNSET_SITE}/#"]}}}`
	name := t.TempDir() + "/reckon.yaml"
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	file, err := config.LoadFor(name, config.NeedDatabase)
	require.NoError(t, err)
	known := strings.Replace(text, "${UNSET_SITE}", "north", 1)
	for range 2 {
		_, err = settings.Introduce(t.Context(), s.DB.DB, file, workers.Self(nil), func() { s.Exec(othersReport) })
		require.NoError(t, err)
		s.start(known, "")
		s.expect(known)
	}
	inForce, err := settings.InForce(t.Context(), s.DB.DB, file)
	require.NoError(t, err)
	disagreements, err := settings.Disagreements(t.Context(), s.DB.DB, inForce)
	require.NoError(t, err)
	assert.Empty(t, disagreements)
}
