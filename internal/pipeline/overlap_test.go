package pipeline_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store"
	"reckon/internal/store/facts"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// overlap holds up whoever writes the value 1. Each message is a batch, and batch 0 has already added the signal of
// the topic "a".
type overlap struct {
	*pipelinetest.Rig
	t             *testing.T
	release       func()
	first, second <-chan error
}

// holdUp runs eachFact, some PL/pgSQL, for every fact that gets past the hold-up.
func holdUp(t *testing.T, db *storetest.DB, eachFact string) *overlap {
	t.Helper()
	rig := pipelinetest.On(t, db, `{batch: {max_messages: 1}}`)
	rig.Send("a", "0")
	rig.Exec(`CREATE SEQUENCE reckon.written; CREATE TABLE reckon.summary AS SELECT '' AS seen;
		CREATE FUNCTION reckon.hold_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF NEW.value = 1 THEN PERFORM pg_advisory_xact_lock(1); END IF;
			` + eachFact + `;
			PERFORM nextval('reckon.written');
			RETURN NEW;
		END $$;
		CREATE TRIGGER hold_up BEFORE INSERT ON reckon.facts FOR EACH ROW EXECUTE FUNCTION reckon.hold_up()`)
	o := &overlap{Rig: rig, t: t}
	o.release = o.lock(`1`)
	return o
}

// newOverlap has batch 1 held up in the middle of writing its fact, 1, while batch 2 has written its 2.
func newOverlap(t *testing.T, eachFact string) *overlap {
	t.Helper()
	o := holdUp(t, storetest.New(t), eachFact)
	o.cut(1, "a", "1")
	o.cut(2, "a", "2")
	o.first, o.second = o.transformUntilItWaits(1), o.transformUntilItWaits(2)
	require.EqualValues(t, 1, o.written(), "batch 2 did not run ahead")
	return o
}

func (o *overlap) lock(key string) (release func()) {
	gate, err := o.SQL.Begin(o.t.Context())
	require.NoError(o.t, err)
	release = func() { _ = gate.Rollback(o.t.Context()) }
	o.t.Cleanup(release)
	_, err = gate.Exec(o.t.Context(), `SELECT pg_advisory_xact_lock(`+key+`)`)
	require.NoError(o.t, err)
	return release
}

func (o *overlap) cut(id int64, topic, payload string) {
	o.Land(plant, topic, payload)
	_, err := o.Pipeline.Archive(o.t.Context(), plant, id)
	require.NoError(o.t, err)
}

func (o *overlap) transform(id int64) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := o.Pipeline.Transform(o.t.Context(), plant, id)
		done <- err
	}()
	return done
}

