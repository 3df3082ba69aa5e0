package value

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"reckon/internal/decode/fault"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// declaration is what a route says about one signal.
type declaration struct {
	kind     model.Type
	unit     string
	scaling  *scaling
	min, max float64
	// numbers is the signal's map, or nil.
	numbers map[string]float64
}

func declare(s rules.Signal) (*declaration, *rules.Error) {
	if err := fault.OneOf(s.Type, []string{"boolean", "integer", "unsigned", "float", "text"}, "type"); err != nil {
		return nil, err
	}
	d := &declaration{kind: model.Type(s.Type), unit: s.Unit, min: math.Inf(-1), max: math.Inf(1)}
	if len(s.Map) > 0 {
		d.numbers = s.Map
	}
	for text, number := range s.Map {
		if d.kind == model.Text || !model.IsText(text) || !d.conform(&model.Fact{HasValue: true, Value: number}) {
			return nil, fault.Setting("must lead from UTF-8 text to numbers that fit the signal's type; "+
				"change the map or the type", "map")
		}
	}
	scale, offset := 1.0, 0.0
	for _, number := range []struct {
		key      string
		from, to *float64
	}{{"scale", s.Scale, &scale}, {"offset", s.Offset, &offset}, {"min", s.Min, &d.min}, {"max", s.Max, &d.max}} {
		switch {
		case number.from == nil:
		case !IsFinite(*number.from):
			return nil, fault.Setting("must be a finite number; leave the key out to have none", number.key)
		case d.kind == model.Text:
			return nil, fault.Setting("a text signal has no number; remove this key or change the type", number.key)
		default:
			*number.to = *number.from
		}
	}
	switch {
	case d.min > d.max:
		return nil, fault.Setting(fmt.Sprintf("min (%v) is above max (%v), so no value could pass; swap them", d.min, d.max),
			"min")
	case scale == 0:
		return nil, fault.Setting("a scale of 0 would erase every reading; leave the key out for a scale of 1", "scale")
	case !model.IsText(d.unit):
		return nil, fault.Setting("a unit must be UTF-8 text without NUL; retype it", "unit")
	case scale != 1 || offset != 0:
		d.scaling = newScaling(scale, offset)
	}
	return d, nil
}

// IsFinite reports whether v is neither NaN nor infinite.
func IsFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// translate gives a fact the number that the map has for its text, and reports whether there is one.
func (d *declaration) translate(l tape.Leaf, f *model.Fact) bool {
	number, ok := d.numbers[string(l.Text)]
	if !ok || l.Kind.Faulty() {
		return false
	}
	f.Text, f.HasValue, f.Value, f.Type = string(l.Text), true, number+0, model.Float // Adding 0 turns -0 into 0.
	if number == math.Trunc(number) {
		f.Type = model.Integer
	}
	return true
}

// apply checks the raw value's type, scales it, and checks the result's range.
func (d *declaration) apply(f *model.Fact, l tape.Leaf, flagFailure bool) *fault.Fault {
	if !d.conform(f) {
		return fault.New(model.TypeMismatch, "sent %s for %s, which is declared %s. "+
			"Mend the sender, change the type under the route's signals, "+
			"or list a word that means no reading under null_values.", l, fault.Quote(f.Signal), d.kind)
	}
	f.Unit = cmp.Or(d.unit, f.Unit)
	if d.scaling != nil && f.HasValue {
		if f.Value, f.Type = d.scaling.of(f.Value), model.Float; !IsFinite(f.Value) {
			return fault.New(model.NotANumber,
				"sent %s for %s, which its scale takes beyond the largest number. Check the scale under the route's signals.",
				l, fault.Quote(f.Signal))
		}
		if l.Kind == tape.Number {
			f.Text = "" // It may hold the digits of a long integer, which differ from the scaled value.
		}
	}
	if d.kind != "" {
		f.Type, f.Declared = d.kind, true
	}
	if !f.HasValue || f.Value >= d.min && f.Value <= d.max {
		return nil
	}
	if flagFailure {
		f.Quality = model.Bad
		return nil
	}
	return d.outOfRange(f, l)
}

// conform reports whether a fact fits the declared type, and reads the words of a boolean.
func (d *declaration) conform(f *model.Fact) bool {
	number := f.HasValue && f.Type != model.Boolean
	switch d.kind {
	case model.Float:
		return number
	case model.Integer:
		return number && f.Value == math.Trunc(f.Value)
	case model.Unsigned:
		return number && f.Value == math.Trunc(f.Value) && f.Value >= 0
	case model.Boolean:
		var word []byte
		if !f.HasValue {
			word = bytes.TrimSpace([]byte(f.Text))
		}
		if tape.IsWord(word, "on") || tape.IsWord(word, "true") {
			f.HasValue, f.Value = true, 1
		} else if tape.IsWord(word, "off") || tape.IsWord(word, "false") {
			f.HasValue = true
		}
		return f.HasValue && (f.Value == 0 || f.Value == 1)
	default:
		return true
	}
}

func (d *declaration) outOfRange(f *model.Fact, l tape.Leaf) *fault.Fault {
	bound := "above its max of " + fault.Number(d.max)
	if f.Value < d.min {
		bound = "below its min of " + fault.Number(d.min)
	}
	if d.scaling != nil {
		bound = fault.Number(f.Value) + " once scaled, and so " + bound
	}
	return fault.New(model.OutOfRange, "sent %s for %s, which is %s. "+
		"Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.",
		l, fault.Quote(f.Signal), bound)
}

// scaling is (raw × scale + offset) / divisor. The divisor is the power of ten that makes the other
// two whole, so that 3 × 0.1 is 0.3 and a value on a limit is not rounded past it.
type scaling struct{ scale, offset, divisor float64 }

func newScaling(scale, offset float64) *scaling {
	for divisor := 1.0; divisor <= 1e9; divisor *= 10 {
		s := scaling{math.Round(scale * divisor), math.Round(offset * divisor), divisor}
		if s.scale/divisor == scale && s.offset/divisor == offset {
			return &s
		}
	}
	return &scaling{scale, offset, 1}
}

// of scales a raw value. The conversions to float64 keep the compiler from fusing the multiplication and the
// addition, which would round differently on different machines.
func (s *scaling) of(raw float64) float64 {
	if v := (float64(raw*s.scale) + s.offset) / s.divisor; IsFinite(v) {
		return v
	}
	return float64(raw*(s.scale/s.divisor)) + s.offset/s.divisor
}
