package replay

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"reckon/internal/model"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func TestCheckNamesTheFault(t *testing.T) {
	for want, s := range map[string]model.Selection{
		"say what to replay":        {Partial: true},
		"--from is not before --to": {From: noon, To: noon},
		"cannot be negative":        {ToSeq: new(int64(-1))},
		"--from-seq 4 is not below": {FromSeq: new(int64(4)), ToSeq: new(int64(4))},
		"not valid text":            {Device: "a\x00"},
		"not an MQTT filter":        {Topic: "a/#/b"},
	} {
		assert.ErrorContains(t, CheckSelection(s), want)
	}
	assert.NoError(t, CheckSelection(model.Selection{FromSeq: new(int64(0))}))
}

func TestARangeIncludesItsStartOnly(t *testing.T) {
	end := noon.Add(time.Hour)
	s := model.Selection{From: noon, To: end}
	assert.True(t, s.Overlaps(noon.Add(-time.Hour), noon))
	assert.False(t, s.Overlaps(end, end.Add(time.Hour)))
	assert.True(t, model.Selection{From: noon}.Overlaps(end, end))
}

func TestFlagsAreSafeInAShell(t *testing.T) {
	s := model.Selection{From: noon, FromSeq: new(int64(0)), Topic: "plant/#", Device: "Bob's $(oven)", Partial: true}
	assert.Equal(t, `--from 2026-03-02T12:00:00Z --from-seq 0 --topic 'plant/#' --device 'Bob'\''s $(oven)' --partial`,
		Flags(s))
}
