package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/internal/repair/erase"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/acts"
	"reckon/internal/store/alerts"
	"reckon/internal/store/books"
	"reckon/internal/store/erasures"
	"reckon/internal/store/problems"
	"reckon/internal/store/replays"
)

// wholeStream stands where a device could.
const wholeStream = "(all)"

const none = "None."

// Document is a report in words and tables, so that text and HTML say the same. Nothing in it is escaped.
type Document struct {
	Title, Subtitle string
	Chapters        []Chapter
	// OnePage asks for an upright page with narrow spacing.
	OnePage bool
}

// Chapter is about one stream.
type Chapter struct {
	Stream, Summary string
	Clean           bool
	Figures         []Figure
	Sections        []Section
}

// Section is some sentences and a table.
type Section struct {
	Title    string
	Notes    []string
	Headings []string
	Rows     [][]string
}

// Document lays the report out.
func (r Report) Document() Document {
	d := Document{
		Title: titled("Reckon report", r.Device), OnePage: r.Device != "",
		Subtitle: fmt.Sprintf("Messages that arrived, and readings measured, from %s up to %s (%s). Made at %s.",
			r.rangeEnd(r.From, "the start"), r.rangeEnd(r.To, "now"), r.zone, r.at(r.MadeAt)),
	}
	for i := range r.Streams {
		s := &r.Streams[i]
		chapter := Chapter{Stream: s.Stream, Summary: summary(s) + r.vouched(s.Stream), Clean: len(s.Findings) == 0}
		coverage, records := append(r.coverage(s.measured), r.late(s)), slices.Concat(r.losses(s), r.actions(s))
		if r.Device == "" {
			chapter.Sections = slices.Concat([]Section{r.books(s.Books), days(s.Days)}, coverage, records, []Section{r.acts(s)})
		} else {
			chapter.Figures = s.measured.plots
			chapter.Sections = slices.Concat(coverage, []Section{r.books(s.Books)}, folded(records))
		}
		chapter.Sections = append(chapter.Sections, r.seals(s.Stream)...)
		d.Chapters = append(d.Chapters, chapter)
	}
	return d
}

func summary(s *Stream) string {
	text := strings.Join(s.Findings, " ")
	if text == "" {
		text = "The books balance, no dead letter is open, and no gap is unexplained."
	} else if s.Books.Balanced {
		text = "The books balance. " + text
	}
	if s.Books.WrittenOff > 0 {
		text += fmt.Sprintf(" Messages written off: %d.", s.Books.WrittenOff)
	}
	erased := 0
	for _, erasure := range s.Erasures {
		erased += len(erasure.Seqs)
	}
	if erased > 0 {
		text += fmt.Sprintf(" Messages erased: %d.", erased)
	}
	if len(s.Imports) > 0 {
		text += fmt.Sprintf(" Imports, whose times are their files' own claim: %d.", len(s.Imports))
	}
	backdated := 0
	for _, gap := range s.Gaps {
		if gap.Backdated {
			backdated++
		}
	}
	if backdated > 0 {
		text += fmt.Sprintf(" Gaps that were silenced only afterwards: %d.", backdated)
	}
	return text + " " + s.measured.checked()
}

// folded names the empty lists in one sentence, to save room on a device's page.
func folded(sections []Section) (kept []Section) {
	var empty []string
	for _, section := range sections {
		if len(section.Rows) == 0 && slices.Equal(section.Notes, []string{none}) {
			empty = append(empty, strings.ToLower(section.Title))
		} else {
			kept = append(kept, section)
		}
	}
	if empty != nil {
		kept = append(kept, Section{Title: "Nothing else is on record",
			Notes: []string{"No " + strings.Join(empty, ", ") + "."}})
	}
	return kept
}

func (r Report) at(t time.Time) string { return t.In(r.zone).Format(time.RFC3339) }

func (r Report) rangeEnd(t time.Time, open string) string {
	if t.IsZero() {
		return open
	}
	return r.at(t)
}

func cells(values ...any) []string {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = fmt.Sprint(value)
	}
	return row
}

func list[T any](title, headings string, items []T, row func(T) []string) Section {
	section := Section{Title: title, Headings: strings.Split(headings, ", ")}
	for _, item := range items {
		section.Rows = append(section.Rows, row(item))
	}
	if len(items) == 0 {
		section.Notes = []string{none}
	}
	return section
}

