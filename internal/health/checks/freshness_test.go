package checks

import (
	"fmt"
	"testing"
	"time"

	"reckon/internal/health/alert"
)

const silentGaps = `SELECT concat_ws(' ', device,
	round(extract(epoch FROM coalesce(ended_at, now()) - started_at) / 60), ended_at IS NULL)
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

// newBrokerSite has a worker that is connected to a broker, as far as the records go.
func newBrokerSite(t *testing.T, settings string) *site {
	s := newSite(t, `{mqtt: {url: "tcp://127.0.0.1:1883", topics: ["#"]}, `+settings+`}`)
	s.Exec(`SELECT reckon.take_lease(1, 1, 0, '1 hour', 'plant', 'broker', 'client', 'host', 1)`)
	s.connect()
	return s
}

func (s *site) connect() {
	s.Exec(`UPDATE reckon.intake_leases SET connected = true, heard_at = now()`)
	s.report("intake", nil)
}

func (s *site) disconnect() {
	s.Exec(`UPDATE reckon.intake_leases SET connected = false, heard_at = now()`)
	s.report("intake", map[string]string{plant: "the broker refused the login", "office": "another stream's trouble"})
}

func TestALostBrokerIsOneAlertWithItsCause(t *testing.T) {
	s := newBrokerSite(t, `routes: [{topic: "#", max_silence: 1m}]`)
	s.hear("kiln", "oven")
	s.disconnect()
	s.pass("3 minutes")
	expectWords(t, s.expect(alert.Freshness, firing), alert.Critical, "cut off from its broker for 3m",
		": the broker refused the login.")
	s.expectRows(silentGaps)

	s.connect()
	s.hear("kiln")
	s.expect(alert.Freshness, firing, resolved)
	s.expect(alert.Device)
	s.pass("90 seconds")
	s.hear("kiln")
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "1 device", "oven")
}

func TestTheSilenceAfterALostBrokerIsNoSecondAlert(t *testing.T) {
	s := newBrokerSite(t, ``)
	s.hear("kiln")
	s.disconnect()
	s.pass("3 minutes")
	s.expect(alert.Freshness, firing)
	s.pass("20 minutes")
	s.expect(alert.Freshness, firing)
	s.expectRows(silentGaps, "23 t")
}

func TestOffAlsoHoldsForALostBroker(t *testing.T) {
	s := newBrokerSite(t, `freshness: off`)
	s.disconnect()
	s.pass("1 hour")
	s.expect(alert.Freshness)
}

func TestShortReconnectsSendNothing(t *testing.T) {
	s := newBrokerSite(t, `freshness: {max_silence: 7d}`)
	for range 3 {
		s.disconnect()
		s.pass("90 seconds")
		s.expect(alert.Freshness)
		s.connect()
	}
}

func TestAWorkerThatWasAwayGetsTimeToReconnect(t *testing.T) {
	s := newBrokerSite(t, `freshness: {max_silence: 7d}`)
	s.disconnect()
	s.pass("1 hour")
	s.Exec(`UPDATE reckon.workers SET seen_at = now() - interval '1 hour'`)
	s.expect(alert.Freshness)
	s.report("intake", nil)
	s.expect(alert.Freshness)

	s.Exec(`DELETE FROM reckon.workers`)
	s.report("process", nil)
	s.pass("3 minutes")
	expectWords(t, s.expect(alert.Freshness, firing), alert.Critical, "for 1h3m", "no worker with the role intake")
	s.Exec(`UPDATE reckon.workers SET present_since = now()`)
	s.expect(alert.Freshness, firing)
}
