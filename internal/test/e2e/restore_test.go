package e2e_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"reckon/internal/flow"
	"reckon/internal/store/storetest"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// restoring is a site with one batch stored, and a second stream that stays idle.
type restoring struct {
	*e2e.Site
	t      *testing.T
	worker *testenv.Process
	sent   int64
}

func newRestoring(t *testing.T, database string) *restoring {
	site := e2e.NewSite(t,
		e2e.Options{Database: database, Streams: "idle: {}", Config: `schedules: {freshness: "@every 2s"}`})
	r := &restoring{Site: site, t: t, worker: site.StartWorker()}
	r.store("a")
	return r
}

// store runs a batch of one message for each signal.
func (r *restoring) store(signals ...string) {
	for _, signal := range signals {
		r.sent++
		r.Land(plant, "oven", `{"`+signal+`":`+strconv.FormatInt(r.sent, 10)+`}`)
		r.AwaitDrained(plant, r.sent)
	}
}

func (r *restoring) tool(name string, args ...string) {
	output, err := exec.CommandContext(r.t.Context(), filepath.Join(testenv.PostgresTools(r.t), name), args...).
		CombinedOutput()
	require.NoError(r.t, err, "%s", output)
}

func (r *restoring) dump() (file string) {
	file = filepath.Join(r.t.TempDir(), "dump")
	r.tool("pg_dump", "--format=custom", "--file", file, r.Options.Database)
	return file
}

// moveTo restores the dump of the first batch into another database, and names that in the config.
func (r *restoring) moveTo(dump string) {
	options := r.Options
	options.Database = testenv.PlainDatabase(r.t)
	r.tool("pg_restore", "--dbname", options.Database, dump)
	r.Site, r.sent = e2e.NewSite(r.t, options), 1
}

func (r *restoring) gaps() []string {
	return storetest.Column[string](r.DB, `
		SELECT stream || ' ' || kind FROM reckon.gaps WHERE kind <> 'silent' ORDER BY 1`)
}

func (r *restoring) awaitCriticalAlert() {
	testenv.Eventually(r.t, "a critical alert", func() bool {
		return r.Int(`SELECT count(*) FROM reckon.alerts
			WHERE stream = 'plant' AND check_name = 'gap' AND severity = 'critical'`) > 0
	})
}

func TestAPlainRestoreIsNoticedOnceAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	r := newRestoring(t, testenv.PlainDatabase(t))
	dump := r.dump()
	r.store("b", "c", "d", "e")
	r.worker.Kill()
	r.moveTo(dump)
	worker := r.StartWorker()
	r.store("f")
	want := []string{"idle database_replaced", "plant restored"}
	require.Equal(t, want, r.gaps())
	r.awaitCriticalAlert()
	require.Contains(t, r.Run(1, "status").Stdout, "restored")

	worker.Stop()
	r.Exec(`CALL reckon.record_restore()`)
	r.StartWorker()
	r.store("g")
	require.Equal(t, []string{"idle restored", "plant restored"}, r.gaps())
	r.Run(0, "reconcile")
}

func TestARestoreIsNoticedAfterTemporalHasDeletedTheBatches(t *testing.T) {
	t.Parallel()
	r := newRestoring(t, testenv.PlainDatabase(t))
	dump := r.dump()
	temporal := r.Temporal()
	// A worker that stops gives Temporal only seconds to take the counts, so a busy machine may need more than one try.
	testenv.Eventually(t, "a worker saves the counts as it stops", func() bool {
		if r.worker.Exited() {
			r.worker = r.StartWorker()
		}
		r.store("b")
		r.worker.Stop()
		counts, err := temporal.BatchCounts(t.Context())
		return err == nil && counts[plant].Batches == r.sent
	})
	id := temporal.BatchID(flow.BatchRef{Stream: plant, Batch: 1})
	_, err := temporal.WorkflowService().DeleteWorkflowExecution(t.Context(),
		&workflowservice.DeleteWorkflowExecutionRequest{
			Namespace: client.DefaultNamespace, WorkflowExecution: &common.WorkflowExecution{WorkflowId: id},
		})
	require.NoError(t, err)
	testenv.Eventually(t, "the workflow is deleted", func() bool {
		_, err := temporal.DescribeWorkflow(t.Context(), id, "")
		return err != nil
	})
	r.moveTo(dump)
	r.StartWorker()
	r.store("c")
	require.Contains(t, r.gaps(), "plant restored")
}

