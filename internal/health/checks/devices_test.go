package checks

import (
	"strings"
	"testing"
	"time"

	"reckon/internal/health/alert"
	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
)

const (
	watched = `{routes: [{topic: "#", max_silence: 5m}]}`
	states  = `SELECT device || ' ' || state FROM reckon.devices ORDER BY device`
)

func TestOneAlertNamesAllTheSilentDevices(t *testing.T) {
	s := newSite(t, watched)
	s.hear("kiln", "oven", "press")
	s.pass("6 minutes")
	s.hear("press")
	s.expectRows(states, "kiln late", "oven late", "press up")
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "2 devices", "kiln, oven.")
	s.expectRows(states, "kiln down", "oven down", "press up")

	s.hear("kiln")
	s.expect(alert.Device, firing)
	if err := s.Devices().Retire(t.Context(), plant, "oven", model.Signature{}); err != nil {
		t.Fatal(err)
	}
	s.expect(alert.Device, firing, resolved)
	s.expectRows(states, "kiln up", "oven retired", "press up")
	s.expectRows(silentGaps, "kiln 6 f", "oven 6 f")
	s.hear("oven")
	s.expectRows(states, "kiln up", "oven up", "press up")
}

func TestADeviceThatIsLongDownHidesNoOther(t *testing.T) {
	s := newSite(t, watched)
	s.hear("kiln", "oven")
	s.pass("6 minutes")
	s.hear("oven")
	s.expect(alert.Device, firing)
	s.pass("20 minutes")
	s.hear("press")
	expectWords(t, s.expect(alert.Device, firing, firing), alert.Warning, "oven, kiln")
}

func TestASilentStreamDoesNotPageForItsDevices(t *testing.T) {
	s := newSite(t, watched)
	s.hearCrowd(500)
	s.pass("6 minutes")
	s.expect(alert.Device)
	s.pass("5 minutes")
	s.expect(alert.Freshness, firing)
	s.expectRows(`SELECT state || ' ' || count(*) FROM reckon.devices GROUP BY state`, "down 500")

	s.hear("oven/1")
	s.expect(alert.Freshness, firing, resolved)
	s.expect(alert.Device)
	s.pass("6 minutes")
	s.hear("oven/1")
	notice := s.expect(alert.Device, firing)
	expectWords(t, notice, alert.Warning, "499 devices", "more.")
	if len(notice.Text) > 2500 {
		t.Errorf("the text has %d bytes", len(notice.Text))
	}
}

func TestDevicesAreWatchedWhereTheStreamIsNot(t *testing.T) {
	s := newSite(t, `{freshness: {max_silence: off}, routes: [{topic: "#", max_silence: 5m}]}`)
	s.hear("kiln")
	s.pass("1 hour")
	s.expect(alert.Device, firing)
	s.expect(alert.Freshness)
}

func TestAMessageThatWaitsIsNotSilence(t *testing.T) {
	s := newSite(t, watched)
	s.hear("kiln")
	s.pass("6 minutes")
	s.Land(plant, "kiln", "1")
	s.expect(alert.Device)
}

func TestADeviceUnderASilenceIsPaused(t *testing.T) {
	s := newSite(t, watched)
	s.hear("kiln", "oven")
	s.silence("kiln", "1 hour")
	s.pass("6 minutes")
	s.hear("oven")
	s.expect(alert.Device)
	s.expectRows(states, "kiln paused", "oven up")
	s.pass("1 hour")
	s.hear("oven")
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "kiln")
}

func TestNewRulesReachADeviceThatIsSilent(t *testing.T) {
	s := newSite(t, `{routes: [{name: ovens, topic: "oven/+"}, {topic: "#"}]}`)
	s.hear("oven/1", "kiln")
	s.pass("6 minutes")
	s.hear("press")
	s.expect(alert.Device)

	s.configure(`{routes: [{topic: "new"}, {name: ovens, topic: "oven/#", max_silence: 5m},
		{name: rest, topic: "#", max_silence: 1m}]}`)
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "kiln, oven/1.")
	s.configure(`{routes: [{name: ovens, topic: "oven/#", max_silence: 1h}, {topic: "#"}]}`)
	s.expect(alert.Device, firing, resolved)
}

func TestADeviceOnTwoRoutesHasTheShorterLimit(t *testing.T) {
	const limits = `SELECT device || ' ' || max_silence FROM reckon.devices`
	s := newSite(t, `{routes: [{topic: "{d}/data", device: "{d}", max_silence: 5m}, {topic: "{d}/event", device: "{d}"}]}`)
	s.hear("kiln/data")
	s.hear("kiln/event")
	s.expectRows(limits, "kiln 00:05:00")
	s.configure(`{routes: [{topic: "kiln/+", device: kiln, max_silence: 1h},
		{topic: "{d}/data", device: "{d}", max_silence: 5m}]}`)
	s.hear("kiln/data")
	s.check()
	s.expectRows(limits, "kiln 01:00:00")
}

