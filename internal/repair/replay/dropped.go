package replay

import (
	"context"
	"fmt"
	"time"

	"reckon/internal/store"
	"reckon/internal/store/replays"
	"reckon/internal/store/rollups"
)

// DroppedError means that a selected message has lost facts to retention, and the selection does not accept that.
type DroppedError struct {
	Seq    int64
	Before time.Time
}

func (e DroppedError) Error() string {
	return fmt.Sprintf("retention has dropped the facts of seq %d from before %s, and the hourly rollups that count them "+
		"could not be made right again; select other messages, or add --partial to replay only those that have all "+
		"their facts", e.Seq, e.Before.Format(time.RFC3339))
}

// requireFacts returns the refusal that a replay would meet at a message whose facts were dropped. It makes a dry run
// of the batches that may hold one. drops is the number of the stream's drops for which that holds.
func requireFacts(ctx context.Context, db *store.DB, r replays.Replay) (drops int64, err error) {
	losses, err := rollups.LossesWithin(ctx, db, r.Stream, r.FirstSeq, r.NextSeq)
	if err != nil || losses.NextSeq == 0 || r.Selection.Partial {
		return losses.Drops, err
	}
	version, err := findRules(ctx, db, r)
	if err != nil {
		return 0, err
	}
	r.Cursor, r.NextSeq = max(r.Cursor, losses.FirstSeq), min(r.NextSeq, losses.NextSeq)
	_, err = previewBy(ctx, db, r, version, nil)
	return losses.Drops, err
}
