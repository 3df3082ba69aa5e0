package activities

import (
	"context"

	"reckon/internal/flow"
)

func (d Deps) reconcile(ctx context.Context, ref flow.BatchRef) (flow.BatchReport, error) {
	batch, err := d.Pipeline.Reconcile(ctx, ref.Stream, ref.Batch)
	if batch.Discrepancy != "" {
		d.Log.Error("the books do not balance", "stream", ref.Stream, "batch", ref.Batch, "discrepancy", batch.Discrepancy)
	}
	return report(batch, err)
}
