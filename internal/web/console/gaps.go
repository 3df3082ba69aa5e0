package console

import "reckon/internal/store/books"

type gapsPage struct {
	Range timeRange
	Gaps  []books.GapEntry
}

func showGaps(v *visit) error {
	page := gapsPage{Range: v.booksRange()}
	gaps, err := v.DB.Timeline(v.Stream).Gaps(v.ctx, page.Range.Window, page.Range.Kept["device"], pageSize+1, v.offset())
	if err != nil {
		return err
	}
	page.Gaps, v.Refresh = paged(v, gaps), liveSeconds
	return v.render("gaps", "Gaps", page)
}
