package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
)

func TestReasonsSayWhatToChange(t *testing.T) {
	for _, c := range []struct {
		settings, payload string
		mentions          []string
	}{
		{`routes: [{topic: other}]`, "1", []string{"Add a route"}},
		{everything(`name: saws, when: "rpm > 0"`), "1", []string{"saws", "rpm > 0"}},
		{everything(`when: "kind == saw"`), `{"kind":"saw"}`, []string{`kind is "saw" and saw is absent`}},
		{everything(`when: "rpm > 0"`), `{"rpm":1;}`, []string{"not valid JSON", ";}"}},
		{everything("value: data"), `{"Data":1}`, []string{`"data"`, "Data", "route's value"}},
		{"", `{"rpm":null}`, []string{"rpm", "null", "nulls: skip"}},
		{everything(`rules: [{check: "a < b", reason: Wrong order}]`), `{"a":2,"b":1}`,
			[]string{"Wrong order.", "a = 2, b = 1", "on_fail"}},
		{everything(`signals: {a: {scale: 2, max: 1500000}}`), `{"a":1000000}`, []string{"1000000", "2000000", "1500000"}},
		{"", `{"a":1;}`, []string{"byte 7", ";}"}},
	} {
		letters := newStream(t, c.settings).send("mill/saw", c.payload).DeadLetters
		require.Len(t, letters, 1)
		for _, word := range append(c.mentions, "mill/saw") {
			assert.Contains(t, letters[0].Reason, word)
		}
	}
}

func TestRejected(t *testing.T) {
	letter := Rejected(model.Fact{Device: "saw", Signal: "rpm", Value: 9, HasValue: true},
		"too\x00fast"+strings.Repeat("!", 900))
	requireStorable(t, &model.Result{DeadLetters: []model.DeadLetter{letter}})
	assert.Equal(t, model.RejectedByDatabase, letter.Code)
	assert.Contains(t, letter.Reason, `saw sent 9 for "rpm"`)
}
