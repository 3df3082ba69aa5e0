package activities

import (
	"context"

	"reckon/internal/flow"
)

func (d Deps) deadLetter(ctx context.Context, ref flow.BatchRef) (flow.BatchReport, error) {
	return report(d.Pipeline.DeadLetter(ctx, ref.Stream, ref.Batch))
}
