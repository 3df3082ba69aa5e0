package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestImportSaysWhatItFoundAndDid(t *testing.T) {
	site := newLogSite(t)
	const file = "Oven 7\nDatum;Zeit;Temp \xb0C;Charge\n02.03.2026;10:00;21,5;007\n13.03.2026;10:00;;008\n"
	stdout, stderr := site.run(exitFine, file, "import", "-", "--topic", "plant/a", "--dry-run")
	wantParts(t, stdout, "windows-1252", "semicolon", "comma", "line 2", "Datum and Zeit", "day first",
		"Temp °C", "1 left out",
		"2026-03-02T10:00:00+01:00", "Would import 2 messages")
	wantParts(t, stderr, "Europe/Zurich", "--timezone")
	if site.Int(`SELECT count(*) FROM reckon.streams`) != 0 {
		t.Error("a dry run stored the stream")
	}

	stdout, _ = site.run(exitFine, file, "import", "-", "--topic", "plant/a", "--json")
	wantParts(t, stdout, `"messages":2,"imported":2,"already_imported":0`, `"first_seq":0,"next_seq":2`, `"empty_cells":1`)
	stdout, _ = site.run(exitFine, file, "import", "-", "--topic", "plant/a")
	wantParts(t, stdout, "Already imported")

	printed, _ := site.run(exitFine, file, "import", "-", "--topic", "plant/a", "--print")
	wantParts(t, printed, `{"topic":"plant/a","payload":"{\"Temp °C\":21.5,\"Charge\":\"007\"}",`+
		`"timestamp":1772442000000,`)
	stdout, _ = site.run(exitFine, printed, "import", "-")
	wantParts(t, stdout, "Already imported")
}

func TestImportWarnsOfWindows1252(t *testing.T) {
	site := newLogSite(t)
	const file = "time;Temp \xb0C\n2026-03-02 10:00;21,5\n"
	for _, flag := range []string{"--dry-run", "--print", "--dry-run=false"} {
		_, stderr := site.run(exitFine, file, "import", "-", "--topic", "plant/a", flag)
		wantParts(t, stderr, "warning: line 1 is not UTF-8", `Windows-1252, which gives "Temp °C"`, "--encoding")
	}
	stdout, _ := site.run(exitFine, file, "import", "-", "--topic", "plant/a", "--json")
	wantParts(t, stdout, `"warnings":["line 1 is not UTF-8`, `Temp °C\"; if that is wrong`, "--encoding")
}

func TestImportFollowsALoggersFile(t *testing.T) {
	site := newLogSite(t)
	const file = "time,temp\n2026-03-02 10:00,21.5\n2026-03-02 10:01,22.5\n"
	args := []string{"import", "-", "--topic", "plant/a"}
	site.run(exitFine, file, args...)
	stdout, _ := site.run(exitFine, file+"2026-03-02 10:02,23.5\n", args...)
	wantParts(t, stdout, "Imported 1 message", "the other 2")

	edited := strings.Replace(file, "22.5", "22.6", 1)
	_, stderr := site.run(exitFailed, edited, args...)
	wantParts(t, stderr, "stored twice", "--first-line", "--allow-overlap")
	stdout, _ = site.run(exitFine, edited, append(args, "--allow-overlap")...)
	wantParts(t, stdout, "Imported 1 message", "leaves out 1 row")

	const later = "time,temp\n2026-03-02 10:02,23.5\n2026-03-02 10:03,24.5\n2026-03-02 10:61,25.5\n"
	stdout, stderr = site.run(exitFine, later, append(args, "--keep-bad-rows", "--json")...)
	wantParts(t, stdout, `"imported":2,"already_imported":0`, `"shared":1`, `"bad_rows":{"count":1,"lines":[4]}`)
	wantParts(t, stderr, "dead letters", "line 4")
	stdout, _ = site.run(exitFine, "time,temp\n2026-03-02 10:03,24.5\n", args...)
	wantParts(t, stdout, "Already imported", "from other files")
	stdout, _ = site.run(exitFine, "", "read")
	wantParts(t, stdout, `"source_text":"2026-03-02 10:03,24.5"`)
	stdout, _ = site.run(exitFine, "", "trace", "0")
	wantParts(t, stdout, "2026-03-02 10:00,21.5")
}

func TestImportExplainsWhatItCannotDo(t *testing.T) {
	site := newLogSite(t)
	for _, c := range []struct {
		stdin, want string
		args        []string
	}{
		{"time,a\n2026-03-02 10:00,1\n", "--topic", []string{"-"}},
		{`{"topic":"a","payload":"1"}`, "leave out --timezone", []string{"-", "--timezone", "UTC"}},
		{`[{"topic":"a","payload":"1"}]`, "JSON array", []string{"-"}},
		{"\n", "no messages", []string{"-"}},
		{"", "there is no file", []string{"missing.csv"}},
		{"", "is a folder", []string{t.TempDir()}},
		{"", "`reckon import FILE`", nil},
	} {
		_, stderr := site.run(exitFailed, c.stdin, append([]string{"import"}, c.args...)...)
		wantParts(t, stderr, c.want)
	}
}

func TestAnImportIsNotAnotherWriter(t *testing.T) {
	p := newWatchedPlant(t, "")
	file := filepath.Join(t.TempDir(), "history.jsonl")
	require.NoError(t, os.WriteFile(file, []byte(`{"topic":"kiln","payload":"1"}`+"\n"), 0o600))
	p.expect(0, "import "+file)
	p.Drain()
	require.EqualValues(t, 1, p.Int(`SELECT count(*) FROM reckon.messages`))
	sources, err := p.Examination().Sources(t.Context(), "plant", time.Now().Add(-time.Hour))
	require.NoError(t, err)
	require.Zero(t, sources.Unsubscribed)
	require.Zero(t, sources.Surplus)
}
