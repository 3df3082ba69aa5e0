//go:build extended

package recipes

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/test/testenv"
)

func TestExtendedReleaseArchiveRunsAwayFromTheCheckout(t *testing.T) {
	dist, home := t.TempDir(), t.TempDir()
	// The manual has users keep their secrets in this folder.
	const secrets = "deploy/production/release-test.env"
	require.NoError(t, os.WriteFile(filepath.Join(testenv.ModuleDir(), secrets), nil, 0o600))
	t.Cleanup(func() { _ = os.Remove(filepath.Join(testenv.ModuleDir(), secrets)) })
	succeed(t, "deploy/release.sh", "v9.8.7", dist, runtime.GOOS+"/"+runtime.GOARCH)
	archive := "reckon-v9.8.7-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
	sums, err := os.ReadFile(filepath.Join(dist, "reckon-v9.8.7.sha256"))
	require.NoError(t, err)
	require.Regexp(t, "^[0-9a-f]{64}  "+archive+"\n$", string(sums))
	succeed(t, "tar", "-xzf", filepath.Join(dist, archive), "-C", home)
	unpacked := filepath.Join(home, "reckon-v9.8.7")
	succeed(t, "bash", "-n", filepath.Join(unpacked, "completions", "reckon.bash"))
	require.FileExists(t, filepath.Join(unpacked, "deploy/production/compose.yaml"))
	require.NoFileExists(t, filepath.Join(unpacked, secrets))

	// Port 0 keeps off those of a developer's own servers.
	plant := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(plant, ".reckon"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(plant, ".reckon", "dev.json"),
		[]byte(`{"format":1,"ports":{"postgres":0,"mqtt":0,"temporal":0,"temporal_ui":0,"http":0}}`), 0o644))
	reckon := func(args ...string) testenv.Command {
		return testenv.Command{Binary: filepath.Join(unpacked, "reckon"), Dir: plant, Args: args}
	}
	require.Contains(t, reckon("version").Run(t).Stdout, "reckon v9.8.7 ")
	dev := reckon("dev", "--demo").Start(t)
	dev.WaitFor("Reckon is ready")
	testenv.Eventually(t, "a message of the demo", func() bool { return reckon("trace", "0").Run(t).ExitCode == 0 })
	require.Zero(t, dev.Stop().ExitCode)
}

func TestExtendedReleaseNeedsAVersion(t *testing.T) {
	for _, version := range []string{"", "1.2.0", "v1 -X other=1"} {
		_, said, err := run("deploy/release.sh", version, t.TempDir())
		require.Error(t, err, version)
		require.Contains(t, said, "a version such as v1.2.0")
	}
}
