package decode

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
)

func TestGuessedTime(t *testing.T) {
	expectEach(t, "",
		`{"time":1749999990,"TS":"1749999998500"}`, "time=1.74999999e+09@-1.5",
		`{"ts":"","Timestamp":"2025-06-15T17:06:39+02:00","n":1}`, "n=1@-1",
		`{"ts":null}`, "!no_values", `{"ts":[1],"n":1}`, "!bad_timestamp", `{"ts":nan,"n":1}`, "!bad_timestamp",
		`{"ts":"2025-06-15 15:06:30","n":1}`, "n=1@-10~assumed_utc",
		`{"ts":1750000300,"n":1}`, "n=1@300", `{"ts":1750000301}`, "ts=1.750000301e+09~adjusted",
		`{"a":{"ts":1749999990}}`, "a.ts=1.74999999e+09")
	expectEach(t, "fact_time: {unreadable: arrival}", `{"time":"night","n":1}`, "time='night'~adjusted n=1~adjusted")
	expectEach(t, "timestamping: {mode: arrival}", `{"time":"night","ts":null}`, "time='night'")
	expectEach(t, everything("value: time"), `{"time":4}`, "value=4")
}

func TestDeclaredTime(t *testing.T) {
	expectEach(t, everything("records: r, time: h.at, time_unit: ms"),
		`{"h":{"at":1749999999000},"r":[{"n":1},{"n":2,"h":{"at":1749999998000}},{"n":3,"h":{"at":5}}]}`,
		"n=1@-1 n=2@-2 n=3~adjusted",
		`{"r":[{"ts":1749999999}]}`, "ts=1.749999999e+09")
	expectEach(t, everything(`time: t, time_layout: "%Y%m%d%H%M%S", timezone: Asia/Tokyo`),
		`{"t":20250616000639,"n":1}`, "n=1@-1", `{"t":"2025-06-16T00:06:39","n":1}`, "!bad_timestamp")
	expectEach(t, "fact_time: {implausible: reject}", `{"ts":1e10,"n":1}`, "!implausible_timestamp",
		`{"ts":946684799,"n":1}`, "!implausible_timestamp")
}

func TestEnvelopeTime(t *testing.T) {
	s := newStream(t, "timestamping: {mode: client-require}")
	s.expect("a", "1", "!missing_timestamp")
	for millis, want := range map[int64]string{1749999999750: "value=1@-0.25", 42: "value=1~adjusted",
		1<<63 - 1: "value=1~adjusted"} {
		assert.Equal(t, want,
			summary(s.read(model.Message{Topic: "a", Payload: []byte("1"), ClientTS: millis, HasClientTS: true}), "a"))
	}
}

func TestTimeTemplatesPeriodsAndFileTimes(t *testing.T) {
	expectEach(t, everything(`time: "{.d} {.t}", timezone: Europe/Oslo`),
		`{"d":"2025-06-15","t":"17:06:39","n":1}`, "n=1@-1", `{"d":"2025-06-15","n":1}`, "!missing_field",
		`{"d":"2025-06-15","t":"17:00-17:15","n":1}`, "n=1@-400", `{"d":"2025-06-15","t":"07:00-08:00","n":1}`, "n=1@-36400",
		`{"d":"2025-06-14","t":"22:00-06:00","n":1}`, "n=1@-68800", `{"d":"2025-06-15","t":"10:00-05:00","n":1}`, "n=1@-400")
	expectEach(t, "",
		`{"ts":"2025-06-15 06:00-07:00","n":1}`, "!bad_timestamp", `{"ts":"2025-06-15T06:00-07:00","n":1}`, "n=1@-7600",
		`{"ts":"2025-06-15 15:00-16:00","n":1}`, "n=1@-400~assumed_utc", `{"ts":133944735990000000,"n":1}`, "n=1@-1")
	expectEach(t, everything(`timezone: Europe/Oslo`),
		`{"ts":"2025-06-15 06:00-08:00","n":1}`, "n=1@-40000", `{"ts":"2025-06-15 08:00-12:00","n":1}`, "n=1@-32800",
		`{"ts":"2025-06-15 00:00-06:00","n":1}`, "n=1@-61600", `{"ts":"2025-06-15 01:00-06:00","n":1}`, "n=1@-29200",
		// This one arrives 400 s after the time with the offset.
		`{"ts":"2025-06-15 06:00-09:00","n":1}`, "n=1@-400")
	expectEach(t, everything(`time_layout: "%F %R%z"`), `{"ts":"2025-06-15 06:00-07:00","n":1}`, "n=1@-7600")
	expectEach(t, everything(`time_unit: filetime`), `{"ts":"133944735995000009","n":1}`, "n=1@-0.5")

	live := model.Message{Topic: "a", Payload: []byte(`{"ts":"2025-06-15 06:00-07:00","n":1}`)}
	live.ArrivedAt = arrival.Add(-7590 * time.Second)
	assert.Equal(t, "n=1@-7600", summary(newStream(t, "").read(live), "a"))
}
