package pipeline_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store"
	"reckon/internal/testenv"
)

// overlap has batch 1 held up in the middle of writing its fact, 1, while batch 2 has written its 2.
type overlap struct {
	*pipelinetest.Rig
	release       func()
	first, second <-chan error
}

// newOverlap runs eachFact, some PL/pgSQL, for every fact that gets past the hold-up.
func newOverlap(t *testing.T, eachFact string) overlap {
	t.Helper()
	rig := pipelinetest.New(t, `{batch: {max_messages: 1}}`)
	rig.Send("a", "0")
	rig.Exec(`CREATE SEQUENCE reckon.written; CREATE TABLE reckon.summary AS SELECT '' AS seen;
		CREATE FUNCTION reckon.hold_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF NEW.value = 1 THEN PERFORM pg_advisory_xact_lock(1); END IF;
			` + eachFact + `;
			PERFORM nextval('reckon.written');
			RETURN NEW;
		END $$;
		CREATE TRIGGER hold_up BEFORE INSERT ON reckon.facts FOR EACH ROW EXECUTE FUNCTION reckon.hold_up()`)
	gate, err := rig.SQL.Begin(t.Context())
	require.NoError(t, err)
	_, err = gate.Exec(t.Context(), `SELECT pg_advisory_xact_lock(1)`)
	require.NoError(t, err)
	o := overlap{Rig: rig, release: func() { _ = gate.Rollback(t.Context()) }}
	t.Cleanup(o.release)

	rig.Land(plant, "a", "1", "2")
	transform := func(id int64) <-chan error {
		_, err := rig.Pipeline.Archive(t.Context(), plant, id)
		require.NoError(t, err)
		done := make(chan error, 1)
		go func() {
			_, err := rig.Pipeline.Transform(t.Context(), plant, id)
			done <- err
		}()
		testenv.Eventually(t, "the batch waits", func() bool {
			return rig.Int(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`) == id
		})
		return done
	}
	o.first = transform(1)
	o.second = transform(2)
	require.EqualValues(t, 1, rig.Int(`SELECT count(*) FROM reckon.written WHERE is_called`), "batch 2 did not run ahead")
	return o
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
	o := newOverlap(t, `IF NEW.value = 1 THEN RAISE disk_full; END IF`)
	o.release()
	require.Error(t, <-o.first)
	require.ErrorIs(t, <-o.second, store.ErrNotItsTurn)
	expectRows(t, o.Rig, allValues, "0")

	o.Exec(`DROP TRIGGER hold_up ON reckon.facts`)
	o.Drain()
	o.Balanced(plant)
	expectRows(t, o.Rig, allValues, "0", "1", "2")
}

func TestAUsersTriggerSeesOverlappingBatchesInOrder(t *testing.T) {
	o := newOverlap(t, `UPDATE reckon.summary SET seen = seen || NEW.value`)
	o.release()
	require.NoError(t, <-o.first)
	if err := <-o.second; err != nil {
		require.ErrorIs(t, err, store.ErrNotItsTurn)
	}
	o.Drain()
	o.Balanced(plant)
	expectRows(t, o.Rig, `SELECT seen FROM reckon.summary`, "12")
}

func TestRulesAppliedDuringABatchAreNotOvertaken(t *testing.T) {
	o := newOverlap(t, `NULL`)
	pipelinetest.On(t, o.DB, `{routes: [{topic: "#", device: renamed}]}`)
	o.release()
	require.NoError(t, <-o.first)
	if err := <-o.second; err != nil {
		require.ErrorIs(t, err, store.ErrNotItsTurn)
	}
	o.Drain()
	o.Balanced(plant)
	expectRows(t, o.Rig, `SELECT device FROM reckon.readings ORDER BY seq`, "a", "renamed", "renamed")
}

func TestABatchOfMoreFactsThanAChunkHolds(t *testing.T) {
	rig := pipelinetest.New(t, `{}`)
	const wide = `(SELECT json_object_agg('v' || n, n) FROM generate_series(1, 100) n)::text::bytea`
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload) VALUES ('plant', 'a', ` + wide + `)`)
	rig.Drain()
	rig.Land(plant, "a", `{"v1":0.5,"v2":"text"}`)
	rig.Exec(`INSERT INTO reckon.landing (stream, topic, payload) SELECT 'plant', 'a', ` + wide + ` FROM generate_series(1, 2600)`)
	rig.Land(plant, "a", `{"new":true}`)
	require.True(t, rig.RunBatch())
	assert.EqualValues(t, 260_103, rig.Balanced(plant).Facts)
	expectRows(t, rig, `SELECT name || ' ' || type FROM reckon.signals WHERE type <> 'integer' ORDER BY name`, "new boolean", "v1 float")
}
