// Package tape holds a parsed payload as a flat list of nodes, in memory that is reused from one
// message to the next. It keeps what a map would lose: order, repeated keys, numbers as written,
// and bytes that are not valid text.
package tape

import (
	"bytes"
	"errors"
	"iter"
	"slices"
)

// The limits on one payload.
const (
	MaxDepth  = 64
	MaxValues = 100_000
)

// The errors for a payload past a limit.
var (
	ErrTooDeep = errors.New("is nested more than 64 levels deep")
	ErrTooMany = errors.New("holds more than 100,000 values")
)

// Malformed says why a binary payload cannot be parsed, in words for a dead letter.
type Malformed string

func (m Malformed) Error() string { return string(m) }

// The faults that binary formats share.
const (
	ErrCutShort Malformed = "it ends too early"
	ErrLeftOver Malformed = "more bytes follow its value"
	ErrBadKey   Malformed = "a key in it is neither text nor a number"
)

// Kind is what a node is.
type Kind uint8

// The kinds.
const (
	Absent Kind = iota
	Null
	True
	False
	Number
	NotFinite // an unquoted nan or inf
	String
	Broken      // a line that could not be parsed, which is its key; its text says why
	Unsupported // a value that no fact can hold; its text says what it is
	Missing     // a field that the payload should have; its text says what came instead
	Unnamed     // a field that the schema lacks; its key is its number
	Object
	Array
)

// Container reports whether the kind has children.
func (k Kind) Container() bool { return k >= Object }

// Faulty reports whether the kind stands for something that is wrong, so that its text is not the sender's.
func (k Kind) Faulty() bool { return k >= Broken && k <= Unnamed }

// Node is a position on a tape.
type Node int32

// None is the node of whatever is absent. Every method takes it.
const None Node = 0

// Root is the array that holds a payload's documents.
const Root Node = 1

// Mark says why a node is not to be read as a value.
type Mark uint8

// The marks.
const (
	Unmarked Mark = iota
	Read          // has given its facts or dead letters
	Skipped
	Used
)

// Range is a range of a tape's text.
type Range struct{ from, to int }

type node struct {
	key, text Range
	// end is the node after this one's last descendant.
	end  Node
	kind Kind
	mark Mark
	// taken means that the node is, or was stored with, a record that has been read.
	taken bool
}

// Tape is one payload. The zero value is ready for Reset.
type Tape struct {
	// Exact is for JSON that is not a device's payload. Strings keep the NULs at their end, and objects and arrays
	// count towards MaxValues, since such a text can be far longer than a payload.
	Exact bool

	text   []byte
	nodes  []node
	values int
	// packed is the memory that Unpack copies from.
	packed []node
}

// Reset empties the tape.
func (t *Tape) Reset() {
	t.text, t.values = t.text[:0], 0
	t.nodes = append(t.nodes[:0], node{}, node{kind: Array, end: Root + 1})
}

// Store copies text onto the tape.
func (t *Tape) Store(text []byte) Range {
	t.text = append(t.text, text...)
	return Range{len(t.text) - len(text), len(t.text)}
}

// Add appends a node. The nodes that follow a container are inside it until it is closed.
func (t *Tape) Add(kind Kind, key, text Range) Node {
	n := Node(len(t.nodes))
	t.nodes = append(t.nodes, node{kind: kind, key: key, text: text, end: n + 1})
	return n
}

// Close ends a container.
func (t *Tape) Close(n Node) { t.nodes[n].end = Node(len(t.nodes)) }

// Drop takes n and all later nodes off the tape.
func (t *Tape) Drop(n Node) { t.nodes = t.nodes[:n] }

// Kind returns what n is.
func (t *Tape) Kind(n Node) Kind { return t.nodes[n].kind }

// Key returns n's key in its object.
func (t *Tape) Key(n Node) []byte { return t.text[t.nodes[n].key.from:t.nodes[n].key.to] }

// Text returns a string without its escapes and NUL padding, or another leaf as it was written.
func (t *Tape) Text(n Node) []byte { return t.text[t.nodes[n].text.from:t.nodes[n].text.to] }

