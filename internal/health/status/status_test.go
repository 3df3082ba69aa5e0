package status

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestWhatIsNotKnownIsNeverGood(t *testing.T) {
	rig, cfg := pipelinetest.New(t, `{}`), config.Default()
	cfg.Streams = map[string]config.Stream{"plant": rig.Settings}
	options := Options{Streams: []string{"plant"}}
	expect := func(verdict Verdict, kinds ...Kind) {
		t.Helper()
		s, err := Read(t.Context(), cfg, rig.DB.DB, options)
		require.NoError(t, err)
		var found []Kind
		for _, f := range s.Findings {
			found = append(found, f.Kind)
		}
		require.Equal(t, kinds, found)
		require.Equal(t, verdict, s.Verdict)
	}
	expect(Bad, NoWorker, NoMessages)
	rig.Exec(`INSERT INTO reckon.workers (id, host, roles, seen_at) VALUES ('w', 'host', '{process}', now() + '1h')`)
	expect(Unknown, NoMessages)
	rig.Send("oven", "21.5")
	expect(Good)

	rig.Exec(`UPDATE reckon.workers SET started_at = now() - interval '5 minutes'`)
	expect(Unknown, ChecksOverdue)
	rig.Exec(`INSERT INTO reckon.check_runs VALUES ('freshness', now()), ('dead_letters', now() - interval '1 day')`)
	expect(Unknown, ChecksOverdue)
	cfg.Schedules.DeadLetters = "0 0 * * *"
	expect(Good)

	rig.Exec(`INSERT INTO reckon.alerts (check_name, subject, stream, severity, text, next_step, since)
		VALUES ('watchdog', 'temporal', '', 'critical', 'It is away.', '', now())`)
	expect(Bad, TemporalDown, AlertFiring)

	rig.Close()
	s, err := Read(t.Context(), cfg, rig.DB.DB, options)
	require.Error(t, err)
	require.Equal(t, Unknown, s.Verdict)
}

func TestAStreamThatLeftTheConfigMattersOnlyWhileMessagesWait(t *testing.T) {
	rig, cfg := pipelinetest.New(t, `{}`), config.Default()
	cfg.SettingsVersion = 2
	rig.Exec(`INSERT INTO reckon.workers (id, host, roles, seen_at) VALUES ('w', 'host', '{process}', now() + '1h')`)
	findings := func() []Finding {
		s, err := Read(t.Context(), cfg, rig.DB.DB, Options{Streams: []string{"plant"}})
		require.NoError(t, err)
		return s.Findings
	}
	require.Empty(t, findings(), "nothing is expected of it any more")
	rig.Land("plant", "oven", "21.5")
	found := findings()
	require.Len(t, found, 1)
	require.Equal(t, NotConfigured, found[0].Kind)
}
