package api

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestBrokenSyntaxIsLocated(t *testing.T) {
	_, err := parseBody([]byte(`{"records":[{"topic":"a","payload":"1"},]}`))
	if err == nil || !strings.Contains(err.Error(), "at byte 41") {
		t.Errorf("got %v", err)
	}
}

func FuzzBody(f *testing.F) {
	f.Add(matching(3, timed(1, noTime)))
	f.Add(`{"records":null,"match_seq_num":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		body, err := parseBody([]byte(text))
		if err == nil && (len(body.records) == 0 || !json.Valid([]byte(strings.TrimPrefix(text, "\ufeff")))) {
			t.Fatalf("%q was accepted", text)
		}
	})
}

func BenchmarkParseBody(b *testing.B) {
	const record = `{"topic":"plant/oven/7","payload":"{\"temp\":181.5}","timestamp":1772445600000}`
	body := []byte(`{"records":[` + strings.Repeat(record+",", 999) + record + "]}")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parseBody(body); err != nil {
			b.Fatal(err)
		}
	}
}
