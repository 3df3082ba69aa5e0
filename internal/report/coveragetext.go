package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"reckon/internal/report/chart"
	"reckon/internal/report/export"
	"reckon/internal/store/coverage"
)

// mostListed is how many holes, or excursions, of one signal a document lists. JSON has them all.
const mostListed = 50

// Figure is a signal's plot. Only HTML shows it.
type Figure struct {
	Caption string
	*chart.Plot
}

// Document lays the coverage out.
func (c Coverage) Document() Document {
	r := Report{zone: c.scope.Zone}
	d := Document{
		Title: titled("Reckon coverage", c.scope.Device), OnePage: c.scope.Device != "",
		Subtitle: fmt.Sprintf("Readings measured from %s up to %s (%s). Made at %s.",
			r.rangeEnd(c.From, "each signal's first"), r.rangeEnd(c.To, "now"), r.zone, r.at(c.MadeAt)),
	}
	for i, m := range c.streams {
		findings := m.findings()
		d.Chapters = append(d.Chapters, Chapter{
			Stream: c.scope.Streams[i], Summary: strings.Join(append(findings, m.checked()), " "),
			Clean: len(findings) == 0, Figures: m.plots, Sections: r.coverage(m),
		})
	}
	return d
}

func titled(title, device string) string {
	if device == "" {
		return title
	}
	return title + " of device " + device
}

// checked says what was checked and what was not, so that a clean result claims no more than it shows.
func (m measured) checked() string {
	var periods, whole, silenced, mute, bands, kept int
	for _, s := range m.signals {
		if s.Name == nil {
			mute++
		} else if s.Declared {
			periods++
			if len(s.Holes) == 0 {
				whole++
			} else if !s.Incomplete() {
				silenced++
			}
		}
		if s.Band != nil && s.Present > 0 {
			if bands++; len(s.Excursions) == 0 {
				kept++
			}
		}
	}
	text := "Holes were not checked, since no signal has `every` in this range."
	if periods > 0 {
		text = fmt.Sprintf("Signals with `every` that have no hole: %d of %d.", whole, periods)
	}
	if silenced > 0 {
		text += fmt.Sprintf(" With holes only under silences: %d.", silenced)
	}
	if unheard := fmt.Sprintf("Expected devices with no reading: %d.", mute); mute > 0 && periods > 0 {
		text += " " + unheard
	} else if mute > 0 {
		text = unheard
	}
	if bands == 0 {
		return text + " Values were not checked, since no signal with a `band` has readings."
	}
	return text + fmt.Sprintf(" Signals with a `band` that stayed in it: %d of %d.", kept, bands)
}

func (r Report) coverage(m measured) []Section {
	signals := list("Coverage, by the time of measurement",
		"Device, Signal, Every, Band, Expected, Present, Holes, Excursions", m.signals, func(s coverage.Signal) []string {
			expected, holes, excursions := "-", "-", "-"
			if s.Expected != nil {
				expected = fmt.Sprint(*s.Expected)
			}
			if s.Expected != nil || len(s.Holes) > 0 {
				holes = fmt.Sprint(len(s.Holes))
			}
			if s.Band != nil {
				excursions = fmt.Sprint(len(s.Excursions))
			}
			return cells(s.Device, signalName(s), inTurn(s, period), inTurn(s, band), expected, s.Present, holes, excursions)
		})
	if len(m.signals) == 0 {
		signals.Notes = []string{"Nothing was checked. Give a route `every`, or a signal a `band`. " +
			"The future is never judged."}
		return []Section{signals}
	}
	if slices.ContainsFunc(m.signals, func(s coverage.Signal) bool { return !s.Declared }) {
		signals.Notes = append(signals.Notes, "Where `every` is not set, the period is inferred, and holes fail nothing. "+
			"A signal with no steady period may report on change, and is not judged.")
	}
	if slices.ContainsFunc(m.signals, func(s coverage.Signal) bool { return s.ByHour }) {
		signals.Notes = append(signals.Notes, "Retention has dropped some of the facts. That time is judged by the hour, "+
			"from rollups.")
	}
	return []Section{signals, r.holes(m.signals), r.excursions(m.signals)}
}

