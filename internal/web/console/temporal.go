package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"golang.org/x/sync/singleflight"

	"reckon/internal/flow"
	"reckon/internal/health/alert"
	"reckon/internal/repair/replay"
	"reckon/internal/store/replays"
	"reckon/internal/web/console/display"
)

const (
	// A probe is repeated after probeAgain. Pages go on with the old answer meanwhile,
	// unless it is older than probeStale.
	probeAgain      = 2 * time.Second
	probeStale      = 15 * time.Second
	temporalTimeout = 3 * time.Second
)

// temporalProbe remembers whether Temporal answers, since it takes seconds to find out that it does not.
type temporalProbe struct {
	running singleflight.Group
	latest  atomic.Pointer[probeResult]
}

type probeResult struct {
	problem string
	at      time.Time
}

// problem returns a sentence if Temporal is down.
func (p *temporalProbe) problem(ctx context.Context, temporal *flow.Client) string {
	if age := time.Since(cmp.Or(p.latest.Load(), &probeResult{}).at); age > probeAgain {
		done := p.running.DoChan("", func() (any, error) {
			ctx, cancel := context.WithTimeout(ctx, temporalTimeout)
			defer cancel()
			p.latest.Store(&probeResult{display.Sentence(temporal.Probe(ctx)), time.Now()})
			return nil, nil
		})
		if age > probeStale {
			<-done
		}
	}
	return p.latest.Load().problem
}

// delay is why a workflow has not ended.
type delay struct {
	Text, LastFailure, TemporalURL string
	NextTry                        *time.Time
}

// explainDelay asks Temporal what a workflow is waiting for.
func explainDelay(v *visit, workflowID string) delay {
	d := delay{TemporalURL: v.Temporal.WorkflowURL(workflowID)}
	switch {
	case v.TemporalDown != "":
		return delay{Text: "Temporal is down. The work goes on by itself when it is back."}
	case v.NoWorker:
		return delay{Text: "No worker has the role process. Start one with reckon worker."}
	}
	ctx, cancel := context.WithTimeout(v.ctx, temporalTimeout)
	defer cancel()
	request := &workflowservice.DescribeWorkflowExecutionRequest{
		Namespace: v.Config.Temporal.Namespace, Execution: &common.WorkflowExecution{WorkflowId: workflowID},
	}
	workflow, err := v.Temporal.WorkflowService().DescribeWorkflowExecution(ctx, request)
	switch {
	case errors.As(err, new(*serviceerror.NotFound)):
		return delay{Text: "No worker has started it yet. If that lasts, check that a worker has this stream in its config."}
	case err != nil:
		d.Text = "Temporal could not say why: " + err.Error()
	case len(workflow.GetPendingActivities()) == 0:
		d.Text = "It is between two steps, and waits for a worker to take the next."
	default:
		step := workflow.GetPendingActivities()[0]
		doing := "waits for a worker"
		if step.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED {
			doing = "is running"
		} else if step.GetLastFailure() != nil {
			doing = "failed and will be tried again"
		}
		d.Text = fmt.Sprintf("The step %s %s (attempt %d).", step.GetActivityType().GetName(), doing, step.GetAttempt())
		d.LastFailure = step.GetLastFailure().GetMessage()
		if next := step.GetNextAttemptScheduleTime(); next != nil {
			d.NextTry = new(next.AsTime())
		}
	}
	return d
}

// schedulesOfChecks names the Temporal Schedule whose work a kind of alert is about, where its name is another.
var schedulesOfChecks = map[string]string{
	alert.Device: "freshness", alert.Backlog: "freshness", alert.Gap: "freshness", alert.Coverage: "freshness",
	alert.Settings: "freshness", alert.Signals: "dead_letters", alert.Reconciliation: "audit", alert.Seals: "audit",
	alert.ColdStorage: "retention",
}

// ScheduleURL returns the page in Temporal's UI of a schedule, or of the one that runs a check. It may be empty.
func (v view) ScheduleURL(name string) string {
	if name == alert.Watchdog {
		return ""
	}
	return v.Temporal.ScheduleURL(v.Temporal.ScheduleID(cmp.Or(schedulesOfChecks[name], name)))
}

// BatchURL returns the page in Temporal's UI of a batch. It may be empty.
func (v view) BatchURL(id int64) string { return v.Temporal.WorkflowURL(batchWorkflow(v.visit, id)) }

// ReplayURL returns the page in Temporal's UI of a replay. It may be empty.
func (v view) ReplayURL(r replays.Replay) string {
	return v.Temporal.WorkflowURL(replay.WorkflowID(v.Temporal, r))
}

func batchWorkflow(v *visit, id int64) string {
	return v.Temporal.BatchID(flow.BatchRef{Stream: v.Stream, Batch: id})
}
