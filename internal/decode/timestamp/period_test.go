package timestamp

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPeriod(t *testing.T) {
	for text, want := range map[string]string{
		"2024-02-29 09:00-10:00":       "2024-02-29 09:00:00 to 2024-02-29 10:00:00, 1h0m0s, true",
		"2024-02-29 09:00-09:15":       "2024-02-29 09:00:00 to 2024-02-29 09:15:00, 15m0s, false",
		"2024-02-29 9:00 – 10:00":      "2024-02-29 09:00:00 to 2024-02-29 10:00:00, 1h0m0s, false",
		"2024-02-29 23:00-24:00":       "2024-02-29 23:00:00 to 2024-03-01 00:00:00, 1h0m0s, false",
		"2024-02-29 22:00-06:00":       "2024-02-29 22:00:00 to 2024-03-01 06:00:00, 8h0m0s, true",
		"2024-02-29 09:00:00-09:00:30": "2024-02-29 09:00:00 to 2024-02-29 09:00:30, 30s, false",

		"2024-02-29T09:00-10:00": "", "2024-02-29 09:00:00-10:00": "", "2024-02-29 09:00-1000": "",
		"2024-02-30 09:00-10:00": "", "2024-02-29 09:00-25:00": "", "2024-02-29 09:00": "",
	} {
		var got string
		if p, ok := ParsePeriod([]byte(text)); ok {
			got = fmt.Sprintf("%s to %s, %v, %v",
				show(p.Start.Micros(nil, 0), true), show(p.End.Micros(nil, 0), true), p.Length, p.LikeOffset)
		}
		assert.Equal(t, want, got, text)
	}
}

func TestFileTimes(t *testing.T) {
	assert.Equal(t, "2023-11-14 22:13:20.000001", show(Epoch([]byte("133444736000000019"), FileTime)))
	assert.Equal(t, "1601-01-01 00:00:00", show(Epoch([]byte("0"), FileTime)))
	assert.True(t, LooksLikeFileTime([]byte("133444736000000019")))
	assert.False(t, LooksLikeFileTime([]byte("1700000000000000000")))
}
