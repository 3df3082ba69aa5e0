package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// deployScript runs a script of deploy/ with PostgreSQL's tools on its PATH.
func deployScript(t *testing.T, tools, name string, args ...string) (stdout, stderr string, err error) {
	cmd := exec.CommandContext(t.Context(), filepath.Join("..", "..", "..", "deploy", name), args...)
	cmd.Env = append(os.Environ(), "PATH="+tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	var complaints strings.Builder
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), complaints.String(), err
}

func TestARestoredBackupBalancesAndGoesOn(t *testing.T) {
	t.Parallel()
	restoreAndGoOn(t, testenv.PostgresTools(t), testenv.PlainDatabase(t), testenv.PlainDatabase(t))
}

func restoreAndGoOn(t *testing.T, tools, original, empty string) {
	site := e2e.NewSite(t, e2e.Options{Database: original})
	worker := site.StartWorker()
	site.Land(plant, "plant/oven", `{"temp":181.5,"door":"shut"}`, `{"temp":`, "\x00\xff", `{"temp":0.1}`)
	site.AwaitDrained(plant, 4)
	worker.Stop()
	site.Land(plant, "plant/oven", `{"temp":3}`)

	folder := filepath.Join(t.TempDir(), "my backups")
	require.NoError(t, os.Mkdir(folder, 0o700))
	for _, name := range []string{"reckon-20200101T000000Z.dump", "reckon-20200102T000000Z.dump", "notes.txt"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	_, _, err := deployScript(t, tools, "backup.sh", original+"&dbname=missing", folder, "1")
	require.Error(t, err)
	dump, stderr, err := deployScript(t, tools, "backup.sh", testenv.Superuser(t, original), folder, "2")
	require.NoError(t, err, stderr)
	left, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	require.Equal(t, []string{filepath.Join(folder, "notes.txt"),
		filepath.Join(folder, "reckon-20200102T000000Z.dump"), dump}, left)

	_, stderr, err = deployScript(t, tools, "restore.sh", dump, original)
	require.Error(t, err)
	require.Contains(t, stderr, "restore into a new, empty one")
	_, stderr, err = deployScript(t, tools, "restore.sh", dump, testenv.Superuser(t, empty))
	require.NoError(t, err, stderr)

	restored := e2e.NewSite(t, e2e.Options{Database: empty})
	recount := restored.Balanced(plant)
	require.Equal(t, []int64{5, 1, 2, 2, 1},
		[]int64{recount.Received, recount.Pending, recount.Stored, recount.Dead, recount.Gaps})
	restored.StartWorker()
	restored.Land(plant, "plant/oven", `{"temp":4}`)
	restored.AwaitDrained(plant, 6)
	restored.Run(0, "reconcile")
	require.Equal(t, []float64{181.5, 0.1, 3, 4},
		storetest.Column[float64](restored.DB, `SELECT value FROM reckon.readings WHERE signal = 'temp' ORDER BY seq`))
}
