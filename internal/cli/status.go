package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/config/settings"
	"reckon/internal/health/status"
	"reckon/internal/store/alerts"
	"reckon/internal/store/devices"
)

func statusCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show each stream's last arrival, backlog, books, gaps and alerts, and the verdict",
		Long: "Reads running totals, so it is quick at any size. `reckon reconcile` recounts from the rows.\n" +
			"Exits 1 if the verdict is bad, the checks are overdue, or an alert is firing and not silenced.",
	}
	return a.command(cmd, options{withJSON, withDatabase, withStreams}, func() error {
		inForce, err := settings.InForce(a.ctx, a.db, a.cfg)
		if err != nil {
			return err
		}
		result, err := status.Read(a.ctx, inForce, a.db, status.Options{
			Streams: a.streams, OnlyThese: a.stream != "", Totals: true,
		})
		if err != nil {
			return err
		}
		a.out.JSON(result)
		printStatus(a.out, result)
		return answer(result.Verdict != status.Bad && !result.Has(status.ChecksOverdue) && !anyPaging(result.Firing))
	})
}

func printStatus(out *output.Printer, result status.Status) {
	for i, s := range result.Streams {
		if i > 0 {
			out.Linef("")
		}
		out.Linef("%s", output.StreamLabel(s.Stream))
		t := out.Table()
		if s.Configured {
			t.Row("  Rules", fmt.Sprintf("version %d", s.RulesVersion))
		} else {
			t.Row("  Rules",
				"none, so its messages wait; start a worker that has this stream in its config, or correct the writer")
		}
		if s.Disconnected() {
			t.Row("  Broker", "NOT CONNECTED, so nothing lands; see the worker's log, or run `reckon doctor`")
		}
		t.Row("  Last arrival", describeArrival(out, s))
		t.Row("  Backlog", describeBacklog(out, s))
		t.Row("  Books", fmt.Sprintf("%d received: %d stored, %d partial, %d dead, %d ignored, %d duplicate; %s",
			s.Received, s.Stored, s.Partial, s.Dead, s.Ignored, s.Duplicate,
			output.Count(s.Facts, "fact")))
		if !s.Balanced {
			t.Row("", "NOT BALANCED; see `reckon reconcile`")
		}
		t.Row("  Dead letters", orNone(s.OpenDeadLetters, fmt.Sprintf("%d open, in %s; see `reckon dead-letters`",
			s.OpenDeadLetters, output.Count(s.OpenProblems, "problem"))))
		t.Row("  Gaps",
			orNone(s.Gaps, fmt.Sprintf("%d, where messages may never have reached Reckon; see the view reckon.gaps", s.Gaps)))
		t.Row("  Devices", describeDevices(s.Devices))
		for _, silence := range s.Silences {
			t.Row("  Silence", fmt.Sprintf("%s, from %s to %s: %s",
				cmp.Or(silence.Device, "the whole stream"), out.Time(silence.StartsAt), out.Time(silence.EndsAt),
				silence.Reason))
		}
		if len(s.Alerts) == 0 {
			t.Row("  Alerts", "none")
		}
		addAlertRows(t, "  Alert", s.Alerts)
		t.End()
	}
	printInstallation(out, result)
}

func printInstallation(out *output.Printer, result status.Status) {
	out.Linef("")
	t := out.Table()
	for _, license := range result.Licenses {
		t.Row("Licence", fmt.Sprintf("%s: %s", license.Name, license.State))
	}
	addAlertRows(t, "Alert", result.Alerts)
	for _, worker := range result.Workers {
		t.Row("Worker", fmt.Sprintf("on %s: %s", worker.Host, strings.Join(worker.Roles, ", ")))
	}
	if warning := workerWarning(result.Presence); warning != "" {
		t.Row(warning)
	}
	t.Row()
	t.Row("Verdict", fmt.Sprintf("%s: %s", result.Verdict, result.Headline))
	for _, f := range result.Findings {
		// The text of an alert or a silence has been printed above.
		if f.Kind == status.AlertFiring || f.Kind == status.AlertsSilenced {
			f.Text = f.Headline + "."
		}
		if f.Stream != "" {
			f.Text = output.StreamLabel(f.Stream) + ": " + f.Text
		}
		t.Row("  "+f.Verdict, f.Text+nextSteps[f.Kind])
	}
	t.End()
}

// nextSteps has the kinds of finding whose next step no other row gives.
var nextSteps = map[status.Kind]string{
	status.TemporalDown:      " Run `reckon doctor` to test it.",
	status.SettingsDiffer:    " Run `reckon apply` with the right file, and restart the workers that have another.",
	status.NoIntake:          " Start one with `reckon worker`.",
	status.ChecksOverdue:     " See the worker's log, and whether a schedule is paused in Temporal.",
	status.NotAsSealed:       " Run `reckon verify`.",
	status.SealsBehind:       " Run `reckon seal`.",
	status.ColdFault:         " Run `reckon doctor`.",
	status.RollupsBehind:     " Run `reckon doctor`.",
	status.AlertsUndelivered: " Run `reckon alerts test`, and restart the worker after a change of receivers.",
	status.Backlog:           " See the worker's log.",
	status.DevicesDown:       " See `reckon devices --state down`.",
	status.DevicesLate:       " See `reckon devices --state late`.",
}

func addAlertRows(t output.Table, label string, alerts []alerts.Alert) {
	for _, a := range alerts {
		t.Row(label, alertHeading(a))
		t.Row("", a.Text)
	}
}

func describeDevices(counts map[string]int64) string {
	var parts []string
	for _, state := range devices.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}

func describeArrival(out *output.Printer, s status.Stream) string {
	if s.LastArrival == nil {
		return "never"
	}
	return out.TimeAndAge(*s.LastArrival, s.Now)
}

func describeBacklog(out *output.Printer, s status.Stream) string {
	text := fmt.Sprintf("%d pending, %d in flight", s.Pending, s.InFlight)
	if s.WaitingSince != nil {
		text += ", the oldest since " + out.TimeAndAge(*s.WaitingSince, s.Now)
	}
	return orNone(s.Backlog, text)
}

func orNone(count int64, text string) string {
	if count == 0 {
		return "none"
	}
	return text
}

// workerWarning is empty while some worker has the role process.
func workerWarning(p status.Presence) string {
	switch {
	case len(p.Workers) == 0:
		return "No worker is running, so nothing is processed and no check runs; start `reckon worker`."
	case p.WorkerWith("process") == nil:
		return "No worker has the role process, so nothing is processed and no check runs; start one that has."
	}
	return ""
}
