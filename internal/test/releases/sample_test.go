package releases

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	stored "reckon/internal/config/settings"
	"reckon/internal/importer"
	"reckon/internal/importer/sheet"
	"reckon/internal/model"
	"reckon/internal/mqtt/broker"
	"reckon/internal/pipeline"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/audit"
	"reckon/internal/repair/erase"
	"reckon/internal/repair/rename"
	"reckon/internal/repair/replay"
	"reckon/internal/repair/retention"
	"reckon/internal/repair/seal"
	"reckon/internal/repair/writeoff"
	"reckon/internal/store/access"
	"reckon/internal/store/alerts"
	"reckon/internal/store/archive"
	"reckon/internal/store/cold"
	"reckon/internal/store/coverage"
	"reckon/internal/store/landing"
	"reckon/internal/store/ledger"
	"reckon/internal/store/replays"
	"reckon/internal/store/storetest"
	"reckon/internal/store/workers"
)

// The sample may grow, but carryOn meets that of every release. So nothing below is changed or taken out.

const plant = pipelinetest.Stream

// settings has a small window, so that a snapshot of the fingerprints is due early.
func settings(moreRoutes string) string {
	return `{limits: {repeat_window: 50}, routes: [` + moreRoutes + `
		{name: ovens, topic: "oven/{n}", quality: q, sequence: count, max_silence: 5m,
			signals: {temp: {unit: "°C", scale: 0.1, max: 1200}}},
		{topic: noise, ignore: Not a measurement.},
		{preset: sparkplug, rebirth: true}]}`
}

const (
	doorRoute = `{topic: door},`
	// These two carry a time, so a repeat is a duplicate. The first is in the snapshot, and the second comes after it.
	earlyReading = `{"ts":1772445600000,"temp":1815}`
	lateReading  = `{"ts":1772445660000,"temp":1820,"mode":"Glühen","lit":true,"q":"good","count":1}`
	// The birth gives the metric x the alias 1, which is all that the data names.
	birthTopic, birth = "spBv1.0/g/NBIRTH/n", "\x12\x09\x0a\x01x\x10\x01\x20\x03\x50\x01"
	dataTopic, data   = "spBv1.0/g/NDATA/n", "\x12\x04\x10\x01\x50\x07"
	importedFile      = `{"topic":"oven/3","payload":"{\"temp\":900}","timestamp":1772445700000}` + "\n"
	appendKey         = "first"
)

var (
	operator = model.Signature{By: "test", Reason: "For the record."}
	retained = model.Message{Topic: "oven/2", Payload: []byte(`{"temp":200}`), Retain: true, QoS: 1}
	appended = model.Message{Topic: "oven/4", Payload: []byte(`{"temp":300}`), ClientTS: 1772445800000, HasClientTS: true}
)

// site is the sample's stream, run without Temporal.
type site struct {
	*pipelinetest.Rig
	t *testing.T
}

func (s *site) apply(moreRoutes string) { s.Rig = pipelinetest.On(s.t, s.DB, settings(moreRoutes)) }

// must fails the test on the error that comes with a result that is of no interest.
func (s *site) must(_ any, err error) {
	s.t.Helper()
	require.NoError(s.t, err)
}

// writeSample leaves a row in every table, and one of each stored encoding and hash.
func writeSample(t *testing.T, db *storetest.DB, coldFolder string) {
	s := &site{pipelinetest.On(t, db, settings("")), t}
	s.writeExpired()
	s.writeCold(coldFolder)
	s.writeArchived()
	s.writeRollups()
	s.writeRepairs()
	s.replay(model.Selection{Topic: "noise", Partial: true})
	s.writeErasure()
	s.writeWatch()
	s.writeAccess()
	s.writeNames()
	s.writeSeals()
	s.writeUnfinished()
	self := workers.Self([]string{"process"})
	self.Host = "worker-2"
	s.must(stored.Introduce(t.Context(), s.DB.DB, s.Config, self, func() {}))
	require.NoError(t, s.Restores().NewWitness().Look(t.Context()))
}

func (s *site) writeExpired() {
	s.Send(birthTopic, birth)
	s.Send("press", "1")
	s.Land(plant, "noise", slices.Repeat([]string{"."}, 1000)...)
	s.Send("oven/1", earlyReading)
	require.EqualValues(s.t, 1003, s.expire().Messages)
}

func (s *site) writeCold(folder string) {
	ctx := s.t.Context()
	s.UseColdStorage(config.ColdStorage{URL: "file://" + folder})
	s.Send("noise", ".")
	s.Send("oven/6", `{"temp":660}`)
	require.EqualValues(s.t, 2, s.expire().Messages)
	s.must(nil, s.Cold().Note(ctx, plant, cold.Moving, s.Cold().Check(ctx, cold.File{Stream: plant})))
	s.Exec(`UPDATE reckon.cold_faults SET fault = 'the disk is full'`)
	s.UseColdStorage(config.ColdStorage{})
}

