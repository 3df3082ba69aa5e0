package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRefillSaysWhatToDoAboutADamagedFile(t *testing.T) {
	t.Parallel()
	old, p := newWatchedPlant(t, ""), newWatchedPlant(t, "")
	files := os.DirFS(old.UseColdFolder())
	old.Send("kiln", `{"temp":1}`)
	old.ExpireAll()
	folder := p.UseColdFolder()
	require.NoError(t, os.CopyFS(folder, files))
	damaged := filepath.Join(folder, "plant", "0000000000000000001.parquet")
	require.NoError(t, os.WriteFile(damaged, []byte("PAR1"), 0o600))

	p.expect(2, "refill", filepath.Base(damaged), "put back a good copy", "move it out of the stream's folder")
	require.NoError(t, os.Rename(damaged, filepath.Join(t.TempDir(), "damaged")))
	p.expect(0, "refill", "1 message in 1 cold file")
}

func TestAMessageThatNoFileHeldForARefillIsNotInFlight(t *testing.T) {
	t.Parallel()
	old, p := newWatchedPlant(t, ""), newWatchedPlant(t, "")
	files := os.DirFS(old.UseColdFolder())
	for _, payload := range []string{`{"temp":1}`, `{"temp":2}`} {
		old.Send("kiln", payload)
		old.ExpireAll()
	}
	folder := p.UseColdFolder()
	require.NoError(t, os.CopyFS(folder, files))
	require.NoError(t, os.Remove(filepath.Join(folder, "plant", "0000000000000000000.parquet")))

	p.expect(0, "refill", "No file holds seq 0 to 0")
	p.expect(0, "trace 0", "seq 0: expired")
}
