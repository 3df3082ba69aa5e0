package console

import (
	"context"

	"reckon/internal/model"
	"reckon/internal/report/chart"
	"reckon/internal/store/books"
)

// shownBooks is the two equations, each a left side and a right.
type shownBooks struct {
	books.Counts
	Equations [2]equation
	// Refuted means that a recount has found other rows than the running totals count.
	Refuted bool
}

type equation struct{ Left, Right []term }

// term is one number of the books, which leads to its messages.
type term struct {
	Name, Meaning, URL string
	Count              int64
}

func booksOf(v *visit, window model.Window, c books.Counts) shownBooks {
	counts := countsByTerm(c)
	terms := func(names ...string) (list []term) {
		for _, name := range names {
			link := v.linkWithin(window, "/messages", "outcome", name)
			list = append(list, term{name, meanings[name], link, counts[name]})
		}
		return list
	}
	unlessZero := func(name string) []term {
		if counts[name] == 0 {
			return nil
		}
		return terms(name)
	}
	// The totals keep the outcomes of expired messages, so those join the left side of the second equation.
	outcomes := terms("stored", "partial", "dead", "ignored", "duplicate", inFlight)
	return shownBooks{Counts: c, Equations: [2]equation{
		{terms("received"), append(terms("pending", "archived", "expired"), unlessZero("written_off")...)},
		{append(terms("archived"), unlessZero("expired")...), outcomes},
	}}
}

func countsByTerm(c books.Counts) map[string]int64 {
	return map[string]int64{
		"received": c.Received, "pending": c.Pending, "archived": c.Archived, "expired": c.Expired,
		"written_off": c.WrittenOff, "stored": c.Stored, "partial": c.Partial, "dead": c.Dead, "ignored": c.Ignored,
		"duplicate": c.Duplicate, inFlight: c.InFlight,
	}
}

var meanings = map[string]string{
	"received":    "Counted as they came in, apart from the rows themselves.",
	"pending":     "Landed, and waiting to be archived.",
	"archived":    "Kept as they arrived.",
	"expired":     "Dropped by retention. Their facts and counts remain, and cold storage may keep them.",
	"written_off": "Lost, and written off by an operator with a reason.",
	"stored":      "Every value became a fact.",
	"partial":     "Some values became facts, and some dead letters.",
	"dead":        "No value could be stored.",
	"ignored":     "Set aside on purpose by a rule.",
	"duplicate":   "A repeat of a message that is already stored.",
	inFlight:      "Archived, and waiting to be read.",
}

// loadArrivalsChart charts a window of the stream that is shown. Each bar leads to its messages.
func loadArrivalsChart(ctx context.Context, v *visit, window model.Window) (chart.Arrivals, error) {
	link := func(bar model.Window) string { return v.linkWithin(bar, "/messages", "outcome", "received") }
	return chart.LoadArrivals(ctx, v.DB.Timeline(v.Stream), window, v.Now, link)
}