func (s *site) writeArchived() {
	ctx, lease := s.t.Context(), s.takeLease()
	s.must(lease.Attached(ctx, []string{"oven/#"}, nil))
	s.must(lease.UpdateDropCounter(ctx, broker.MosquittoDropped,
		landing.DropCounter{Value: 3}, func(*landing.DropCounter, time.Time) landing.Loss {
			return landing.Loss{Kind: landing.GapBrokerDropped, Detail: "The broker dropped 3 messages."}
		}))
	s.landWith(lease, retained, retained,
		model.Message{Topic: `oven/\xff`, RawTopic: []byte("oven/\xff"), Payload: []byte("\x00\xff")})
	require.NoError(s.t, lease.Release(ctx, landing.Contact{}))

	s.Send("oven/1", lateReading, lateReading, `{"temp":99999,"mode":"idle","count":5}`, `{"temp":1}`, "{")
	s.Send("door", "open")
	s.Send("noise", ".")
	s.Send(dataTopic, data)
	s.Send("spBv1.0/g/NDATA/unborn", data)
	require.NoError(s.t, s.Log(plant).Write(ctx, pipeline.Layout(s.Settings), func(w *archive.LogWriter) error {
		receipt := archive.AppendReceipt{Digest: digest(appended), FirstSeq: w.NextSeq, NextSeq: w.NextSeq + 1}
		s.must(nil, w.AppendKeys().Keep(ctx, appendKey, receipt))
		return w.Append(ctx, []model.Message{appended}, archive.Appended)
	}))
	s.Drain()
}

