package decode

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/encoding/protowire"

	"reckon/internal/decode/sink"
	"reckon/internal/decode/value"
	"reckon/internal/model"
	"reckon/internal/model/rules"
)

// arrival is 1750000000 in Unix seconds.
var arrival = time.Date(2025, 6, 15, 15, 6, 40, 0, time.UTC)

// rulesOf reads the inside of a YAML mapping as a stream's rules.
func rulesOf(t testing.TB, settings string) rules.Rules {
	t.Helper()
	var tree map[string]any
	require.NoError(t, yaml.Unmarshal([]byte("{"+settings+"}"), &tree))
	stored, err := json.Marshal(tree)
	require.NoError(t, err)
	r, err := rules.Unmarshal(stored)
	require.NoError(t, err)
	return r
}

// everything returns the settings of one route that takes every topic.
func everything(keys string) string { return `routes: [{topic: "#", ` + keys + `}]` }

// stream is a reader with its history.
type stream struct {
	t       testing.TB
	decoder *Decoder
	reader  *Reader
	history MemoryHistory
}

func newStream(t testing.TB, settings string) *stream {
	t.Helper()
	d, err := Compile(rulesOf(t, settings))
	require.NoError(t, err)
	s := &stream{t: t, decoder: d}
	s.reader = d.NewReader(&s.history)
	return s
}

func (s *stream) send(topic, payload string) *model.Result {
	s.t.Helper()
	return s.read(model.Message{Topic: topic, Payload: []byte(payload)})
}

// read also checks what holds of every result, and that a reader which has just started agrees.
func (s *stream) read(m model.Message) *model.Result {
	s.t.Helper()
	m.ArrivedAt = cmp.Or(m.ArrivedAt, arrival)
	before := string(m.Payload)
	r, err := s.reader.Read(&m)
	require.NoError(s.t, err)
	fresh, err := s.decoder.NewReader(&s.history).Read(&m)
	require.NoError(s.t, err)
	if len(r.Facts)+len(r.DeadLetters) < 1000 {
		require.Equal(s.t, fmt.Sprint(*fresh), fmt.Sprint(*r))
	}
	require.True(s.t, before == string(m.Payload), "the payload was changed")
	requireStorable(s.t, r)
	s.history.Add(&m)
	return r
}

func requireStorable(t testing.TB, r *model.Result) {
	t.Helper()
	for _, f := range r.Facts {
		if !sink.IsStorable(f.Device) || !sink.IsStorable(f.Signal) || !model.IsText(f.Text+f.Unit) ||
			!value.IsFinite(f.Value) ||
			!f.HasValue && f.Text == "" || f.Time.Year() < 1 || f.Time.Year() > 9999 || f.Type == "" {
			t.Fatalf("this fact cannot be stored: %+v", f)
		}
	}
	for _, l := range r.DeadLetters {
		if !sink.IsStorable(l.Device) || !model.IsText(l.Reason) || utf8.RuneCountInString(l.Reason) >= 500 ||
			l.Code == model.InternalError {
			t.Fatalf("bad dead letter: %+v", l)
		}
	}
}

// summary writes a result on one line: [device|]signal=[value]['text'][@seconds after arrival][~source][/quality]
// for a fact, and !code for a dead letter. The device is left out where it is the topic.
func summary(r *model.Result, topic string) string {
	var items []string
	for _, f := range r.Facts {
		item := strings.TrimPrefix(f.Device+"|", topic+"|") + f.Signal + "="
		if f.HasValue {
			item += fmt.Sprint(f.Value)
		}
		if f.Text != "" {
			item += "'" + f.Text + "'"
		}
		if f.TimeSource == model.FromClient || !f.Time.Equal(arrival) {
			item += fmt.Sprint("@", f.Time.Sub(arrival).Seconds())
		}
		if f.TimeSource > model.FromArrival {
			item += "~" + f.TimeSource.String()
		}
		items = append(items, strings.TrimSuffix(item+"/"+string(f.Quality), "/"))
	}
	for _, l := range r.DeadLetters {
		items = append(items, "!"+string(l.Code))
	}
	return cmp.Or(strings.Join(items, " "), string(r.Outcome))
}

func (s *stream) expect(topic, payload, want string) *model.Result {
	s.t.Helper()
	r := s.send(topic, payload)
	assert.Equal(s.t, want, summary(r, topic), "%s %.200q", topic, payload)
	return r
}

// expectEach sends payloads, each followed by the summary that it must give.
func expectEach(t *testing.T, settings string, pairs ...string) {
	t.Helper()
	s := newStream(t, settings)
	for i := 0; i < len(pairs); i += 2 {
		s.expect("mill/saw", pairs[i], pairs[i+1])
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func list(item string, count int) string { return "[" + strings.Repeat(item+",", count-1) + item + "]" }

// varint and nested each write one field of protobuf.
func varint(number protowire.Number, v uint64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), v))
}

func nested(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}