// waiting counts the sessions that wait for an advisory lock.
const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`

func (o *overlap) transformUntilItWaits(id int64) <-chan error {
	before, done := o.Int(waiting), o.transform(id)
	testenv.Eventually(o.t, "the batch waits in PostgreSQL", func() bool { return o.Int(waiting) > before })
	return done
}

// written counts also the facts that are not committed.
func (o *overlap) written() int64 {
	return o.Int(`SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM reckon.written`)
}

// expectCaution checks that the next batch writes nothing while a replay holds the stream's results.
func (o *overlap) expectCaution() {
	o.cut(3, "a", "3")
	before, endReplay := o.written(), o.lock(`hashtext('reckon.results'), (SELECT id FROM reckon.streams)`)
	done := o.transformUntilItWaits(3)
	assert.Equal(o.t, before, o.written(), "a batch wrote before its turn")
	endReplay()
	require.NoError(o.t, <-done)
}

const allValues = `SELECT value::text FROM reckon.readings ORDER BY seq`

func TestABatchThatRunsAheadCommitsInItsTurn(t *testing.T) {
	o := newOverlap(t, `NULL`)
	expectRows(t, o.Rig, allValues, "0")
	o.release()
	require.NoError(t, errors.Join(<-o.first, <-o.second))
	expectRows(t, o.Rig, `SELECT id::text FROM reckon.batches ORDER BY transformed_at`, "0", "1", "2")
	o.Drain()
	o.Balanced(plant)
	expectRows(t, o.Rig, allValues, "0", "1", "2")
}

func TestABatchThatRanAheadOfAFailureLeavesNothing(t *testing.T) {
	o := newOverlap(t, `IF NEW.value = 1 AND EXISTS (SELECT FROM reckon.summary) THEN RAISE disk_full; END IF`)
	o.release()
	require.Error(t, <-o.first)
	require.ErrorIs(t, <-o.second, facts.ErrNotItsTurn)
	expectRows(t, o.Rig, allValues, "0")

	o.Exec(`DELETE FROM reckon.summary`)
	o.Drain()
	o.Balanced(plant)
	expectRows(t, o.Rig, allValues, "0", "1", "2")
	o.expectCaution()
}

// A wait in Go would hide a deadlock from PostgreSQL.
func TestABatchRunsAheadOfOneThatAddsASignal(t *testing.T) {
	for topic, ahead := range map[string]int{"a": 1, "new": 0} {
		o := holdUp(t, storetest.New(t), `NULL`)
		o.cut(1, "new", "1")
		o.cut(2, topic, "2")
		first, second := o.transformUntilItWaits(1), o.transformUntilItWaits(2)
		assert.EqualValues(t, ahead, o.written(), "only a committed signal's id may be used")
		o.release()
		require.NoError(t, errors.Join(<-first, <-second))
		o.Drain()
		o.Balanced(plant)
		expectRows(t, o.Rig, `SELECT device FROM reckon.readings ORDER BY seq`, "a", "new", topic)
	}
}

func TestNoBatchRunsAheadOfOneThatIsTurnedAway(t *testing.T) {
	o := holdUp(t, storetest.New(t), `NULL`)
	for id := range int64(3) {
		o.cut(id+1, "a", "2")
	}
	for range 20 {
		second, third := o.transform(2), o.transform(3)
		require.ErrorIs(t, <-second, facts.ErrNotItsTurn)
		require.ErrorIs(t, <-third, facts.ErrNotItsTurn)
	}
	assert.Zero(t, o.written())
}

func TestAStuckStreamLeavesSomeOfTheSmallestPool(t *testing.T) {
	db := storetest.New(t)
	small, err := store.Connect(t.Context(), db.URL, 2)
	require.NoError(t, err)
	t.Cleanup(small.Close)
	db.DB = small
	o := holdUp(t, db, `NULL`)
	o.cut(1, "a", "1")
	o.cut(2, "a", "2")
	first, second := o.transformUntilItWaits(1), o.transform(2)
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	for range 100 {
		require.NoError(t, small.Ping(ctx))
	}
	o.release()
	require.NoError(t, errors.Join(<-first, <-second))
}

func TestATwinOfARunningBatchWritesNothing(t *testing.T) {
	o := newOverlap(t, `NULL`)
	other := overlap{Rig: pipelinetest.On(t, storetest.At(t, o.URL), `{}`), t: t}
	twins := [...]<-chan error{other.transformUntilItWaits(1), other.transformUntilItWaits(2)}
	o.release()
	require.NoError(t, errors.Join(<-o.first, <-o.second, <-twins[0], <-twins[1]))
	assert.EqualValues(t, 2, o.written())
	expectRows(t, o.Rig, allValues, "0", "1", "2")
}

// finishAfterRestart lets the batches go on. One must start over, and if that is the first, the second may be
// turned away.
func (o *overlap) finishAfterRestart() {
	o.t.Helper()
	o.release()
	require.NoError(o.t, <-o.first)
	if err := <-o.second; err != nil {
		require.ErrorIs(o.t, err, facts.ErrNotItsTurn)
	}
	o.Drain()
	o.Balanced(plant)
}

func TestAUsersTriggerSeesOverlappingBatchesInOrder(t *testing.T) {
	o := newOverlap(t, `UPDATE reckon.summary SET seen = seen || NEW.value`)
	o.finishAfterRestart()
	expectRows(t, o.Rig, `SELECT seen FROM reckon.summary`, "12")
	o.expectCaution()
}

func TestRulesAppliedDuringABatchAreNotOvertaken(t *testing.T) {
	o := newOverlap(t, `NULL`)
	pipelinetest.On(t, o.DB, `{routes: [{topic: "#", device: renamed}]}`)
	o.finishAfterRestart()
	expectRows(t, o.Rig, `SELECT device FROM reckon.readings ORDER BY seq`, "a", "renamed", "renamed")
}

func TestABatchOfMoreFactsThanAChunkHolds(t *testing.T) {
	rig := pipelinetest.New(t, `{}`)
	const wide = `(SELECT json_object_agg('v' || n, n) FROM generate_series(1, 100) n)::text::bytea`
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload) VALUES ('plant', 'a', ` + wide + `)`)
	rig.Drain()
	rig.Land(plant, "a", `{"v1":0.5,"v2":"text"}`)
	rig.Exec(`
		INSERT INTO reckon.landing (stream, topic, payload) SELECT 'plant', 'a', ` + wide + ` FROM generate_series(1, 2600)`)
	rig.Land(plant, "a", `{"new":true}`)
	require.True(t, rig.RunBatch())
	assert.EqualValues(t, 260_103, rig.Balanced(plant).Facts)
	expectRows(t, rig, `
		SELECT name || ' ' || type FROM reckon.signals WHERE type <> 'integer' ORDER BY name`, "new boolean", "v1 float")
}