func (r Report) books(b books.Recount) Section {
	notes := []string{
		fmt.Sprintf("%d received: %d pending, %d archived, %d expired, %d written off.",
			b.Received, b.Pending, b.Archived, b.Expired, b.WrittenOff),
		fmt.Sprintf("%d archived: %d stored, %d partial, %d dead, %d ignored, %d duplicate, %d in flight.",
			b.Archived, b.Stored, b.Partial, b.Dead, b.Ignored, b.Duplicate, b.InFlight),
		"Archived messages were recounted for this report, and expired ones before they were dropped. " +
			"The books cannot count what never reached Reckon.",
	}
	if b.Cold > 0 {
		notes = append(notes, fmt.Sprintf("Cold storage keeps %d of the expired messages.", b.Cold))
	}
	if b.Widened {
		notes = append(notes, fmt.Sprintf("An edge fell where messages are gone, "+
			"so the range was widened to whole minutes: %s to %s.",
			r.rangeEnd(b.From, "the start"), r.rangeEnd(b.To, "now")))
	}
	for _, discrepancy := range b.Discrepancies {
		notes = append(notes, discrepancy.Text)
	}
	return Section{Title: "The books", Notes: notes}
}

func days(all []books.DayBooks) Section {
	return list("By day, in whole minutes, expired messages included",
		"Day, Received, Waiting, Stored, Partial, Dead, Ignored, Duplicate, Written off, Facts, Since expired",
		all, func(d books.DayBooks) []string {
			return cells(d.Day, d.Received, d.Waiting, d.Stored, d.Partial, d.Dead, d.Ignored, d.Duplicate, d.WrittenOff,
				d.Facts, d.Expired)
		})
}

func (r Report) losses(s *Stream) []Section {
	return []Section{
		list("Open dead letters", "Device, Code, Open, Example", s.OpenDeadLetters, func(l books.OpenLetters) []string {
			return cells(l.Device, l.Code, l.Open, l.Reason)
		}),
		list("Gaps", "Kind, Device, From, To, Missing, Silenced, Detail", s.Gaps, func(g books.JudgedGap) []string {
			ended, missing, covered := "still open", "unknown", "NO"
			if g.EndedAt != nil {
				ended = r.at(*g.EndedAt)
			}
			if g.Missing != nil {
				missing = fmt.Sprint(*g.Missing)
			}
			if g.Backdated {
				covered = "afterwards"
			} else if g.Covered {
				covered = "yes"
			}
			return cells(g.Kind, cmp.Or(g.Device, wholeStream), r.at(g.StartedAt), ended, missing, covered, g.Detail)
		}),
		list("Write-offs", "Made at, By, Messages, What, First minute, Last minute, Reason",
			s.Books.WriteOffs, func(w books.WriteOff) []string {
				return cells(r.at(w.At), w.By, w.Messages, writeoff.Words(w.Kind), r.at(w.FirstMinute), r.at(w.LastMinute),
					w.Reason)
			}),
		list("Erasures", "Made at, By, Messages, Facts, Dead letters, Reason", s.Erasures, func(e erasures.Erasure) []string {
			return cells(r.at(e.At), e.By, erase.Seqs(e.Seqs), e.Facts, e.DeadLetters, e.Reason)
		}),
	}
}

func (r Report) actions(s *Stream) []Section {
	return []Section{
		r.imports(s),
		list("Silences", "Made at, By, Device, From, To, Reason", s.Silences, func(q alerts.Silence) []string {
			return cells(r.at(q.CreatedAt), q.CreatedBy, cmp.Or(q.Device, wholeStream), r.at(q.StartsAt), r.at(q.EndsAt),
				q.Reason)
		}),
		list("Dismissals", "Made at, By, Device, Code, Dead letters, Reason",
			s.Dismissals, func(d problems.Dismissal) []string {
				return cells(r.at(d.At), d.By, d.Device, d.Code, d.DeadLetters, d.Reason)
			}),
		list("Replays", "Id, Started at, By, State, Rules, Selection, Result, Reason",
			s.Replays, func(p replays.Replay) []string {
				return cells(p.ID, r.at(p.StartedAt), p.By, p.State, p.RulesVersion, replay.Flags(p.Selection),
					p.Changes.Sentence(), p.Reason)
			}),
		list("Rules", "Version, Applied at, By", s.RuleChanges, func(c books.RuleChange) []string {
			return cells(c.Version, r.at(c.AppliedAt), c.AppliedBy)
		}),
	}
}

func (r Report) acts(s *Stream) Section {
	return list("All acts in the period", "At, Kind, By, What, Reason", s.Acts, func(a acts.Act) []string {
		return cells(r.at(a.At), a.Kind, a.By, a.Detail, a.Reason)
	})
}
