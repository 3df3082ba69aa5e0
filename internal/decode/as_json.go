package decode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"reckon/internal/decode/payload"
	"reckon/internal/decode/sparkplug"
	"reckon/internal/decode/tape"
	"reckon/internal/model"
)

// AsJSON returns a payload as its route parses it, written as JSON, or nil if it does not parse. It is for people who
// cannot read the bytes. Where the route fails on them, it tries the formats that need no schema.
func (d *Decoder) AsJSON(m *model.Message) []byte {
	r := d.NewReader(nil)
	r.begin(m)
	rt := r.router.find()
	if rt != nil && rt.preset != nil && rt.preset.name == sparkplugB.name ||
		rt == nil && r.levels.Index(sparkplugB.marker) >= 0 {
		return sparkplugAsJSON(&r.payload)
	}
	if rt == nil || r.payload.Parse(rt.format) != nil {
		// This leaves the payload on the tape if it finds a format.
		if r.payload.BinaryFormat() == "" && r.payload.Parse(payload.Format{}) != nil {
			return nil
		}
	}
	if documents := slices.Collect(r.tape.Children(tape.Root)); len(documents) == 1 {
		return appendNode(nil, r.tape, documents[0])
	}
	return appendNode(nil, r.tape, tape.Root)
}

func appendNode(text []byte, t *tape.Tape, n tape.Node) []byte {
	kind := t.Kind(n)
	if !kind.Container() {
		return appendLeaf(text, kind, t.Text(n))
	}
	brackets := "[]"
	if kind == tape.Object {
		brackets = "{}"
	}
	text = append(text, brackets[0])
	for child := range t.Children(n) {
		if child != t.First(n) {
			text = append(text, ',')
		}
		if kind == tape.Object {
			text = append(appendLeaf(text, tape.String, t.Key(child)), ':')
		}
		text = appendNode(text, t, child)
	}
	return append(text, brackets[1])
}

// appendLeaf keeps a number's digits, and puts in quotes whatever JSON has no word for.
func appendLeaf(text []byte, kind tape.Kind, leaf []byte) []byte {
	switch {
	case kind == tape.Null:
		return append(text, "null"...)
	case kind == tape.True, kind == tape.False:
		return strconv.AppendBool(text, kind == tape.True)
	case kind == tape.Number && json.Valid(leaf):
		return append(text, leaf...)
	case kind.Faulty():
		leaf = fmt.Appendf(nil, "(not read: %s)", leaf)
	}
	return model.AppendQuoted(text, model.Escaped(string(leaf)))
}

// sparkplugAsJSON lists the metrics as they were sent. Names and types that only a birth gives are not filled in.
func sparkplugAsJSON(source *payload.Payload) []byte {
	p, problem := new(sparkplug.Parser).Parse(source)
	if problem != nil {
		return nil
	}
	var metrics [][]byte
	for _, m := range p.Metrics {
		var members jsonMembers
		members.add(len(m.Name) > 0, "name", appendLeaf(nil, tape.String, m.Name))
		members.addNumber(m.HasAlias, "alias", m.Alias)
		members.addNumber(m.HasTimestamp, "timestamp", m.Timestamp)
		members.addNumber(m.Type != sparkplug.Unknown, "datatype", uint64(m.Type))
		members.add(m.HasQuality, "quality", fmt.Append(nil, m.Quality))
		members.addNumber(m.Descendants > 0, "members_that_follow", uint64(m.Descendants))
		kind, value := m.Value.Append(nil, m.Type)
		members.add(m.Null, "value", []byte("null"))
		members.add(!m.Null && kind != tape.Absent, "value", appendLeaf(nil, kind, value))
		members.add(kind == tape.Absent && len(m.Value.Bytes) > 0, "bytes", fmt.Appendf(nil, `"%x"`, m.Value.Bytes))
		metrics = append(metrics, members.object())
	}
	var members jsonMembers
	members.addNumber(p.HasTimestamp, "timestamp", p.Timestamp)
	members.addNumber(p.HasSeq, "seq", p.Seq)
	members.add(true, "metrics", fmt.Appendf(nil, "[%s]", bytes.Join(metrics, []byte(","))))
	return members.object()
}

// jsonMembers gathers an object's members in order.
type jsonMembers [][]byte

func (m *jsonMembers) add(present bool, key string, value []byte) {
	if present {
		*m = append(*m, fmt.Appendf(nil, "%q:%s", key, value))
	}
}

func (m *jsonMembers) addNumber(present bool, key string, value uint64) {
	m.add(present, key, strconv.AppendUint(nil, value, 10))
}

func (m jsonMembers) object() []byte { return fmt.Appendf(nil, "{%s}", bytes.Join(m, []byte(","))) }
