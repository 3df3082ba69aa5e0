package flow

// The names of the Retention workflow and its activities. Running workflows hold them, so they never change.
const (
	RetentionWorkflow = "Retention"
	ExpireActivity    = "Expire"
	CompressActivity  = "Compress"
)

// RetentionReport is what one run of retention dropped.
type RetentionReport struct {
	Segments int   `json:"segments"`
	Messages int64 `json:"messages"`
	// Held says, by stream, why messages that are old enough had to stay.
	Held map[string]string `json:"held,omitempty"`

	// FactChunks went whole, FactsDeleted went row by row, and FactsHeld is Held for facts.
	FactChunks   int               `json:"fact_chunks,omitempty"`
	FactsDeleted int64             `json:"facts_deleted,omitempty"`
	FactsHeld    map[string]string `json:"facts_held,omitempty"`
}

// CompressionReport counts the chunks of facts that one run compressed, and those that it left to the next.
type CompressionReport struct {
	Chunks    int    `json:"chunks"`
	Postponed int    `json:"postponed"`
	Failure   string `json:"failure,omitempty"`
}
