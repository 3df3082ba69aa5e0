package decode

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	sp "reckon/internal/decode/sparkplug"
	"reckon/internal/model"
)

func measure(b *testing.B, s *stream, want model.Outcome, payload string, topics ...string) {
	m := model.Message{Payload: []byte(payload), ArrivedAt: arrival}
	b.ReportAllocs()
	b.SetBytes(int64(len(payload)))
	for i := 0; b.Loop(); i++ {
		m.Topic = topics[i%len(topics)]
		if r, err := s.reader.Read(&m); err != nil || r.Outcome != want {
			b.Fatal(r.Outcome, err)
		}
	}
}

func BenchmarkFormat(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		c := samples[name]
		b.Run(name, func(b *testing.B) { measure(b, c.stream(b), model.Stored, c.payload, c.topic) })
	}
}

// BenchmarkRoutes reads one value from each of 100,000 topics, over 500 routes.
func BenchmarkRoutes(b *testing.B) {
	for name, start := range map[string]string{"literal-first": "mill", "wildcard-first": "{site...}"} {
		var routes, topics []string
		for i := range 500 {
			routes = append(routes, fmt.Sprintf(`{topic: "%s/line%d/{unit}/data", device: "line%[2]d/{unit}"}`, start, i))
		}
		for i := range 100_000 {
			topics = append(topics, fmt.Sprintf("mill/line%d/unit%d/data", i%500, i))
		}
		s := newStream(b, "routes: ["+strings.Join(routes, ",")+"]")
		b.Run(name, func(b *testing.B) { measure(b, s, model.Stored, oneValue, topics...) })
	}
}

// BenchmarkLimits reads payloads that are at a limit, or made to be slow.
func BenchmarkLimits(b *testing.B) {
	wide := strings.Repeat(`"k":0,`, 40_000)
	long := strings.Repeat("x", 500_000)
	for _, c := range []struct {
		name, settings, topic, payload string
		want                           model.Outcome
	}{
		{"values", "", "a", list("1.5", 100_000), model.Stored},
		{"dead-letters", "", "a", list("null", 100_000), model.Dead},
		{"wide-message", everything(`records: r, device: "{.d}", quality: q`), "a",
			`{` + wide + `"d":1,"r":` + list(`{"a":1}`, 50_000) + `}`, model.Stored},
		{"wide-message-missing", everything(`records: r, value: v`), "a", `{` + wide + `"r":` + list(`{}`, 50_000) + `}`,
			model.Dead},
		{"long-prefix", "", "a", `{"` + long + `":` + list("1", 90_000) + `}`, model.Dead},
		{"long-device", everything(`records: r, device: "{.d}"`), "a", `{"d":"` + long + `","r":` + list("{}", 90_000) + `}`,
			model.Dead},
		{"long-device-missing", everything(`records: r, device: "{.d}{.e}"`), "a",
			`{"d":"` + long + `","r":` + list("{}", 90_000) + `}`, model.Dead},
		{"long-base-name", everything("format: senml"), "a", `[{"bn":"` + long + `"},` + list(`{"v":1,"t":"x"}`, 30_000)[1:],
			model.Dead},
		{"long-time", everything("records: r"), "a", `{"ts":"` + long + `","r":` + list("1", 90_000) + `}`, model.Dead},
		{"gzip-bomb", "", "a", gzipped(strings.Repeat("0", 64<<20)), model.Dead},
		{"nesting", "", "a", strings.Repeat("[", 1<<20), model.Dead},
		{"lines", everything("format: influx"), "a", strings.Repeat("m x=1\n", 100_000), model.Stored},
		{"data-set", sparkplugRoute, nodeData, metric("a", sp.DataSetType,
			nested(17, strings.Repeat(nested(4, nested(1, varint(1, 1))), 100_000))), model.Stored},
	} {
		b.Run(c.name, func(b *testing.B) { measure(b, newStream(b, c.settings), c.want, c.payload, c.topic) })
	}
}
