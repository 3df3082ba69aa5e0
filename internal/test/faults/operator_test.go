package faults

import (
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// These kinds are no failures. They are what an operator does, while the others strike.

func (r *rig) apply(fault) {
	defer hold(&r.busy.operator)()
	r.switchRules()
}

func (r *rig) switchRules() {
	const versions = `SELECT count(*) FROM reckon.rules`
	before := query[int](r, versions)
	r.strict = !r.strict
	r.configure(&r.site.Options)
	r.site.WriteConfig()
	require.Zero(r.t, r.runUntilDone("apply").ExitCode)
	require.Equal(r.t, before+2, query[int](r, versions), "versions of the rules")
}

// replay reads a stream's latest messages again, under other rules than they may have had.
func (r *rig) replay(f fault) {
	defer hold(&r.busy.operator)()
	stream, reach := pick(f, []string{keptStream, keptStream, briefStream}), 20_000
	if stream == briefStream {
		// Its partitions are tiny, and a replay gives way to a backlog before each.
		reach = 4000
	}
	const done = `SELECT coalesce(max(next_seq), 0) FROM reckon.batches WHERE stream = $1 AND state = 'reconciled'`
	const generations = `SELECT coalesce(sum(generation), 0) FROM reckon.batches WHERE stream = $1`
	before := query[int](r, generations, stream)
	testenv.Eventually(r.t, "a replay changes a batch", func() bool {
		to := query[int](r, done, stream)
		if to == 0 {
			return false
		}
		r.switchRules()
		r.runUntilDone("replay", "--stream", stream, "--partial",
			"--from-seq", strconv.Itoa(max(to-reach, 0)), "--to-seq", strconv.Itoa(to))
		return query[int](r, generations, stream) > before
	})
}

// retention runs on its schedule throughout. This waits until it drops something.
func (r *rig) retention(fault) {
	const dropped = `SELECT count(*) FROM reckon.segments WHERE expired_at IS NOT NULL`
	r.await("retention drops a partition", `SELECT (`+dropped+`) > $1`, query[int](r, dropped))
}

// reconcile checks that the books balance even while faults are under way.
func (r *rig) reconcile(fault) {
	defer hold(&r.busy.operator)()
	result := r.runUntilDone("reconcile", "--from", "20s")
	require.Zero(r.t, result.ExitCode, "the books do not balance:\n%s", result.Stdout)
}

// rename gives a device another name while its messages come, and then its old one.
func (r *rig) rename(f fault) {
	defer hold(&r.busy.operator)()
	// A rename whose answer was lost could not be told from one that was refused.
	defer hold(&r.busy.postgres)()
	const known = `SELECT EXISTS (SELECT FROM reckon.signals WHERE stream = $1 AND device = $2)`
	device := "plant/d" + strconv.Itoa(f.choice%devices)
	r.await("the device's first reading", known, keptStream, device)
	for _, names := range [][2]string{{device, "renamed/" + device}, {"renamed/" + device, device}} {
		require.Zero(r.t, r.runUntilDone("rename", "device", "--stream", keptStream, names[0], names[1]).ExitCode)
		time.Sleep(f.lasts / 2)
		require.False(r.t, query[bool](r, known, keptStream, names[0]), "%s has come back", names[0])
	}
}

// seal keeps a seal, for the end of the run.
func (r *rig) seal(fault) {
	defer hold(&r.busy.operator)()
	result := r.runUntilDone("seal")
	require.Contains(r.t, result.Stdout, "Reckon seal", result.Stderr)
	r.seals = append(r.seals, result.Stdout)
}

// otherFile runs a worker on a file that would end most of the subscription, and drop the archive.
func (r *rig) otherFile(f fault) {
	// The file would take effect if the other worker were not alive.
	for _, w := range r.workers {
		defer hold(&w.busy)()
	}
	w := pick(f, r.workers[:])
	usual := w.site.Options
	w.restartWith(w.terminate, func(o *e2e.Options) {
		o.Topics = `"plant/d` + strconv.Itoa(f.choice) + `"`
		o.Settings += ", retention: {archive: 1s}"
	})
	require.Contains(r.t, w.process().Stderr(), "the file differs from the stored settings")
	time.Sleep(f.lasts)
	w.restartWith(w.terminate, func(o *e2e.Options) { *o = usual })
}

// upgrade replaces the earlier release as docs/upgrading.md says, but kills its first worker in the middle of a batch.
func (r *rig) upgrade() {
	r.await("the release's batches", `SELECT count(*) > 5 FROM reckon.batches WHERE state = 'reconciled'`)
	thisBuild := func(o *e2e.Options) { o.Binary = "" }
	t := &trap{commitPoint: transformCommit, moment: afterCommit, accept: func(w *worker) bool {
		w.process().Kill()
		return true
	}}
	r.set(t)
	first := t.victim.Load()
	first.restartWith(func() {}, thisBuild)
	r.await("batches beside the release's worker", `SELECT count(*) > $1 + 5 FROM reckon.batches`,
		query[int](r, `SELECT count(*) FROM reckon.batches`))
	for _, w := range r.workers {
		if w != first {
			w.restartWith(w.terminate, thisBuild)
		}
	}

	thisBuild(&r.site.Options)
	r.configure(&r.site.Options)
	r.site.WriteConfig()
	require.Zero(r.t, r.runUntilDone("apply").ExitCode)
	for _, w := range r.workers {
		w.restartWith(w.terminate, r.configure)
	}
}
