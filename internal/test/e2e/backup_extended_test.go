//go:build extended

package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

func TestExtendedARestoredHypertableBalancesAndGoesOn(t *testing.T) {
	t.Parallel()
	empty := testenv.TimescaleAvailableDatabase(t)
	restoreAndGoOn(t, testenv.TimescaleTools(t), testenv.TimescaleDatabase(t), empty)
	tables, err := storetest.At(t, empty).Examination().Tables(t.Context())
	require.NoError(t, err)
	require.Positive(t, tables.Chunks)
}
