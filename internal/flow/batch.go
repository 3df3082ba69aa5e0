package flow

import "strconv"

// The names of the Batch workflow and its activities. Running workflows hold them, so they never change.
const (
	BatchWorkflow      = "Batch"
	ArchiveActivity    = "Archive"
	TransformActivity  = "Transform"
	DeadLetterActivity = "DeadLetter"
	ReconcileActivity  = "Reconcile"
)

// BatchRef names a batch. It is the input of the workflow and of each activity.
type BatchRef struct {
	Stream string `json:"stream"`
	Batch  int64  `json:"batch"`
}

// BatchID returns the workflow id, which keeps a batch from running twice at once.
func (c *Client) BatchID(ref BatchRef) string {
	return c.ID("batch", ref.Stream, strconv.FormatInt(ref.Batch, 10))
}

// BatchReport is what the ledger says of a batch after a step. It holds no users' text.
type BatchReport struct {
	FirstSeq int64 `json:"first_seq"`
	// Messages is 0 if nothing was waiting.
	Messages    int64  `json:"messages"`
	Facts       int64  `json:"facts"`
	DeadLetters int64  `json:"dead_letters"`
	Discrepancy string `json:"discrepancy,omitempty"`
}