func TestTheGapOfAStreamThatTheBackupLacksCoversWhatItLost(t *testing.T) {
	t.Parallel()
	r := newRestoring(t, testenv.PlainDatabase(t))
	dump := r.dump()
	r.worker.Stop()
	r.Site = r.WithFile(func(o *e2e.Options) { o.Streams += ", later: {}" })
	r.worker = r.StartWorker()
	r.Land("later", "oven", `{"a":1}`)
	r.AwaitDrained("later", 1)
	arrived := storetest.Value[time.Time](r.DB, `SELECT arrived_at FROM reckon.messages WHERE stream = 'later'`)
	r.worker.Stop()
	r.moveTo(dump)
	r.StartWorker()
	r.store("b")
	require.EqualValues(t, 1, r.Int(`SELECT count(*) FROM reckon.gaps
		WHERE stream = 'later' AND kind = 'restored' AND $1 BETWEEN started_at AND ended_at`, arrived))
}

func TestALosslessMoveIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	r := newRestoring(t, testenv.PlainDatabase(t))
	r.worker.Stop()
	r.moveTo(r.dump())
	// A workflow that finds nothing waiting is no evidence.
	worker := r.StartWorker()
	temporal, next := r.Temporal(), flow.BatchRef{Stream: plant, Batch: 1}
	run, err := temporal.ExecuteWorkflow(t.Context(),
		client.StartWorkflowOptions{ID: temporal.BatchID(next), TaskQueue: temporal.TaskQueue}, flow.BatchWorkflow, next)
	require.NoError(t, err)
	require.NoError(t, run.Get(t.Context(), nil))
	worker.Kill()
	r.StartWorker()
	r.store("b")
	require.Equal(t, []string{"idle database_replaced", "plant database_replaced"}, r.gaps())
}

// Putting back a copy of the files leaves the database's identity as it was, as a crash with fsync off does.
func TestARunningWorkerNoticesThatTheDatabaseWentBack(t *testing.T) {
	t.Parallel()
	postgres := testenv.NewPostgres(t)
	r := newRestoring(t, postgres.URL)
	awaitPostgres := func() {
		postgres.Start()
		r.SQL.Reset()
		r.Reset()
	}
	files := strings.TrimSpace(storetest.Value[string](storetest.Open(t, testenv.Superuser(t, postgres.URL)),
		`SHOW data_directory`))
	copied := filepath.Join(t.TempDir(), "copy")
	postgres.Crash()
	require.NoError(t, exec.Command("cp", "-a", files, copied).Run())
	awaitPostgres()
	r.store("b", "c")
	testenv.Eventually(t, "the worker has seen the batches", func() bool {
		return r.Int(`SELECT count(*) FROM reckon.witnesses WHERE heads -> 'plant' ->> 'next_seq' = '3'`) > 0
	})
	require.Empty(t, r.gaps(), "a crash loses nothing")

	postgres.Crash()
	require.NoError(t, exec.Command("sh", "-c", `rm -r "$0" && mv "$1" "$0"`, files, copied).Run())
	awaitPostgres()
	r.sent = 1
	r.store("d", "c", "b")
	r.awaitCriticalAlert()
	require.Equal(t, []string{"plant restored"}, r.gaps())
	require.Equal(t, []string{"a", "d", "c", "b"},
		storetest.Column[string](r.DB, `SELECT signal FROM reckon.readings ORDER BY seq`))
	r.Run(0, "reconcile")
}

func TestAWorkflowWhoseBatchTheDatabaseLostDoesNotHoldItsID(t *testing.T) {
	t.Parallel()
	r := newRestoring(t, testenv.PlainDatabase(t))
	dump := r.dump()
	r.Exec(`ALTER TABLE reckon.dead_letters ADD CONSTRAINT stuck CHECK (false)`)
	r.Land(plant, "oven", `{`)
	temporal := r.Temporal()
	testenv.Eventually(t, "the batch is stuck in Transform", func() bool {
		run, err := temporal.DescribeWorkflow(t.Context(),
			temporal.BatchID(flow.BatchRef{Stream: plant, Batch: 1}), "")
		return err == nil && len(run.RawResponse.PendingActivities) > 0 &&
			run.RawResponse.PendingActivities[0].ActivityType.Name == flow.TransformActivity
	})
	r.worker.Kill()
	r.moveTo(dump)
	r.StartWorker()
	r.store("b")
	require.Contains(t, r.gaps(), "plant restored")
}
