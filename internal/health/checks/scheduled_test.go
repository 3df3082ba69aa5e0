package checks

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/alert"
	"reckon/internal/model"
)

func TestWhatHappenedWhileNoCheckRanIsSent(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.check()
	s.Send("kiln", "{")
	s.Exec(`INSERT INTO reckon.gap_log (stream, kind, started_at, ended_at)
		VALUES ('plant', 'broker_dropped', now(), now())`)
	s.pass("2 hours")
	s.Exec(`UPDATE reckon.check_runs SET finished_at = finished_at - interval '2 hours'`)
	s.check()
	for _, check := range []string{alert.Gap, alert.DeadLetters} {
		require.Len(t, s.hook.Notices(check, plant), 2, check)
	}
}

func TestAStreamThatLeavesTheConfigEndsItsAlerts(t *testing.T) {
	s := newSite(t, `{}`)
	s.pass("11 minutes")
	s.expect(alert.Freshness, firing)
	s.monitor.Checks.config.Streams = nil
	expectWords(t, s.expect(alert.Freshness, firing, resolved), alert.Critical, "left the config")
	if history, err := s.Alerts().History(t.Context(), model.Window{}, 10); len(history) != 1 {
		t.Errorf("history: %+v, %v", history, err)
	}
}
