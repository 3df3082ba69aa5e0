//go:build upgrade

package cli_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/test/testenv"
)

var earlierRelease = flag.String("release", "", "the full path of an earlier release's binary")

func TestUpgradeOfADevFolder(t *testing.T) {
	require.NotEmpty(t, *earlierRelease, "pass -release PATH, as `make test-upgrade` does")
	const earlyRows = `SELECT md5(string_agg(row::text, '' ORDER BY row::text)) FROM (
		SELECT (time, device, signal, value, value_text, quality, time_source, seq, unit)::text FROM reckon.readings
		WHERE seq < 40
		UNION ALL SELECT (seq, stream_ts, topic, payload, outcome)::text FROM reckon.messages WHERE seq < 40
		UNION ALL SELECT (seq, code, reason)::text FROM reckon.open_dead_letters WHERE seq < 40) rows (row)`
	f := newDevFolder(t, t.TempDir(), ".reckon")

	dev := f.start(testenv.Command{Binary: *earlierRelease, Args: []string{"dev", "--demo"}})
	f.waitForRows("readings WHERE seq >= 40")
	f.waitForRows("open_dead_letters")
	ports, stored, messages := f.ports(), queryDev[string](f, earlyRows), f.count("messages")
	// A kill leaves whatever is under way unfinished, in PostgreSQL and in Temporal.
	dev.Kill()
	testenv.Eventually(t, "the servers to stop by themselves", func() bool { return len(f.listening()) == 0 })

	dev = f.start(testenv.Command{Args: []string{"dev"}})
	require.Equal(t, ports, f.ports())
	require.Equal(t, stored, queryDev[string](f, earlyRows))
	require.GreaterOrEqual(t, f.count("messages"), messages)
	f.publish("my/sensor", "7")
	f.waitForRows("readings WHERE device = 'my/sensor' AND value = 7")
	for _, command := range []string{"reconcile", "seal", "verify"} {
		result := testenv.Run(t, f.path, command)
		require.Zero(t, result.ExitCode, result)
	}
	require.Zero(t, dev.Stop().ExitCode)
}