func TestFollowingAFailedBatchFreesTheLocksWithoutTheWorker(t *testing.T) {
	rig := pipelinetest.New(t, `{}`)
	rig.Land(plant, "a", "1")
	_, err := rig.Pipeline.Archive(t.Context(), plant, 0)
	require.NoError(t, err)
	frozen, err := rig.SQL.Begin(t.Context())
	require.NoError(t, err)
	defer func() { _ = frozen.Rollback(t.Context()) }()
	_, err = frozen.Exec(t.Context(), `
		SELECT pg_advisory_xact_lock(reckon.transform_key('plant', 1)); SELECT reckon.follow_transform('plant', 0)`)
	require.ErrorContains(t, err, "batch 0 of stream plant failed")
	testenv.Eventually(t, "the locks are free", func() bool {
		return storetest.Value[bool](rig.DB, `
			SELECT pg_try_advisory_xact_lock(reckon.transform_key('plant', 0))
				AND pg_try_advisory_xact_lock(reckon.transform_key('plant', 1))`)
	})
}

func TestSeveralStuckStreamsLeaveAConnectionForAnother(t *testing.T) {
	o := holdUp(t, storetest.New(t), `NULL`)
	transform := func(stream string, id int64, payload string) error {
		o.Land(stream, "a", payload)
		_, err := o.Pipeline.Archive(t.Context(), stream, id)
		require.NoError(t, err)
		_, err = o.Pipeline.Transform(t.Context(), stream, id)
		return err
	}
	var stuck sync.WaitGroup
	for i, stream := range []string{"a", "b", "c", "d"} {
		_, err := o.Rules().Apply(t.Context(), stream, o.Settings.Rules, "test")
		require.NoError(t, err)
		if stream == "d" {
			break
		}
		for id := range int64(2) {
			stuck.Go(func() { assert.NoError(t, transform(stream, id, "1")) })
			// Of the pool's 8 connections, two may be those of overlapping batches.
			want := int64(i+1) + min(int64(i)+id, 2)
			testenv.Eventually(t, "the batch is cut and waits", func() bool {
				return o.Int(waiting) == want && o.Int(`SELECT next_batch FROM reckon.streams WHERE name = $1`, stream) > id
			})
		}
	}
	require.NoError(t, transform("d", 0, "2"))
	o.release()
	stuck.Wait()
}