// writeRollups drops the early reading, whose hour keeps the late one, and then changes a minute that is settled.
func (s *site) writeRollups() {
	ctx := s.t.Context()
	s.must(s.Rollups(plant).CatchUp(ctx, time.Minute))
	s.must(retention.DropFacts(ctx, s.DB.DB, map[string]time.Duration{plant: 24 * time.Hour}, time.Minute))
	s.must(nil, s.Books().Settle(ctx, plant))
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, arrived_at)
		VALUES ($1, 'noise', '.', '2026-03-02Z')`, plant)
	s.Drain()
}

func (s *site) writeAccess() {
	ctx, viewer := s.t.Context(), model.Caller{Name: "dashboard", Role: model.Viewer}
	s.must(s.Tokens().Create(ctx, "token", viewer, 0, operator))
	s.must(nil, s.Keys().LogIn(ctx, access.Hash("cookie"), viewer, access.Hash("token"), time.Hour))
}

func (s *site) writeRepairs() {
	ctx := s.t.Context()
	s.must(s.Problems().Dismiss(ctx, s.OpenProblems("out_of_range"), nil, operator))
	s.apply(doorRoute)
	require.EqualValues(s.t, 1, s.replay(model.Selection{DeadLetters: true}).Changes.Mended)

	s.Land(plant, "oven/1", "lost")
	s.Exec(`DELETE FROM reckon.landing; DELETE FROM reckon.archive WHERE payload = '{"temp":1}'`)
	done, _, err := writeoff.Run(ctx, s.DB.DB, writeoff.Request{Stream: plant, Signature: operator})
	require.NoError(s.t, err)
	require.Len(s.t, done, 2)
}

// writeErasure leaves a notice in the archive, and an erased name in the seals' log.
func (s *site) writeErasure() {
	s.Send("oven/8", `{"password":"hunter2"}`)
	s.must(seal.All(s.t.Context(), s.DB.DB))
	seq := s.Int(`SELECT max(seq) FROM reckon.messages`)
	s.must(erase.Run(s.t.Context(), s.DB.DB, erase.Request{Stream: plant, Seqs: []int64{seq}, Signature: operator}))
}

func (s *site) writeWatch() {
	ctx, now := s.t.Context(), time.Now()
	finding := alerts.Finding{Subject: plant, Stream: plant, Severity: "warning",
		Text: "Dead letters are open.", NextStep: "Mend them.", Since: now}
	s.must(s.Alerts().Record(ctx,
		alerts.CheckResult{Check: "dead_letters", Findings: []alerts.Finding{finding}}, []string{"receiver"}))
	s.must(s.Silences().Add(ctx, alerts.Silence{Stream: plant, StartsAt: now,
		EndsAt: now.Add(time.Hour), Reason: operator.Reason, CreatedBy: operator.By}))
	s.must(s.Devices().FollowRules(ctx, plant))
	s.must(nil, s.Coverage(plant).SaveRound(ctx, coverage.Round{Through: "oven/1"},
		[]coverage.Shortfall{{Device: "mute", Kind: coverage.NeverSpoke, Since: now}}))
	s.must(audit.Run(ctx, s.DB.DB, plant, time.Minute))
	s.must(nil, s.Licenses().Replace(ctx, []alerts.License{{Name: "extension", State: "valid", Text: "It is valid."}}))
	s.must(nil, s.Workers().Report(ctx, workers.Worker{ID: "1", Host: "worker-1", Roles: []string{"intake"}},
		map[string]string{plant: "The broker is down."}))
	s.must(nil, s.Workers().Checked(ctx, "audit"))
	_, _, err := s.Jobs(plant, "recount").Begin(ctx, "all", 1)
	s.must(nil, err)
	s.must(nil, s.KnownServers().Remember(ctx, "localhost:7233"))
}

func (s *site) writeNames() {
	s.Send("oven/8", `{"temp":880}`)
	s.must(rename.Run(s.t.Context(), s.DB.DB,
		rename.Request{Stream: plant, Old: "oven/8", New: "kiln", Signature: operator}))
}

// writeSeals leaves a range that is in doubt, though its fact has since been put right.
func (s *site) writeSeals() {
	ctx := s.t.Context()
	s.must(seal.All(ctx, s.DB.DB))
	s.Send("oven/7", `{"temp":770}`)
	s.Exec(`UPDATE reckon.facts SET value = -value WHERE value = 77`)
	s.must(seal.All(ctx, s.DB.DB))
	s.must(nil, seal.Patrol(ctx, s.DB.DB, []string{plant}, time.Minute))
	s.Exec(`UPDATE reckon.facts SET value = -value WHERE value = -77; UPDATE reckon.signals SET name = name WHERE id = 1`)
}

// writeUnfinished leaves a running replay, a batch in each state before the last, and messages at each
// place before a batch.
func (s *site) writeUnfinished() {
	ctx, p := s.t.Context(), s.Pipeline
	s.must(replay.Start(ctx, s.DB.DB, nil, request(model.Selection{Topic: "oven/+", Partial: true})))
	steps := []func(context.Context, string, int64) (ledger.Batch, error){p.Archive, p.Transform, p.DeadLetter}
	for ; len(steps) > 0; steps = steps[:len(steps)-1] {
		s.Land(plant, "oven/5", `{"temp":500,"mode":null}`)
		id := s.Int(`SELECT next_batch FROM reckon.streams`)
		for _, step := range steps {
			s.must(step(ctx, plant, id))
		}
	}
	require.EqualValues(s.t, 1, s.importFile(importedFile))
	require.EqualValues(s.t, 1, s.importFile("time,a\n"+importedRow))
	s.Land(plant, "oven/5", `{"temp":600}`)
	s.Land("unconfigured", "oven/5", `{"temp":700}`)
}

func (s *site) takeLease() *landing.Lease {
	lease := s.Lease(landing.Claim{
		Stream: plant, Broker: broker.Address(config.MQTT{URL: "tcp://localhost:1883"}), ClientID: "reckon-plant",
		Process: landing.Process{Host: "worker-1", PID: 1}, Term: time.Minute,
	})
	taken, _, err := lease.Take(s.t.Context(), landing.Holder{})
	require.NoError(s.t, err)
	require.True(s.t, taken)
	return lease
}

func (s *site) landWith(lease *landing.Lease, messages ...model.Message) {
	for i := range messages {
		messages[i].ArrivedAt = time.Now()
	}
	require.NoError(s.t, lease.Land(s.t.Context(), messages))
}

const importedRow = "2026-03-02T09:00:00Z,1\n"

// importFile returns how many messages were new.
func (s *site) importFile(text string) int64 {
	ctx := s.t.Context()
	file, err := importer.OpenFile(ctx, "-", strings.NewReader(text))
	require.NoError(s.t, err)
	defer func() { _ = file.Close() }()
	source, err := importer.NewSource(ctx, file, sheet.Options{Topic: "noise"}, "")
	require.NoError(s.t, err)
	plan, err := importer.Check(ctx, source,
		importer.Target{DB: s.DB.DB, Stream: plant, Layout: pipeline.Layout(s.Settings)})
	require.NoError(s.t, err)
	result, err := plan.Run(ctx)
	require.NoError(s.t, err)
	return result.Added
}

func digest(m model.Message) []byte {
	d := model.NewDigest()
	d.Add(&m)
	return d.Sum()
}

func request(wanted model.Selection) replays.Request {
	return replays.Request{Stream: plant, Selection: wanted, Signature: operator}
}

func (s *site) replay(wanted model.Selection) replays.Replay {
	r, err := replay.Start(s.t.Context(), s.DB.DB, nil, request(wanted))
	require.NoError(s.t, err)
	return s.finish(r)
}

func (s *site) finish(r replays.Replay) replays.Replay {
	r, err := replay.Run(s.t.Context(), s.DB.DB, r.ID, time.Minute)
	require.NoError(s.t, err)
	require.Equal(s.t, replays.Done, r.State)
	require.Zero(s.t, r.UnbalancedBatches)
	return r
}

// expire takes all that is archived for old enough, whatever the clock said where it was written.
func (s *site) expire() retention.Expiry {
	expiry, err := retention.Run(s.t.Context(), s.DB.DB, plant, -100*365*24*time.Hour)
	require.NoError(s.t, err)
	require.Empty(s.t, expiry.Held)
	return expiry
}
