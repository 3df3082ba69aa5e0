package checks

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/health/alert"
)

func TestFaultsOfColdStorageAreNamed(t *testing.T) {
	s := newSite(t, `{}`)
	folder := s.UseColdFolder()
	file := filepath.Join(folder, plant, "0000000000000000000.parquet")
	audit := func() {
		require.NoError(t, (&Scheduled{db: s.DB.DB}).auditColdFiles(t.Context(), []string{plant}))
	}
	s.Send("kiln", "1")
	require.NoError(t, os.WriteFile(folder, nil, 0o600))
	s.Expire()
	expectWords(t, s.expect(alert.ColdStorage, firing), alert.Warning, file)
	require.NoError(t, os.Remove(folder))
	s.Expire()
	s.expect(alert.ColdStorage, firing, resolved)

	require.NoError(t, os.Rename(file, file+".away"))
	audit()
	expectWords(t, s.expect(alert.ColdStorage, firing, resolved, firing), alert.Critical,
		file+", with seq 0 to 0, is missing")
	require.NoError(t, os.Rename(file+".away", file))
	audit()
	s.expect(alert.ColdStorage, firing, resolved, firing, resolved)
}
