package workflows

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"reckon/internal/flow"
)

// retention takes no input, so that a run uses the settings as they are now.
func retention(ctx workflow.Context) (flow.RetentionReport, error) {
	// Moving a partition over a slow line may take hours, and a new attempt must read all of its files again.
	report, err := runActivityFor[struct{}, flow.RetentionReport](ctx, 6*time.Hour,
		flow.ExpireActivity, "Drop the archive's old partitions", struct{}{})
	if err != nil || workflow.GetVersion(ctx, "compression", workflow.DefaultVersion, 1) == workflow.DefaultVersion {
		return report, err
	}
	// A chunk is compressed in one statement, which may take hours.
	_, err = runActivityFor[struct{}, flow.CompressionReport](ctx, 6*time.Hour,
		flow.CompressActivity, "Compress old facts", struct{}{})
	return report, err
}