func TestAnImportIsNoSignOfLife(t *testing.T) {
	s := newSite(t, `{}`)
	s.hear("kiln", "oven")
	s.pass("2 days")
	s.hear("kiln")
	lastYear := time.Now().AddDate(-1, 0, 0)
	s.importLines("kiln", lastYear)
	s.importLines("oven", time.Time{})
	s.importLines("old", lastYear)
	s.importLines("timeless", time.Time{})
	s.expectRows(states, "kiln up", "old late", "oven late", "timeless new")
	s.expectRows(`SELECT stream FROM reckon.imported_runs`)
}

func TestANodesDeathCoversTheDevicesBelowIt(t *testing.T) {
	s := newSite(t, `{routes: [{preset: sparkplug, max_silence: 5m}]}`)
	const timestampOnly = "\x08\x01"
	publish := func(topics string) {
		for topic := range strings.FieldsSeq(topics) {
			s.Land(plant, "spBv1.0/g/"+topic, timestampOnly)
		}
		s.Drain()
	}
	publish("NBIRTH/n DBIRTH/n/a DBIRTH/n/b NBIRTH/n2 DBIRTH/n2/a")
	publish("NDEATH/n")
	s.expectRows(states, "g/n down", "g/n/a down", "g/n/b down", "g/n2 up", "g/n2/a up")
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "g/n, g/n/a, g/n/b.")

	publish("NBIRTH/n DBIRTH/n/a DBIRTH/n/b NDEATH/n2 NBIRTH/n2 DDEATH/n/b")
	s.expectRows(states, "g/n up", "g/n/a up", "g/n/b down", "g/n2 up", "g/n2/a down")
}

func TestWorkersShareSlotsAndForgetWhatWasRolledBack(t *testing.T) {
	s := newSite(t, `{}`)
	other := &site{Rig: pipelinetest.On(t, storetest.At(t, s.URL), `{}`), t: t}
	s.hearCrowd(200)
	other.hearCrowd(300)

	s.Exec(`CREATE FUNCTION reckon.full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER full_disk BEFORE INSERT ON reckon.facts FOR EACH ROW EXECUTE FUNCTION reckon.full_disk()`)
	s.Land(plant, "kiln", "1")
	if _, err := s.TryBatch(t.Context()); err == nil {
		t.Fatal("the batch ran on a full disk")
	}
	s.Exec(`DROP TRIGGER full_disk ON reckon.facts`)
	s.Drain()
	s.hearCrowd(400)
	s.expectRows(`SELECT count(*) || ' ' || max(slot) FROM reckon.device_slots`, "401 400")
	s.expectRows(`SELECT topic FROM reckon.messages GROUP BY topic
		HAVING max(arrived_at) IS DISTINCT FROM (SELECT last_seen FROM reckon.devices WHERE device = topic)`)
}

func TestAnImportNeitherStartsNorEndsAWatch(t *testing.T) {
	s := newSite(t, watched)
	s.hear("kiln")
	s.pass("6 minutes")
	s.configure(`{routes: [{topic: "#", max_silence: 4m}]}`)
	s.importLines("kiln", time.Now().AddDate(-1, 0, 0))
	s.importLines("scrapped", time.Now().AddDate(-1, 0, 0))
	s.hear("oven")
	expectWords(t, s.expect(alert.Device, firing), alert.Warning, "1 device", "kiln")
}

func TestTheNextNoticeNamesADeviceThatCameAndWent(t *testing.T) {
	t.Parallel()
	s := newSiteWithKilnDown(t)
	ovenFallsAndReturns := func(sent ...string) {
		s.pass("6 minutes")
		s.hear("press")
		s.expect(alert.Device, sent...)
		s.hear("oven")
		s.expect(alert.Device, sent...)
	}
	ovenFallsAndReturns(firing)
	s.pass("10 minutes")
	s.hear("oven", "press")
	expectWords(t, s.expect(alert.Device, firing, firing), alert.Warning, "went since the last notice: oven.")

	ovenFallsAndReturns(firing, firing)
	s.hear("kiln")
	expectWords(t, s.expect(alert.Device, firing, firing, resolved), alert.Warning, "went since the last notice: oven.")
}

func TestANoticeAboutACrowdStaysShortAndNamesWhatIsNew(t *testing.T) {
	t.Parallel()
	s := newSite(t, watched)
	s.hearCrowd(1000)
	s.hear("kiln")
	s.silence("kiln", "1 hour")
	s.pass("6 minutes")
	s.hear("press")
	s.expect(alert.Device, firing)
	s.hearCrowd(500)
	s.check()
	s.pass("6 minutes")
	s.hear("press")
	s.check()
	s.hearCrowd(500)
	s.endSilences()
	notice := s.expect(alert.Device, firing, firing)
	expectWords(t, notice, alert.Warning, "501 devices", "last notice: kiln.", "last notice: oven/1,")
	if len(notice.Text) > 2800 {
		t.Errorf("the text has %d bytes", len(notice.Text))
	}
}