// Is reports whether n is a leaf with this text.
func (t *Tape) Is(n Node, text string) bool { return string(t.Text(n)) == text }

// Mark returns n's mark.
func (t *Tape) Mark(n Node) Mark { return t.nodes[n].mark }

// SetMark marks n, unless it has a higher mark.
func (t *Tape) SetMark(n Node, mark Mark) { t.nodes[n].mark = max(t.nodes[n].mark, mark) }

// Take notes that a record has been read, and with it all that lies at or below a Read mark inside it.
func (t *Tape) Take(record Node) {
	readUntil := record + 1
	for at := record; at < t.nodes[record].end; at++ {
		if t.Mark(at) == Read {
			readUntil = max(readUntil, t.nodes[at].end)
		}
		if at < readUntil {
			t.nodes[at].taken = true
		}
	}
}

// Taken reports whether Take has covered n.
func (t *Tape) Taken(n Node) bool { return t.nodes[n].taken }

// HasUnmarkedLeaf reports whether n is or holds a leaf with no mark on the way to it.
func (t *Tape) HasUnmarkedLeaf(n Node) bool {
	for at := n; at < t.nodes[n].end; at++ {
		if t.Mark(at) != Unmarked {
			at = t.nodes[at].end - 1
		} else if !t.Kind(at).Container() {
			return true
		}
	}
	return false
}

// HasLeaf reports whether n is or holds a leaf.
func (t *Tape) HasLeaf(n Node) bool {
	return slices.ContainsFunc(t.nodes[n:t.nodes[n].end], func(inner node) bool { return !inner.kind.Container() })
}

// Within reports whether n is outer or inside it.
func (t *Tape) Within(n, outer Node) bool { return n >= outer && n < t.nodes[outer].end }

// Toward returns the child of outer that is n or holds it.
func (t *Tape) Toward(outer, n Node) Node {
	for child := range t.Children(outer) {
		if t.Within(n, child) {
			return child
		}
	}
	return None
}

// First returns n's first child.
func (t *Tape) First(n Node) Node {
	if n+1 >= t.nodes[n].end {
		return None
	}
	return n + 1
}

// Document returns the payload's first document.
func (t *Tape) Document() Node { return t.First(Root) }

// Children yields the members of an object or the elements of an array.
func (t *Tape) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n + 1; child < t.nodes[n].end; child = t.nodes[child].end {
			if !yield(child) {
				return
			}
		}
	}
}

// Member returns the first member of an object that has this key.
func (t *Tape) Member(n Node, key string) Node {
	if t.Kind(n) == Object {
		for child := range t.Children(n) {
			if string(t.Key(child)) == key {
				return child
			}
		}
	}
	return None
}

// AllObjects reports whether n is an array of one or more objects and nothing else.
func (t *Tape) AllObjects(n Node) bool {
	if t.Kind(n) != Array {
		return false
	}
	for child := range t.Children(n) {
		if t.Kind(child) != Object {
			return false
		}
	}
	return t.First(n) != None
}

// SetBare makes the tape one value that is not in JSON's quotes.
func (t *Tape) SetBare(text []byte) {
	t.Reset()
	t.Add(Bare(text).Kind, Range{}, t.Store(text))
	t.Close(Root)
}

// IsWord reports whether text is the ASCII word, in any letter case.
func IsWord(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

// IsNotFinite reports whether text is nan, inf or infinity in any letter case, signed or not.
func IsNotFinite(text []byte) bool {
	text = Unsigned(text)
	return IsWord(text, "nan") || IsWord(text, "inf") || IsWord(text, "infinity")
}

// Unsigned returns text without a leading + or -.
func Unsigned(text []byte) []byte {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// Single reports whether the payload is exactly one leaf.
func (t *Tape) Single() bool { return len(t.nodes) == int(Root)+2 && !t.Kind(Root+1).Container() }

// Size returns how many bytes of text the tape holds.
func (t *Tape) Size() int { return len(t.text) }