func (r Report) holes(signals []coverage.Signal) Section {
	return bySignal("Holes", "From, To, Missing, Cause", signals,
		func(s coverage.Signal) []coverage.Hole { return s.Holes },
		func(s coverage.Signal, h coverage.Hole) []string {
			return cells(r.at(h.From), r.at(h.To), h.Missing,
				h.Cause+remark(h.ByHour, "within the hour")+remark(!s.Declared, "by the inferred period"))
		})
}

func (r Report) excursions(signals []coverage.Signal) Section {
	return bySignal("Excursions", "From, To, Peak", signals,
		func(s coverage.Signal) []coverage.Excursion { return s.Excursions },
		func(s coverage.Signal, e coverage.Excursion) []string {
			return cells(r.at(e.From), r.at(e.To)+remark(e.Open, "not over")+remark(e.ByHour, "by the hour"),
				strings.TrimSpace(export.Number(e.Peak)+" "+s.Unit))
		})
}

// bySignal lists the first items of each signal, and says how many it left out.
func bySignal[T any](title, headings string, signals []coverage.Signal, items func(coverage.Signal) []T,
	row func(coverage.Signal, T) []string,
) Section {
	var rows [][]string
	more := 0
	for _, s := range signals {
		all := items(s)
		more += max(len(all)-mostListed, 0)
		for _, item := range all[:min(len(all), mostListed)] {
			rows = append(rows, append(cells(s.Device, signalName(s)), row(s, item)...))
		}
	}
	section := list(title, "Device, Signal, "+headings, rows, slices.Clone)
	if more > 0 {
		section.Notes = []string{fmt.Sprintf("Each signal's first %d are listed. --json has the other %d too.",
			mostListed, more)}
	}
	return section
}

func (r Report) late(s *Stream) Section {
	section := list("Readings added more than a day after their time", "Added at, Device, Readings, First, Last",
		s.Late, func(l coverage.Late) []string {
			return cells(r.at(l.AddedAt), l.Device, l.Readings, r.at(l.First), r.at(l.Last))
		})
	if s.LateUnknownBefore != nil {
		section.Notes = append(section.Notes, "This leaves out the facts from before "+r.at(*s.LateUnknownBefore)+
			" that retention has dropped.")
	}
	return section
}

func caption(s coverage.Signal) string {
	text := signalName(s) + remark(s.Unit != "", s.Unit) + ": " + english.Plural(int(s.Present), "usable reading", "")
	if s.Expected != nil {
		text += fmt.Sprintf(" of %s expected, every %s", humanize.Comma(*s.Expected), inTurn(s, period))
	}
	if s.Band != nil {
		text += ". Band: " + inTurn(s, band)
	}
	return text + "."
}

func signalName(s coverage.Signal) string {
	if s.Name == nil {
		return "(expected, and has no reading)"
	}
	return *s.Name
}

// inTurn words each term of a signal, so that a changed period or band is not taken to have held all along.
func inTurn(s coverage.Signal, word func(coverage.Term) string) string {
	var words []string
	for _, term := range s.Terms {
		words = append(words, word(term))
	}
	return strings.Join(slices.Compact(words), ", then ")
}

func period(t coverage.Term) string {
	switch {
	case t.Every > 0:
		return t.Every.String() + remark(!t.Declared, "inferred")
	case t.Declared:
		return "-"
	}
	return "not judged"
}

func band(t coverage.Term) string {
	switch b := t.Band; {
	case b == nil:
		return "-"
	case b.Min == nil:
		return "up to " + export.Number(*b.Max)
	case b.Max == nil:
		return "from " + export.Number(*b.Min)
	}
	return export.Number(*t.Band.Min) + " to " + export.Number(*t.Band.Max)
}

func remark(applies bool, text string) string {
	if !applies {
		return ""
	}
	return " (" + text + ")"
}
