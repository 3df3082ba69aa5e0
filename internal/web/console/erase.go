package console

import (
	"context"
	"errors"
	"fmt"

	"reckon/internal/model"
	"reckon/internal/repair/erase"
)

// eraseMessage first shows what would go, and erases only from that page.
func eraseMessage(v *visit) error {
	message := fmt.Sprint("/messages/", v.id)
	plan, err := v.operator().Erase(v.ctx, erase.Request{
		Stream: v.Stream, Seqs: []int64{v.id}, DryRun: v.Param("confirmed") == "",
		Signature: model.Signature{Reason: v.Param("reason")},
	})
	switch {
	case errors.As(err, new(erase.UnfinishedError)):
		// The message's page says so, for as long as it lasts.
		return v.redirect(v.Link(message))
	case err != nil && errors.Is(v.ctx.Err(), context.DeadlineExceeded):
		return model.Refuse("that took too long for a page; the message's own page says whether it was erased, " +
			"and `reckon erase` has no such limit")
	case err != nil:
		return v.again(err, showTrace, v.Link(message))
	case plan.DryRun && len(plan.Messages) > 0:
		return v.render("erase", fmt.Sprintf("Erase message %d", v.id), plan)
	}
	return v.redirect(v.Link(message, "done", "erased"))
}
