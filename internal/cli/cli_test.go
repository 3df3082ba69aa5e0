package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/test/testenv"
)

func TestMistakesGiveOneSentenceAndExit2(t *testing.T) {
	for want, args := range map[string][]string{
		`did you mean "check"?`:                           {"chekc"},
		"see `reckon check --help`":                       {"check", "--jsno"},
		"reckon init":                                     {"check", "--config", filepath.Join(t.TempDir(), "none.yaml")},
		`did you mean "show"?`:                            {"dead-letters", "shwo", "1"},
		"write it as `reckon trace SEQ`":                  {"trace"},
		"`reckon status` takes only flags, not \"plant\"": {"status", "plant"},
		"write it as `reckon replay follow [ID]`":         {"replay", "follow", "1", "2"},
		`did you mean "bash"?`:                            {"completion", "bsah"},
		"line 1":                                          {"check", savedConfig(t, "stream: {}")},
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

func TestHelpBeginsWithWhatTheCommandDoes(t *testing.T) {
	assert.Regexp(t, `^List the firing alerts.*\.\n\nExits 1`, invoke(t, "", "alerts", "--help").stdout)
}

func TestTheManualHasEveryCommandAndFlag(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../../docs/" + name)
		require.NoError(t, err)
		return string(text)
	}
	page := read("commands.md")
	shared, _, _ := strings.Cut(page, "## Setting up")
	linked := map[string]string{"import": read("import.md"), "replay": read("replay.md")}
	for _, top := range commands(newApp(t.Context(), nil, io.Discard, io.Discard)) {
		rows := regexp.MustCompile("(?m)^\\| \\[?`"+top.Name()+"[ `].*").FindAllString(page, -1)
		require.NotEmpty(t, rows, top.Name())
		text := strings.Join(rows, "\n") + shared + linked[top.Name()]
		for _, cmd := range append(top.Commands(), top) {
			assert.Contains(t, strings.Join(rows, "\n"), cmd.Name())
			cmd.Flags().VisitAll(func(flag *pflag.Flag) {
				assert.True(t, regexp.MustCompile("--"+flag.Name+"[ `]").MatchString(text), "%s --%s", top.Name(), flag.Name)
			})
		}
	}
}

func TestTheMachinesZoneStaysOutOfJSON(t *testing.T) {
	p := newWatchedPlant(t, "")
	got := testenv.Command{
		Args: []string{"silence", p.configFlag, "--from", "2099-07-01", "--for", "1h", "--reason", "Relining", "--json"},
		Env:  []string{"TZ=Asia/Tokyo"},
	}.Run(t)
	assert.Contains(t, got.Stdout, `"starts_at":"2099-07-01T00:00:00Z"`, got.Stderr)
}
