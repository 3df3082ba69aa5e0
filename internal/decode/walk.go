package decode

import (
	"strconv"

	"reckon/internal/decode/tape"
)

// loneValueKey reports whether `value` is the only key left of an object.
func (x *reading) loneValueKey(n tape.Node) bool {
	for child := range x.tape.Children(n) {
		if string(x.tape.Key(child)) != defaultSignal && x.tape.HasUnmarkedLeaf(child) {
			return false
		}
	}
	return true
}

// walk makes a fact or a dead letter of each leaf below n, which x.name names. With unnamed, n's
// own keys add nothing to that.
func (x *reading) walk(rec *record, n tape.Node, unnamed bool) {
	t := x.tape
	if !t.Kind(n).Container() {
		x.emit(rec, x.leafAt(n))
		return
	}
	parent, index := len(x.name), 0
	for child := range t.Children(n) {
		switch mark := t.Mark(child); {
		case x.out.overflow != nil:
			return
		case mark == tape.Skipped:
			x.out.setAside++
		case mark == tape.Unmarked:
			if t.Kind(n) == tape.Array {
				x.extendIndex(index)
			} else if !unnamed {
				x.extend(t.Key(child))
			}
			x.walk(rec, child, false)
			x.name = x.name[:parent]
		}
		index++
	}
}

// extend adds a part to the signal's name.
func (x *reading) extend(part []byte) {
	if len(x.name) > 0 {
		x.name = append(x.name, '.')
	}
	x.name = append(x.name, part...)
}

func (x *reading) extendIndex(index int) {
	x.extend(nil)
	x.name = strconv.AppendInt(x.name, int64(index), 10)
}
