package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type transcript struct {
	exit           int
	stdout, stderr string
}

// invoke runs a command line in this process.
func invoke(t *testing.T, stdin string, args ...string) transcript {
	var stdout, stderr strings.Builder
	exit := Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return transcript{exit, stdout.String(), stderr.String()}
}

// savedConfig writes a config in a folder of its own, and returns the flag that names it.
func savedConfig(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), defaultConfigFile)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return "--config=" + file
}

func TestMistakesGiveOneSentenceAndExit2(t *testing.T) {
	for want, args := range map[string][]string{
		`did you mean "check"?`:     {"chekc"},
		"see `reckon check --help`": {"check", "--jsno"},
		"reckon init":               {"check", "--config", filepath.Join(t.TempDir(), "none.yaml")},
		"line 1":                    {"check", savedConfig(t, "stream: {}")},
	} {
		got := invoke(t, "", args...)
		assert.Equal(t, exitFailed, got.exit, args)
		assert.Empty(t, got.stdout, args)
		assert.Contains(t, got.stderr, want)
		assert.Equal(t, 1, strings.Count(got.stderr, "\n"), got.stderr)
	}
}

func TestTheEnvironmentNamesTheConfigUnlessTheFlagDoes(t *testing.T) {
	t.Setenv("RECKON_CONFIG", strings.TrimPrefix(savedConfig(t, "streams: {a: {}, b: {}}"), "--config="))
	assert.Contains(t, invoke(t, "", "check").stdout, "2 streams")
	assert.Contains(t, invoke(t, "", "check", savedConfig(t, "streams: {a: {}}")).stdout, "1 stream,")
}

func TestVersion(t *testing.T) {
	assert.Regexp(t, `^reckon \S+ \(go1\.`, invoke(t, "", "version").stdout)
	assert.Contains(t, invoke(t, "", "version", "--json").stdout, `"version":"`)
}
