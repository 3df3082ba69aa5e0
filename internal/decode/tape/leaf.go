package tape

import (
	"bytes"
	"strconv"
	"unicode/utf8"

	"reckon/internal/model"
)

// Leaf is one value as it was written. Binary formats spell their values as JSON would.
type Leaf struct {
	Kind Kind
	Text []byte
}

// Leaf returns n's kind and text.
func (t *Tape) Leaf(n Node) Leaf { return Leaf{t.Kind(n), t.Text(n)} }

// Name returns n's text for use in the name of a device or signal, or nothing if n is null or has no text.
func (t *Tape) Name(n Node) []byte {
	if t.Kind(n) == Null || t.Kind(n).Faulty() {
		return nil
	}
	return t.Text(n)
}

// IsName reports whether n can name a device or a signal.
func (t *Tape) IsName(n Node) bool { return len(t.Name(n)) > 0 }

// String describes the value, for the reason of a dead letter.
func (l Leaf) String() string {
	switch l.Kind {
	case Absent:
		return "no value"
	case Null:
		return "null"
	case Object:
		return "an object"
	case Array:
		return "an array"
	case String:
		return `"` + model.Excerpt(l.Text, 40) + `"`
	default:
		return model.Excerpt(l.Text, 40)
	}
}

// MaxFieldBytes bounds a time, quality or counter, because every record of a message may read the same one again.
const MaxFieldBytes = 128

// Trimmed returns a time, quality or counter without the white space around it, or nil if it is far too long.
func (l Leaf) Trimmed() []byte {
	if len(l.Text) > MaxFieldBytes {
		return nil
	}
	return bytes.TrimSpace(l.Text)
}

// Whole reads a code or a counter, quoted or not. It takes 7.0 for 7, because some encoders write that.
func (l Leaf) Whole() (uint64, bool) {
	text := l.Trimmed()
	switch Digits(text) {
	case 0:
		return 0, false
	case len(text):
		n, err := strconv.ParseUint(string(text), 10, 64)
		return n, err == nil
	}
	f, err := strconv.ParseFloat(string(text), 64)
	return uint64(f), err == nil && f < 1<<53 && f == float64(uint64(f))
}

// IsTextBytes is [model.IsText] without the copy that a conversion to a string would make.
func IsTextBytes(b []byte) bool { return utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 }
