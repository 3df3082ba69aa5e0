package activities

import (
	"context"
	"slices"
	"time"

	"reckon/internal/flow"
	"reckon/internal/repair/seal"
	"reckon/internal/store/rollups"
)

const (
	// The streams take turns, so that one with years to catch up on does not hold up the others.
	rollUpTurn = 10 * time.Second
	// These keep a run within its activity's limit. The next run carries on.
	rollUpFor = 15 * time.Minute
	sealFor   = 4 * time.Minute
)

// rollUp does not fail for one stream. Its failure is stored, which raises an alert, and the next run tries again.
func (d Deps) rollUp(ctx context.Context, _ struct{}) (flow.RollupsReport, error) {
	var report flow.RollupsReport
	behind, err := rollups.Streams(ctx, d.DB.DB)
	if err != nil {
		return report, err
	}
	defer d.seal(ctx, slices.Clone(behind))
	for _, stream := range behind {
		if err := d.DB.Books().Settle(ctx, stream); err != nil && ctx.Err() == nil {
			d.Log.Warn("the old books could not be summed up, so the status is slower", "stream", stream, "error", err)
		}
	}
	for until := time.Now().Add(rollUpFor); len(behind) > 0 && time.Now().Before(until); {
		behind = slices.DeleteFunc(behind, func(stream string) bool {
			done, err := d.DB.Rollups(stream).CatchUp(ctx, rollUpTurn)
			if done {
				report.Current++
			} else if err != nil && ctx.Err() == nil {
				report.Failed++
				d.Log.Warn("the rollups could not be brought up to date", "stream", stream, "error", err)
			}
			return done || err != nil
		})
	}
	report.Behind = len(behind)
	return report, ctx.Err()
}

// seal fails nothing. Sealing that stays behind raises an alert.
func (d Deps) seal(ctx context.Context, streams []string) {
	if err := seal.Due(ctx, d.DB, streams, sealFor); err != nil && ctx.Err() == nil {
		d.Log.Warn("sealing did not finish; the next run tries again", "error", err)
	}
}
