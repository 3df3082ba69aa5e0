package trial

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"reckon/internal/model/rules"
	"reckon/internal/text/spelling"
)

// Difference is one way in which a result is not what an example expects.
type Difference struct {
	What     string `json:"what"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

const (
	none      = "none"
	maxListed = 8
)

type differences []Difference

func (d *differences) compare(what, expected, actual string) {
	if difference := (Difference{what, expected, actual}); expected != actual && !slices.Contains(*d, difference) {
		*d = append(*d, difference)
	}
}

func (d *differences) expect(want rules.Expect, got Result) {
	if want.Outcome != "" {
		d.compare("outcome", want.Outcome, string(got.Outcome))
	}
	if want.DeadLetters != nil || want.Outcome == "" {
		d.codes(want.DeadLetters, got.DeadLetters)
	}
	if want.Facts != nil && len(want.Facts) == 0 {
		d.compare("facts", none, signalsOf(got.Facts))
	}
	concerned := got.Facts
	if len(want.Facts) > 0 {
		concerned = d.values(want, got.Facts)
	} else if want.Device != "" {
		d.letterDevices(want.Device, got)
	}
	if !want.Time.IsZero() && len(got.Facts) == 0 {
		d.compare("time", utc(want.Time), none)
	}
	for _, fact := range concerned {
		if want.Device != "" {
			d.compare("device", want.Device, fact.Device)
		}
		if !want.Time.IsZero() {
			d.compare("time", utc(want.Time), utc(fact.Time))
		}
	}
}

func (d *differences) codes(want []string, letters []DeadLetter) {
	var got []string
	for _, letter := range letters {
		got = append(got, string(letter.Code))
	}
	want = slices.Sorted(slices.Values(want))
	if slices.Sort(got); !slices.Equal(want, got) {
		*d = append(*d, Difference{"dead letters", list(want), list(got)})
	}
}

func (d *differences) letterDevices(device string, got Result) {
	if len(got.Facts)+len(got.DeadLetters) == 0 {
		d.compare("device", device, none)
	}
	for _, letter := range got.DeadLetters {
		d.compare("device", device, letter.Device)
	}
}

// values returns, for each expected signal, the fact with its value that fits the rest best.
func (d *differences) values(want rules.Expect, facts []Fact) (matched []Fact) {
	for _, signal := range slices.Sorted(maps.Keys(want.Facts)) {
		reading := want.Facts[signal]
		var found []string
		var equal []Fact
		for _, fact := range facts {
			if fact.Signal == signal && fact.reads(reading) {
				equal = append(equal, fact)
			} else if fact.Signal == signal {
				found = append(found, fact.Shown())
			}
		}
		switch {
		case equal != nil:
			best := slices.IndexFunc(equal, func(f Fact) bool {
				return (want.Device == "" || f.Device == want.Device) && (want.Time.IsZero() || f.Time.Equal(want.Time))
			})
			matched = append(matched, equal[max(best, 0)])
		case found != nil:
			*d = append(*d, Difference{"fact " + signal, string(reading), list(found)})
		default:
			*d = append(*d, Difference{"fact " + signal, string(reading), "no such signal (found: " + signalsOf(facts) + ")"})
		}
	}
	return matched
}

func (f Fact) reads(want rules.Reading) bool {
	text := string(want)
	switch {
	case f.ValueText != nil && *f.ValueText == text:
		return true
	case f.Value == nil:
		return false
	case strings.EqualFold(text, "true"):
		return *f.Value == 1
	case strings.EqualFold(text, "false"):
		return *f.Value == 0
	}
	number, err := strconv.ParseFloat(text, 64)
	if f.ValueText != nil && math.Abs(number) >= 1<<53 {
		return false // A double cannot tell such integers apart, and their digits differ.
	}
	return err == nil && nearly(number, *f.Value)
}

// nearly reports whether two numbers differ by no more than the rounding of raw × scale + offset.
func nearly(want, got float64) bool {
	const tolerance = 1e-12
	switch {
	case got == math.Trunc(got):
		return want == got
	case want == 0:
		return math.Abs(got) <= tolerance
	}
	return math.Abs(want-got) <= tolerance*math.Abs(got)
}

func signalsOf(facts []Fact) string {
	var signals []string
	for _, fact := range facts {
		signals = append(signals, fact.Signal)
	}
	return list(signals)
}

func list(items []string) string { return cmp.Or(spelling.FirstFew(items, maxListed), none) }

func utc(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
