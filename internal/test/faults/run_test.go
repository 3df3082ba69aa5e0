package faults

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/test/testenv"
)

// run sends messages under faults, heals, drains, and fails the test unless every promise held.
func run(t *testing.T, s settings) (*rig, logs) {
	r := newRig(t, s.batchSize())
	readKept := r.follow(keptStream)

	start := time.Now()
	r.sendUnderFaults(s)
	healed := time.Now()
	// Faults that follow each other too fast would only ever meet a pipeline at a standstill.
	processed := r.site.Int(`SELECT sum(messages - pending - in_flight)::bigint FROM reckon.books`)
	r.drain()
	// The brief stream is read only now, so that most of it comes from cold files.
	followed := logs{kept: readKept(), brief: r.follow(briefStream)()}
	drained := time.Now()

	v := r.compare(followed)
	fmt.Printf("seed %d: %d faults in %.0fs with %d messages processed meanwhile, drained in %.0fs; %v\n",
		s.seed, s.faults, healed.Sub(start).Seconds(), processed, drained.Sub(healed).Seconds(), v)
	assert.Empty(t, v.details())
	r.checkRollups(v.found)
	r.checkBooks()
	return r, followed
}

// follow starts a follower. What it returns waits until that has reached the stream's tail, and stops it.
func (r *rig) follow(stream string) (finish func() []id) {
	reader := follower{stream: stream}
	var reading sync.WaitGroup
	ctx, stop := context.WithCancel(r.t.Context())
	r.t.Cleanup(reading.Wait)
	reading.Go(func() { assert.NoError(r.t, reader.follow(ctx, r)) })
	return func() []id {
		tail := r.site.Int(`SELECT next_seq FROM reckon.streams WHERE name = $1`, stream)
		testenv.Eventually(r.t, "the tail of "+stream, func() bool { return r.t.Failed() || reader.next.Load() >= tail })
		stop()
		reading.Wait()
		return reader.seen
	}
}

func (r *rig) sendUnderFaults(s settings) {
	ctx, stop := context.WithCancel(r.t.Context())
	defer stop()
	p := &pace{settings: s, start: time.Now()}
	var sending sync.WaitGroup
	for _, from := range r.senders() {
		sending.Go(func() { r.feed(ctx, from, p) })
	}
	if *releaseFlag != "" {
		r.upgrade()
	}
	r.strike(s.plan(), &p.begun)
	p.healed.Store(true)
	if r.t.Failed() {
		stop()
	}
	defer time.AfterFunc(testenv.Patience, stop).Stop()
	sending.Wait()
	require.NoError(r.t, ctx.Err(), "the senders did not finish")
}

// drain returns once nothing is under way. A broker delivers in order, so
// it has no more to give when a last message has come through.
func (r *rig) drain() {
	last := r.record.draw(viaMQTT, int(command)+2)
	require.Equal(r.t, last.len(), r.publish(r.t.Context(), last))
	i := last.next - 1
	for i.shape() != good {
		i--
	}
	const stored = `EXISTS (SELECT FROM reckon.readings WHERE stream = $1 AND device = $2 AND time = $3)`
	const finished = `(SELECT count(*) FROM reckon.batches WHERE stream = $1 AND state = 'reconciled')`
	// A backlog may take any time, as long as it moves.
	for !query[bool](r, `SELECT `+stored, keptStream, i.topic(), i.time()) {
		r.await("another batch, or the last message's fact", `SELECT `+stored+` OR `+finished+` > $4`,
			keptStream, i.topic(), i.time(), query[int](r, `SELECT `+finished, keptStream))
	}
	r.site.AwaitDrained(keptStream, 0)
	r.site.AwaitDrained(briefStream, 0)
}

// checkBooks checks that Reckon agrees that all is in, and never said otherwise.
func (r *rig) checkBooks() {
	r.site.Run(0, "reconcile")
	seals := filepath.Join(r.t.TempDir(), "seals.txt")
	r.seal(fault{})
	require.NoError(r.t, os.WriteFile(seals, []byte(strings.Join(r.seals, "\n")), 0o600))
	r.site.Run(0, "verify", "--seal", seals)
	assert.Zero(r.t, r.site.Int(`SELECT count(*) FROM reckon.gaps WHERE kind <> 'silent'`), "gaps")
	for _, w := range r.workers {
		w.requireAlive()
		for _, alarm := range []string{"do not balance", "panic"} {
			assert.False(r.t, strings.Contains(w.log(), alarm), "%s logged %q", w.name, alarm)
		}
	}
}
