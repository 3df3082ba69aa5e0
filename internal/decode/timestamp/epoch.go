// Package timestamp reads the times that producers write: numbers since 1970, ISO 8601, and text in
// a strftime layout. Results are Unix microseconds, truncated, with no floating point on the way.
package timestamp

import (
	"slices"
)

// Unit is what a numeric time counts. The zero value means that its digits decide.
type Unit uint8

// The units, in the order of their names in ParseUnit.
const (
	ByDigits Unit = iota
	Seconds
	Milliseconds
	Microseconds
	Nanoseconds
	// FileTime counts 100 ns since 1601, as Windows and OPC UA do.
	FileTime
)

// Far is the largest result. It is later than any calendar date, yet adding it to itself does not overflow.
const Far = 1<<62 - 1

// ParseUnit reads s, ms, us, ns or filetime. The empty name is ByDigits.
func ParseUnit(name string) (Unit, bool) {
	i := slices.Index([]string{"", "s", "ms", "us", "ns", "filetime"}, name)
	return Unit(max(i, 0)), i >= 0
}

// Epoch reads a decimal number as a time since 1970.
func Epoch(text []byte, unit Unit) (micros int64, ok bool) {
	d, ok := parseDecimal(text)
	if !ok {
		return 0, false
	}
	if unit == FileTime {
		return d.shifted(-1) - fileTimeEpoch, true
	}
	if unit == ByDigits {
		switch digits := d.integerDigits(); {
		case digits <= 11:
			unit = Seconds
		case digits <= 14:
			unit = Milliseconds
		case digits <= 17:
			unit = Microseconds
		case digits <= 19:
			unit = Nanoseconds
		default:
			return 0, false
		}
	}
	return d.shifted(6 - 3*int(unit-Seconds)), true
}

// fileTimeEpoch is 1970 in microseconds since 1601.
const fileTimeEpoch = 11_644_473_600_000_000

// LooksLikeFileTime reports whether a number is a FileTime in this century. As nanoseconds it would be about 1974.
func LooksLikeFileTime(text []byte) bool {
	const year2000, year2100 = 946_684_800_000_000, 4_102_444_800_000_000
	micros, ok := Epoch(text, FileTime)
	return ok && micros >= year2000 && micros < year2100
}

// Nanos reads a decimal number of seconds as nanoseconds, for sums that are truncated afterwards.
func Nanos(seconds []byte) (nanos int64, ok bool) {
	d, ok := parseDecimal(seconds)
	return d.shifted(9), ok
}

// decimal is the number whole.fraction × 10^exponent.
type decimal struct {
	whole, fraction []byte
	exponent        int
	negative        bool
}

func parseDecimal(text []byte) (decimal, bool) {
	var d decimal
	s := scanner{text}
	d.negative = s.sign()
	d.whole = s.digits()
	if s.take('.') {
		d.fraction = s.digits()
	}
	if len(d.whole)+len(d.fraction) == 0 {
		return d, false
	}
	if s.take('e') || s.take('E') {
		negative, digits := s.sign(), s.digits()
		if len(digits) == 0 {
			return d, false
		}
		for _, c := range digits {
			d.exponent = min(d.exponent*10+int(c-'0'), 1000)
		}
		if negative {
			d.exponent = -d.exponent
		}
	}
	return d, s.done()
}

// digit returns digit i, counted from the left across the point, and 0 past the end.
func (d *decimal) digit(i int) int64 {
	if i < len(d.whole) {
		return int64(d.whole[i] - '0')
	}
	if i -= len(d.whole); i < len(d.fraction) {
		return int64(d.fraction[i] - '0')
	}
	return 0
}

func (d *decimal) integerDigits() int {
	for i := range len(d.whole) + len(d.fraction) {
		if d.digit(i) != 0 {
			return len(d.whole) + d.exponent - i
		}
	}
	return 0
}

// shifted returns the integer part of d × 10^places.
func (d *decimal) shifted(places int) int64 {
	var n int64
	for i := range len(d.whole) + d.exponent + places {
		if n >= Far/10 {
			n = Far
			break
		}
		n = n*10 + d.digit(i)
	}
	if d.negative {
		return -n
	}
	return n
}
