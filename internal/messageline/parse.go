package messageline

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"reckon/internal/decode/tape"
	"reckon/internal/model"
	"reckon/internal/text/spelling"
)

// keys are those of a message line. An error suggests only the first seven, since people seldom write the others.
var keys = [...]string{
	"topic", "payload", "payload_base64", "timestamp", "arrived_at", "retain", "properties", "qos",
	"topic_base64", "seq", "stream_ts", "cut_from", "cut_sha256", "source_text",
}

// fields is a parsed line. It is on a tape because encoding/json would hide a repeated key, and would change
// a payload by turning half a surrogate pair into U+FFFD.
type fields struct {
	tape.Tape
	// members holds the node of each of the keys, or tape.None.
	members [len(keys)]tape.Node
}

// spareFields saves allocating a tape for each line.
var spareFields = sync.Pool{New: func() any { return &fields{Tape: tape.Tape{Exact: true}} }}

// Parse reads one message line, and keeps no reference to it. ArrivedAt is zero if the line has none.
// The seq and stream_ts that AppendLine writes are accepted and dropped: only the sequencer sets them.
// So are cut_from and cut_sha256, which the payload itself repeats. An error gives the cause and the fix.
func Parse(line []byte) (model.Message, error) {
	value, ok := CheckJSON(line)
	if !ok {
		return model.Message{}, syntaxError(bytes.TrimSpace(line))
	}
	return value.Message()
}

// Message is Parse for a line that is part of a larger value.
func (j JSON) Message() (m model.Message, err error) {
	if j.text[0] != '{' || !utf8.Valid(j.text) {
		return m, syntaxError(j.text)
	}
	f := spareFields.Get().(*fields)
	defer spareFields.Put(f)
	// The syntax is sound, so only a limit can stop the tape, and by then it holds a member that is refused.
	_ = f.ParseJSON(j.text)
	f.Close(object)
	if err := f.findMembers(); err != nil {
		return m, err
	}
	err = cmp.Or(f.properties(j, &m), f.topic(&m), f.payload(&m), f.times(&m), f.flags(&m), f.sourceText(&m))
	return m, err
}

// object is the node of the line's object, which is the first on the tape.
const object = tape.Root + 1

func (f *fields) findMembers() error {
	clear(f.members[:])
	for member := range f.Children(object) {
		index := slices.Index(keys[:], string(f.Key(member)))
		switch {
		case index < 0:
			key := string(f.Key(member))
			return fmt.Errorf("%.60q is not a key of a message line; %s", key, spelling.Advice(key, keys[:7]))
		case f.members[index] != tape.None:
			return fmt.Errorf("the key %s comes twice; keep one", keys[index])
		case f.Kind(member).Container() && keys[index] != "properties":
			return wrongType(keys[index])
		}
		f.members[index] = member
	}
	return nil
}

// value returns a key's kind and text. The text is only valid until the tape is used again.
func (f *fields) value(key string) (tape.Kind, []byte) {
	member := f.members[slices.Index(keys[:], key)]
	return f.Kind(member), f.Text(member)
}

// has reports whether the key is there and is not null.
func (f *fields) has(key string) bool {
	kind, _ := f.value(key)
	return kind != tape.Absent && kind != tape.Null
}

func (f *fields) text(key string) ([]byte, error) {
	kind, text := f.value(key)
	if kind != tape.String {
		return nil, wrongType(key)
	}
	if bytes.IndexByte(text, tape.NotText) >= 0 {
		return nil, fmt.Errorf(`%s has half a surrogate pair (\ud800 to \udfff), which is no character; `+
			"put bytes that are not text in payload_base64", key)
	}
	return bytes.Clone(text), nil
}

func (f *fields) base64(key string) ([]byte, error) {
	text, err := f.text(key)
	if err != nil {
		return nil, err
	}
	decoded, err := DecodeBase64(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", key, err)
	}
	return decoded, nil
}

// DecodeBase64 reads either alphabet, padded or not. The error continues a sentence that starts with the key.
func DecodeBase64(text []byte) ([]byte, error) {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.RawURLEncoding
	}
	decoded, err := encoding.AppendDecode([]byte{}, bytes.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, errors.New("is not base64; encode the bytes again, or put text in payload")
	}
	return decoded, nil
}

