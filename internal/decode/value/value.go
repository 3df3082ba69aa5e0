// Package value decides what one value of a payload means: a number, a boolean, text, a quality, or no reading.
package value

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// Rules is what one route says about values. It is immutable.
type Rules struct {
	nullValues []string
	signals    map[string]*declaration
	// patterns are the keys of signals that hold a *, in order.
	patterns []string

	decimalComma, flagFailures bool
}

// Compile checks a route's signals.
func Compile(route rules.Route) (*Rules, *rules.Error) {
	r := &Rules{
		route.NullValues, map[string]*declaration{}, route.SignalPatterns(), route.Decimal == ",", route.OnFail == "flag",
	}
	for _, name := range slices.Sorted(maps.Keys(route.Signals)) {
		var err *rules.Error
		if r.signals[name], err = declare(route.Signals[name]); err != nil {
			return nil, fault.Setting(err.Problem, "signals", name, err.Path[0])
		}
	}
	return r, nil
}

// Read gives a fact its value, as the declaration of its signal asks, or returns why it can have none.
func (r *Rules) Read(l tape.Leaf, f *model.Fact) *fault.Fault {
	declared := r.declarationOf(f.Signal)
	if declared != nil && declared.numbers != nil && !r.MeansNull(l) && declared.translate(l, f) {
		return declared.apply(f, l, r.flagFailures)
	}
	asText := declared != nil && declared.kind == model.Text
	if code := r.interpret(l, asText, f); code != "" {
		return badValue(code, l, f.Signal, asText)
	}
	switch {
	case declared == nil:
		return nil
	case declared.numbers != nil && l.Kind == tape.String:
		return fault.New(model.TypeMismatch, "sent %s for %s, which its map does not have. Add that text to the map "+
			"under the route's signals, or to null_values if it means no reading.", l, fault.Quote(f.Signal))
	case !f.HasValue && !asText && declared.unit != "" && declared.scaling == nil:
		// A number may be followed by its declared unit. With a scale, that unit is not the raw value's.
		if number, ok := bytes.CutSuffix(bytes.TrimSpace(l.Text), []byte(declared.unit)); ok {
			r.interpretString(number, f)
			f.Text = string(l.Text)
		}
	}
	return declared.apply(f, l, r.flagFailures)
}

func (r *Rules) declarationOf(signal string) *declaration {
	if declared := r.signals[signal]; declared != nil {
		return declared
	}
	for _, pattern := range r.patterns {
		if rules.MatchesPattern(pattern, signal) {
			return r.signals[pattern]
		}
	}
	return nil
}

// MeansNull reports whether a value is absent, null, empty or one of the route's null_values.
func (r *Rules) MeansNull(l tape.Leaf) bool {
	if l.Kind <= tape.Null || l.Kind == tape.String && len(l.Text) == 0 {
		return true
	}
	for _, null := range r.nullValues {
		if !l.Kind.Container() && (string(l.Text) == null || string(l.Trimmed()) == null && null != "") {
			return true
		}
	}
	return false
}

// interpret sets a fact's value, text and guessed type, or returns why the leaf has none.
func (r *Rules) interpret(l tape.Leaf, asText bool, f *model.Fact) model.Code {
	switch {
	case r.MeansNull(l):
		return model.EmptyValue
	case l.Kind == tape.Unsupported:
		return model.UnsupportedType
	case l.Kind == tape.Missing:
		return model.MissingField
	case l.Kind == tape.Unnamed:
		return model.UnknownAlias
	case l.Kind == tape.NotFinite, l.Kind == tape.String && tape.IsNotFinite(bytes.TrimSpace(l.Text)):
		return model.NotANumber
	case l.Kind == tape.String && !tape.IsTextBytes(l.Text):
		return model.BadText
	case asText:
		f.Type, f.Text = model.Text, string(l.Text)
	case l.Kind == tape.True:
		f.Type, f.HasValue, f.Value = model.Boolean, true, 1
	case l.Kind == tape.False:
		f.Type, f.HasValue = model.Boolean, true
	case l.Kind == tape.Number:
		if !setNumber(f, l.Text) {
			return model.NotANumber
		}
		if f.Type == model.Integer && !holdsExactly(f.Value, l.Text) {
			f.Text = string(l.Text)
		}
	default:
		r.interpretString(l.Text, f)
	}
	return ""
}

