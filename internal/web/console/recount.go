package console

import (
	"context"

	"reckon/internal/model"
	"reckon/internal/store/books"
	"reckon/internal/web/console/job"
)

type recountResult struct {
	books.Recount
	// Recorded means that the stream is on record as unbalanced, which then tells everybody when it is mended.
	Recorded bool `json:"recorded"`
}

func (v *visit) recounts() job.List[recountResult] {
	return job.List[recountResult]{Store: v.DB.Jobs(v.Stream, "recount"), Background: v.background}
}

func startRecount(v *visit) error {
	window := v.booksRange().Window
	if v.Complaint != "" {
		return model.Refuse("%s", v.Complaint)
	}
	id, err := v.recounts().Start(v.ctx, v.linkWithin(window, ""), func(ctx context.Context) (r recountResult, err error) {
		if r.Recount, err = v.operator().Recount(ctx, v.Stream, window, true); err != nil {
			return r, err
		}
		recorded, err := v.DB.Books().Imbalance(ctx, v.Stream)
		r.Recorded = recorded != books.Imbalance{}
		return r, err
	})
	return v.redirectUnless(err, v.Link("/", "from", v.Param("from"), "to", v.Param("to"), "recount", id))
}
