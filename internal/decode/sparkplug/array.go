package sparkplug

import (
	"bytes"
	"encoding/binary"
	"iter"
)

// Element returns the type of an array's elements, or Unknown if d is no array.
func (d Datatype) Element() Datatype {
	if d < Int8Array || d > DateTimeArray {
		return Unknown
	}
	return d - Int8Array + Int8
}

// Elements yields an array's values with their indexes. If the bytes do not fit the type, ok is false.
func Elements(data []byte, element Datatype) (values iter.Seq2[int, Value], ok bool) {
	switch {
	case element == Boolean && len(data) > 0:
		return booleans(data)
	case element == String || len(data) == 0:
		return texts(data), len(data) == 0 || data[len(data)-1] == 0
	}
	var in Field
	switch element {
	case Float:
		in = InFloat
	case Double:
		in = InDouble
	default:
		in = InLong
	}
	width := element.width()
	return func(yield func(int, Value) bool) {
		for i := range len(data) / width {
			var littleEndian [8]byte
			copy(littleEndian[:], data[i*width:][:width])
			if !yield(i, Value{In: in, Bits: binary.LittleEndian.Uint64(littleEndian[:])}) {
				return
			}
		}
	}, len(data)%width == 0
}

// booleans reads a count and then bits, the highest of each byte first.
func booleans(data []byte) (iter.Seq2[int, Value], bool) {
	const countBytes = 4
	if len(data) < countBytes {
		return nil, false
	}
	count, bits := int64(binary.LittleEndian.Uint32(data)), data[countBytes:]
	return func(yield func(int, Value) bool) {
		for i := range int(count) {
			if !yield(i, Value{In: InBoolean, Bits: uint64(bits[i/8] >> (7 - i%8) & 1)}) {
				return
			}
		}
	}, int64(len(bits)) == (count+7)/8 || int64(len(bits)) == count/8+1 // Some encoders always round up.
}

func texts(data []byte) iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, rest := 0, data; len(rest) > 0; i++ {
			var text []byte
			text, rest, _ = bytes.Cut(rest, []byte{0})
			if !yield(i, Value{In: InString, Bytes: text}) {
				return
			}
		}
	}
}
