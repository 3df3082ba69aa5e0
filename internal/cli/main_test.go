package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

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

// watchedPlant is a database with no worker, and a way to run commands on it.
type watchedPlant struct {
	*pipelinetest.Rig
	t          *testing.T
	configFlag string
}

func newWatchedPlant(t *testing.T, moreConfig string) watchedPlant {
	return newPlantWith(t, `{routes: [{topic: "#", max_silence: 5m}]}`, moreConfig)
}

// newPlantWith takes the stream's settings as YAML in flow style, and further top-level keys of the config.
func newPlantWith(t *testing.T, settings, moreConfig string) watchedPlant {
	rig := pipelinetest.New(t, settings)
	return watchedPlant{rig, t, savedConfig(t, fmt.Sprintf("database: %q\nstreams: {plant: %s}\n%s",
		rig.URL, settings, moreConfig))}
}

// expect runs a command line, checks its exit code and some words of its output, and returns all that it printed.
func (p watchedPlant) expect(exit int, line string, words ...string) string {
	p.t.Helper()
	var output strings.Builder
	code := Run(p.t.Context(), append(strings.Fields(line), p.configFlag), nil, &output, &output)
	missing := func(word string) bool { return !strings.Contains(output.String(), word) }
	if code != exit || slices.ContainsFunc(words, missing) {
		p.t.Errorf("reckon %s: exit %d, want %d with %q in\n%s", line, code, exit, words, &output)
	}
	return output.String()
}

// keepSeal seals, and returns the flag that names the text.
func (p watchedPlant) keepSeal() string {
	file := filepath.Join(p.t.TempDir(), "seal.txt")
	require.NoError(p.t, os.WriteFile(file, []byte(invoke(p.t, "", "seal", p.configFlag).stdout), 0o600))
	return "--seal=" + file
}

// logSite is a database with no stream yet, and a config that names two.
type logSite struct {
	*storetest.DB
	configFlag string
	t          *testing.T
}

func newLogSite(t *testing.T) logSite {
	db := storetest.New(t)
	return logSite{db, savedConfig(t, fmt.Sprintf("database: %q\ntimezone: Europe/Zurich\n"+
		"streams: {plant: {}, copy: {}}\n", db.URL)), t}
}

// run returns stdout and stderr, and fails the test on another exit code.
func (s logSite) run(code int, stdin string, args ...string) (string, string) {
	s.t.Helper()
	args = append([]string{args[0], s.configFlag, "--stream", "plant"}, args[1:]...)
	got := invoke(s.t, stdin, args...)
	require.Equal(s.t, code, got.exit, "%v:\n%s%s", args, got.stdout, got.stderr)
	return got.stdout, got.stderr
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
