package checks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/health/alert"
)

func TestADeviceWithAnIDInItsKeysIsNamed(t *testing.T) {
	s := newSite(t, `{}`)
	sendKeys := func(device string, from, to int) {
		var fields []string
		for n := from; n < to; n++ {
			fields = append(fields, fmt.Sprintf(`"part_%d":1`, n))
		}
		s.Send(device, "{"+strings.Join(fields, ",")+"}")
	}
	// A large controller has had its signals for long, and gets one more.
	s.Exec(`INSERT INTO reckon.signals (stream, device, name, type, declared, created_at)
		SELECT 'plant', 'controller', 'tag_' || n, 'float', false, NULL FROM generate_series(1, 12000) n`)
	sendKeys("controller", 0, 1)
	sendKeys("scanner", 0, 10_000)
	s.expect(alert.Signals)

	sendKeys("scanner", 10_000, 10_001)
	notice := s.expect(alert.Signals, firing)
	expectWords(t, notice, alert.Warning, "scanner", "more than 10000 signals", "part_10000")
	assert.NotContains(t, notice.Text, "controller")

	s.Exec(`UPDATE reckon.signals SET created_at = created_at - interval '25 hours'`)
	s.expect(alert.Signals, firing, resolved)
}
