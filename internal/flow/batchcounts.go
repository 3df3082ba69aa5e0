package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
)

// BatchCutAt returns when the latest workflow of a batch cut it, or the zero time if Temporal knows of none that did.
func (c *Client) BatchCutAt(ctx context.Context, ref BatchRef) (time.Time, error) {
	events := c.GetWorkflowHistory(ctx, c.BatchID(ref), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		if err != nil {
			return time.Time{}, unlessGone(err)
		}
		// The first step to have a result is Archive. That of a local activity is in a marker.
		result := cmp.Or(event.GetActivityTaskCompletedEventAttributes().GetResult(),
			event.GetMarkerRecordedEventAttributes().GetDetails()["result"])
		if result != nil {
			var report BatchReport
			err := converter.GetDefaultDataConverter().FromPayloads(result, &report)
			if err != nil || report.Messages == 0 {
				return time.Time{}, err
			}
			return event.EventTime.AsTime(), nil
		}
	}
	return time.Time{}, nil
}

// BatchCount is how many batches a stream's ledger had, and when the last was cut. It is stored as JSON.
type BatchCount struct {
	Batches int64     `json:"batches"`
	CutAt   time.Time `json:"cut_at"`
}

// The counts are kept as the argument of a schedule that never runs, because a schedule outlasts Temporal's retention.
func (c *Client) countsID() string { return c.ID("batch-counts") }

// BatchCounts returns what SaveBatchCounts last saved, by stream, or nothing.
func (c *Client) BatchCounts(ctx context.Context) (counts map[string]BatchCount, err error) {
	found, err := c.ScheduleClient().GetHandle(ctx, c.countsID()).Describe(ctx)
	if err != nil {
		return nil, unlessGone(err)
	}
	if action, ok := found.Schedule.Action.(*client.ScheduleWorkflowAction); ok && len(action.Args) == 1 {
		if argument, ok := action.Args[0].(*common.Payload); ok {
			err = json.Unmarshal(argument.Data, &counts)
		}
	}
	return counts, err
}

// SaveBatchCounts has Temporal remember how far the ledger has come.
func (c *Client) SaveBatchCounts(ctx context.Context, counts map[string]BatchCount) error {
	action := &client.ScheduleWorkflowAction{
		ID: c.countsID(), Workflow: "BatchCounts", TaskQueue: c.TaskQueue, Args: []any{counts},
	}
	_, err := c.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: c.countsID(), Action: action, Paused: true,
		Note: "Kept by Reckon, and never run. It shows when the database has been restored to an earlier state.",
	})
	if !errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		return err
	}
	return c.ScheduleClient().GetHandle(ctx, c.countsID()).Update(ctx, client.ScheduleUpdateOptions{
		DoUpdate: func(now client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
			now.Description.Schedule.Action = action
			return &client.ScheduleUpdate{Schedule: &now.Description.Schedule}, nil
		},
	})
}