func (f *fields) topic(m *model.Message) error {
	if !f.has("topic") {
		return errors.New(`topic is missing; add one, as in "topic":"plant/oven"`)
	}
	topic, err := f.text("topic")
	if err != nil {
		return err
	}
	m.Topic = string(topic)
	// Any writer can land an empty topic, and what `read` prints must import again.
	if err := CheckTopic(m.Topic); err != nil && (m.Topic != "" || !f.has("seq")) {
		return fmt.Errorf("topic %w", err)
	}
	if f.has("topic_base64") {
		m.RawTopic, err = f.base64("topic_base64")
	}
	return err
}

// CheckTopic says why text cannot be a message's topic, continuing a sentence that starts with the key.
func CheckTopic(topic string) error {
	switch {
	case topic == "":
		return errors.New("is empty; give one, such as plant/oven")
	case !model.IsText(topic):
		return errors.New("holds a NUL or invalid UTF-8, which neither MQTT nor PostgreSQL allows; remove it")
	}
	return nil
}

func (f *fields) payload(m *model.Message) (err error) {
	switch text, encoded := f.has("payload"), f.has("payload_base64"); {
	case text && encoded:
		return errors.New("there is both a payload and a payload_base64; keep one")
	case text:
		m.Payload, err = f.text("payload")
	case encoded:
		m.Payload, err = f.base64("payload_base64")
	default:
		return errors.New(`payload is missing or null; add it or payload_base64, with "" for an empty message`)
	}
	return err
}

func (f *fields) times(m *model.Message) error {
	for _, key := range [...]string{"timestamp", "seq", "stream_ts"} {
		if !f.has(key) {
			continue
		}
		kind, text := f.value(key)
		number, ok := wholeNumber(text)
		if !ok || kind != tape.Number {
			return wrongType(key)
		}
		if key == "timestamp" {
			m.ClientTS, m.HasClientTS = number, true
		}
	}
	if !f.has("arrived_at") {
		return nil
	}
	text, err := f.text("arrived_at")
	if err != nil {
		return err
	}
	spelt := strings.Replace(strings.ToUpper(string(text)), " ", "T", 1)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07"} {
		if t, err := time.Parse(layout, spelt); err == nil && t.Unix() >= 0 && t.UTC().Year() <= 9999 {
			m.ArrivedAt = t.UTC().Truncate(time.Microsecond)
			return nil
		}
	}
	return wrongType("arrived_at")
}

var shortDecimal = regexp.MustCompile(`^[\d.]{1,40}([eE][+-]?\d\d?)?$`)

// wholeNumber is exact. It takes 1772445600000.0, which is how a data frame writes a column with gaps.
func wholeNumber(text []byte) (int64, bool) {
	if number, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return number, number >= 0
	}
	if !shortDecimal.Match(text) {
		return 0, false
	}
	exact, ok := new(big.Rat).SetString(string(text))
	if !ok || !exact.IsInt() || !exact.Num().IsInt64() {
		return 0, false
	}
	return exact.Num().Int64(), true
}

func (f *fields) flags(m *model.Message) error {
	retain, _ := f.value("retain")
	if m.Retain = retain == tape.True; f.has("retain") && !m.Retain && retain != tape.False {
		return wrongType("retain")
	}
	if m.HasQoS = f.has("qos"); m.HasQoS {
		kind, digits := f.value("qos")
		if kind != tape.Number || len(digits) > 1 || digits[0] > '2' {
			return wrongType("qos")
		}
		m.QoS = digits[0] - '0'
	}
	return nil
}

func (f *fields) properties(line JSON, m *model.Message) (err error) {
	if !f.has("properties") {
		return nil
	}
	for key, value := range line.Members() {
		if key == "properties" {
			if m.Properties, err = model.ParseProperties(string(value.text)); err != nil {
				return fmt.Errorf("properties %w", err)
			}
		}
	}
	return nil
}

func (f *fields) sourceText(m *model.Message) error {
	if !f.has("source_text") {
		return nil
	}
	text, err := f.text("source_text")
	m.SourceText = string(text)
	return err
}