func (r *Rules) interpretString(text []byte, f *model.Fact) {
	trimmed := bytes.TrimSpace(text)
	if r.decimalComma && bytes.IndexByte(trimmed, ',') >= 0 {
		trimmed = bytes.Replace(trimmed, []byte(","), []byte("."), 1)
	}
	if f.Text = string(text); !looksDecimal(trimmed) || !setNumber(f, trimmed) {
		f.Type = model.Text
	}
}

// setNumber reads a decimal number, unless it is beyond a double.
func setNumber(f *model.Fact, text []byte) bool {
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return false
	}
	if value != 0 { // This stores -0 as 0.
		f.Value = value
	}
	f.HasValue, f.Type = true, model.Float
	if digits := tape.Unsigned(text); tape.Digits(digits) == len(digits) {
		f.Type = model.Integer
	}
	return true
}

// holdsExactly reports whether a double has kept every digit of the integer that it was read from.
func holdsExactly(value float64, integer []byte) bool {
	const alwaysExact = 15
	var digits [32]byte
	return len(integer) <= alwaysExact || bytes.Equal(strconv.AppendFloat(digits[:0], value, 'f', 0, 64), integer)
}

// looksDecimal reports whether a string may be a decimal number, and leaves the rest of the syntax to setNumber.
// An exponent counts only after a point or with a sign, because serial numbers look like 120455E3.
func looksDecimal(text []byte) bool {
	text = tape.Unsigned(text)
	rest := text[tape.Digits(text):]
	if len(rest) == 0 {
		return len(text) > 0
	}
	return (rest[0] == '.' || rest[0]|0x20 == 'e' && bytes.ContainsAny(rest, "+-")) && !bytes.ContainsAny(rest[1:], "._")
}

func badValue(code model.Code, l tape.Leaf, signal string, asText bool) *fault.Fault {
	format := "sent %s for %s, which is not valid UTF-8 or holds a NUL. " +
		"If it uses another character set, set the route's encoding, such as windows-1252; " +
		"if the payload is binary, set its format, such as bytes."
	switch {
	case code == model.EmptyValue:
		format = "sent %s for %s, so there is no reading to store. " +
			"If that is normal for it, set nulls: skip on its route, or list the path under skip."
	case code == model.UnsupportedType:
		return Unsupported(l.String(), signal)
	case code == model.MissingField:
		format = "sent %s for %s. Mend the sender, or the route's layout, columns or schema. " +
			"If the field is often left off, list it under skip."
	case code == model.UnknownAlias:
		return fault.New(code, "sent the field %s, which the route's .proto file does not have. "+
			"Use the sender's present file, or list that number under the route's skip.", fault.Quote(signal))
	case code == model.NotANumber && asText:
		format = "sent %s for %s. The words nan, inf and infinity mean a failed reading even in a signal declared text. " +
			"Have it send another word, or list this one under the route's null_values and set nulls: skip."
	case code == model.NotANumber:
		format = "sent %s for %s, where a finite number was expected. Its sensor may have failed; " +
			"if that is normal for it, list the word under the route's null_values and set nulls: skip."
	}
	return fault.New(code, format, l, fault.Quote(signal))
}

// Unsupported returns the fault for a value of a type that no fact can hold.
func Unsupported(what, signal string) *fault.Fault {
	return fault.New(model.UnsupportedType, "sent %s for %s, which cannot be stored as a reading. "+
		"To leave it out on purpose, list its name under the route's skip.", what, fault.Quote(signal))
}
