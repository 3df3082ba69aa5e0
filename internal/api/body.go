package api

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"reckon/internal/message"
)

const bodyShape = `send {"records":[{"topic":"plant/oven","payload":"21.5"}]}`

// appendBody is the body of an append.
type appendBody struct {
	records     []message.Message
	matchSeqNum *int64
}

func tooLarge() *refusal {
	return refuse(http.StatusRequestEntityTooLarge, "too_large",
		"an append holds at most %d records and %d MiB; split it, or use `reckon import`", maxRecords, maxBytes>>20)
}

// readBody stops reading as soon as the body passes a limit, packed or unpacked.
func readBody(w http.ResponseWriter, r *http.Request) (appendBody, error) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(transferTime))
	text := http.MaxBytesReader(w, r.Body, maxBytes)
	switch encoding := r.Header.Get("Content-Encoding"); encoding {
	case "", "identity":
	case "gzip":
		unpacked, err := gzip.NewReader(text)
		if err != nil {
			return appendBody{}, badRequest("the body is not gzip, as Content-Encoding says; pack it, or leave the header out")
		}
		text = http.MaxBytesReader(w, unpacked, maxBytes)
	default:
		return appendBody{}, refuse(http.StatusUnsupportedMediaType, "unsupported_encoding",
			"the Content-Encoding %.40q is not supported; use gzip, or none", encoding)
	}
	return parseBody(text)
}

func parseBody(text io.Reader) (appendBody, error) {
	buffered := bufio.NewReader(text)
	if start, _ := buffered.Peek(3); string(start) == "\ufeff" {
		_, _ = buffered.Discard(3)
	}
	p := bodyParser{json: json.NewDecoder(buffered)}
	if err := p.object(); err != nil {
		return appendBody{}, explainBody(err)
	}
	if len(p.records) == 0 {
		return appendBody{}, refuse(http.StatusUnprocessableEntity, "no_records", "there are no records; "+bodyShape)
	}
	return p.appendBody, nil
}

func explainBody(err error) *refusal {
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge()
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return badRequest("the body is not JSON (%v); "+bodyShape, syntax)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "timeout", "the body did not arrive within %v; send smaller appends", transferTime)
	}
	return badRequest("the body is empty, cut off or damaged; " + bodyShape)
}

// bodyParser takes one record at a time, so that a body costs no more memory than its messages.
type bodyParser struct {
	appendBody
	json *json.Decoder
}

func (p *bodyParser) object() error {
	if open, err := p.json.Token(); err != nil {
		return err
	} else if open != json.Delim('{') {
		return badRequest("the body is not a JSON object; " + bodyShape)
	}
	for seen := map[json.Token]bool{}; p.json.More(); {
		key, err := p.json.Token()
		if err != nil {
			return err
		}
		if seen[key] {
			return badRequest("the key %v comes twice; keep one", key)
		}
		seen[key] = true
		if err := p.value(key); err != nil {
			return err
		}
	}
	if _, err := p.json.Token(); err != nil {
		return err
	}
	switch _, err := p.json.Token(); {
	case err == nil:
		return badRequest("more follows the body's object; put all records in one, or use `reckon import` for message lines")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

func (p *bodyParser) value(key json.Token) error {
	switch key {
	case "records":
		return p.list()
	case "match_seq_num":
		err := p.json.Decode(&p.matchSeqNum)
		if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped || err == nil && p.matchSeqNum != nil && *p.matchSeqNum < 0 {
			return badRequest("match_seq_num must be a whole number from 0, without quotes")
		}
		return err
	}
	return badRequest("%.60q is not a key of an append, which has records and match_seq_num; "+bodyShape, key)
}

func (p *bodyParser) list() error {
	if open, err := p.json.Token(); err != nil || open == nil {
		return err
	} else if open != json.Delim('[') {
		return badRequest("records must be an array; " + bodyShape)
	}
	var line json.RawMessage
	for p.json.More() {
		if len(p.records) == maxRecords {
			return tooLarge()
		}
		if err := p.json.Decode(&line); err != nil {
			return err
		}
		m, err := message.Parse(line)
		if err != nil {
			return badRequest("records[%d]: %v", len(p.records), err)
		}
		m.ArrivedAt = time.Time{} // Only an import may say when a message arrived.
		p.records = append(p.records, m)
	}
	_, err := p.json.Token()
	return err
}
