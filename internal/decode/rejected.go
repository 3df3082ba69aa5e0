package decode

import (
	"fmt"
	"strings"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/sink"
	"reckon/internal/model"
)

// Rejected returns the dead letter for a fact that the database refused with this complaint.
func Rejected(f model.Fact, complaint string) model.DeadLetter {
	sent := fault.Quote(f.Text)
	if f.HasValue {
		sent = fault.Number(f.Value)
	}
	reason := fmt.Sprintf("Device %s sent %s for %s, which the database refused: %s. "+
		"Change the constraint or trigger on the facts table, or the route, and replay the message.",
		model.Excerpt(f.Device, 100), model.Excerpt(sent, 42), fault.Quote(f.Signal),
		strings.TrimRight(model.Excerpt(complaint, 200), "."))
	return model.DeadLetter{Device: f.Device, Code: model.RejectedByDatabase, Reason: sink.Shorten(reason)}
}
