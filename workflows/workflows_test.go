package workflows_test

import (
	"log/slog"
	"path/filepath"
	"testing"

	temporallog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"reckon/workflows"
)

// The histories stand for runs that an upgrade may meet, so they are added to and never recorded anew.
func TestSavedHistoriesReplay(t *testing.T) {
	histories, err := filepath.Glob("testdata/*.json")
	if err != nil || len(histories) == 0 {
		t.Fatalf("no saved histories (%v)", err)
	}
	replayer := worker.NewWorkflowReplayer()
	workflows.Register(replayer)
	for _, history := range histories {
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(temporallog.NewStructuredLogger(slog.New(slog.DiscardHandler)), history); err != nil {
			t.Errorf("%s: %v", history, err)
		}
	}
}
