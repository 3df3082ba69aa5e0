package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"reckon/internal/config"
	"reckon/internal/store"
	"reckon/internal/store/series"
)

// historyPageBytes is about the most memory that a page of readings takes.
const historyPageBytes = 8 << 20

// history serves readings.
type history struct {
	db     *store.DB
	config func() *config.Config
	memory budget
}

// historyPage is the answer to a request for readings. Its rows are made as they are sent.
type historyPage struct {
	rows int
	row  func(i int) ([]byte, error)

	Next    *string  `json:"next"`
	Dropped *dropped `json:"dropped,omitempty"`
}

// dropped says that the range had readings which are gone.
type dropped struct {
	Before time.Time `json:"before"`
	Notice string    `json:"notice"`
}

// droppedBefore returns nil for the zero time.
func droppedBefore(before time.Time) *dropped {
	if before.IsZero() {
		return nil
	}
	return &dropped{before.UTC(), fmt.Sprintf("retention has dropped facts from before %s, so the answer lacks them; "+
		"readings with step=1h gives their rollups", before.UTC().Format(time.RFC3339))}
}

// step is a row of reckon.resample.
type step struct {
	Time     time.Time `json:"time"`
	Stream   string    `json:"stream"`
	Device   string    `json:"device"`
	Signal   string    `json:"signal"`
	Count    int64     `json:"count"`
	Min      *float64  `json:"min"`
	Max      *float64  `json:"max"`
	Avg      *float64  `json:"avg"`
	First    *float64  `json:"first"`
	Last     *float64  `json:"last"`
	TimeAvg  *float64  `json:"time_avg"`
	Increase *float64  `json:"increase"`
	Unit     *string   `json:"unit"`
}

// serve makes the handler of a route that takes these parameters.
func (h *history) serve(keys []string, read func(context.Context, historyQuery) (historyPage, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		stream, err := streamOf(r)
		if err != nil {
			return err
		}
		q, err := parseHistoryQuery(r.URL, keys, h.config().Location)
		if err != nil {
			return err
		}
		q.Stream = stream
		if _, err := h.db.Reader(stream).Tail(r.Context()); err != nil {
			return err
		}
		memory, err := h.memory.take(r.Context(), historyPageBytes)
		if err != nil {
			return err
		}
		defer memory.release()
		page, err := read(r.Context(), q)
		if err == nil {
			page.write(w)
		}
		return err
	}
}

func (h *history) latest(ctx context.Context, q historyQuery) (historyPage, error) {
	values, next, err := h.db.Series().ValuesAt(ctx, q.Filter, q.at, q.after, q.count)
	page := historyPage{rows: len(values), Next: q.next(next, next.Signal == 0),
		row: func(i int) ([]byte, error) { return json.Marshal(values[i]) }}
	if err != nil || q.at.IsZero() {
		return page, err
	}
	before, err := h.db.Series().DroppedAt(ctx, q.Filter, q.at)
	page.Dropped = droppedBefore(before)
	return page, err
}

func (h *history) readings(ctx context.Context, q historyQuery) (page historyPage, err error) {
	selection, err := h.db.Series().Select(ctx, q.Filter)
	if err != nil {
		return page, err
	}
	if q.step > 0 {
		return stepsPage(ctx, selection, q)
	}
	pages := selection.Readings(q.window, q.after)
	rows, err := pages.Next(ctx, q.count)
	if err != nil {
		return page, err
	}
	page = historyPage{rows: len(rows), Next: q.next(pages.After, pages.Done), row: func(i int) ([]byte, error) {
		r, s := rows[i], selection.Signals[rows[i].Signal]
		return json.Marshal(series.Value{Time: r.Time.UTC(), Stream: s.Stream, Device: s.Device, Signal: s.Name,
			Value: r.Value, ValueText: r.ValueText, Quality: orNull(r.Quality), TimeSource: new(r.TimeSource.String()),
			Seq: &r.Seq, Unit: orNull(s.Unit)})
	}}
	before, err := selection.DroppedBefore(ctx, q.window)
	page.Dropped = droppedBefore(before)
	return page, err
}

func stepsPage(ctx context.Context, selection series.Selection, q historyQuery) (historyPage, error) {
	pages, err := selection.Steps(q.window, q.step, q.after)
	if err != nil {
		return historyPage{}, err
	}
	rows, err := pages.Next(ctx, q.count)
	return historyPage{rows: len(rows), Next: q.next(pages.After, pages.Done), row: func(i int) ([]byte, error) {
		r, s := rows[i], selection.Signals[rows[i].Signal]
		return json.Marshal(step{r.Time.UTC(), s.Stream, s.Device, s.Name, r.Count, r.Min, r.Max, r.Avg, r.First, r.Last,
			r.TimeAvg, r.Increase, orNull(s.Unit)})
	}}, err
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (p historyPage) write(w http.ResponseWriter) {
	startJSON(w, http.StatusOK)
	fmt.Fprint(w, `{"readings":[`)
	for i := range p.rows {
		row, err := p.row(i)
		if err != nil {
			// Breaking the connection keeps a part of the page from passing for the whole.
			panic(http.ErrAbortHandler)
		}
		if i > 0 {
			fmt.Fprint(w, ",")
		}
		if _, err := w.Write(row); err != nil {
			return
		}
	}
	rest, _ := json.Marshal(p) // Text and the time of a drop always encode.
	fmt.Fprintf(w, "],%s\n", rest[1:])
}
