package watch

import (
	"fmt"
	"testing"
	"time"

	"reckon/internal/alert"
)

const silentGaps = `SELECT concat_ws(' ', device, round(extract(epoch FROM coalesce(ended_at, now()) - started_at) / 60), ended_at IS NULL)
	FROM reckon.gaps WHERE kind = 'silent' ORDER BY started_at, device`

func TestASilentStreamFiresOnceAndLeavesAGap(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.pass("9 minutes")
	s.expect(alert.Freshness)
	s.pass("2 minutes")
	expectWords(t, s.expect(alert.Freshness, firing), alert.Critical, "plant for 11m", "max_silence is 10m")
	s.expectRows(silentGaps, "11 t")

	s.configure(`{}`)
	s.expect(alert.Freshness, firing)
	s.Land(plant, "kiln", "2")
	s.expect(alert.Freshness, firing, resolved)
	s.expectRows(silentGaps, "11 f")
	s.expect(alert.Gap)
}

func TestAStreamThatNeverReceivedAnythingFires(t *testing.T) {
	s := newSite(t, `{}`)
	s.pass("11 minutes")
	s.importLines("kiln", time.Time{})
	expectWords(t, s.expect(alert.Freshness, firing), alert.Critical, "never received")
}

func TestNothingIsSentOutsideTheShifts(t *testing.T) {
	elsewhen := fmt.Sprintf(`{freshness: {during: "* %d * * *"}}`, (time.Now().UTC().Hour()+12)%24)
	s := newSite(t, elsewhen)
	s.pass("3 days")
	s.expect(alert.Freshness)
	s.expectRows(silentGaps)

	s.configure(`{}`)
	s.expect(alert.Freshness, firing)
	s.configure(elsewhen)
	s.expect(alert.Freshness, firing)
}

func TestDowntimeThatOverrunsItsSilenceFires(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.pass("5 minutes")
	s.silence("", "1 hour")
	s.pass("50 minutes")
	s.expect(alert.Freshness)
	s.expectRows(silentGaps, "50 t")
	s.pass("11 minutes")
	s.expect(alert.Freshness, firing)
}
