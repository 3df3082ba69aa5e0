package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/config"
	"reckon/internal/health/alert"
	"reckon/internal/health/status"
	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/alerts"
)

type alertsReport struct {
	Alerts      []alerts.Alert       `json:"alerts"`
	Undelivered []status.Undelivered `json:"undelivered"`
	status.Presence
}

func alertsCommand(a *app) *cobra.Command {
	cmd := listAlertsCommand(a, "alerts", "List the firing alerts, or send a test one")
	cmd.AddCommand(listAlertsCommand(a, "list", "List the firing alerts, or those of a period"), testAlertCommand(a))
	return cmd
}

func listAlertsCommand(a *app, name, short string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Long: "Exits 1 if it lists an alert that is firing and not silenced."}
	all := cmd.Flags().Bool("all", false, "include alerts that have ended, as --from and --to do")
	limit := limitFlag(cmd, 100, "of the newest alerts, with --all or a range")
	return a.command(cmd, options{withJSON, withDatabase, withRange}, func() error {
		var report alertsReport
		var err error
		if *all || a.window != (model.Window{}) {
			report.Alerts, err = a.db.Alerts().History(a.ctx, a.window, limit())
		} else {
			report.Alerts, err = a.db.Alerts().Firing(a.ctx)
		}
		if err != nil {
			return err
		}
		if err := report.complete(a.ctx, a.cfg, a.db); err != nil {
			return err
		}
		report.print(a.out)
		return answer(!anyPaging(report.Alerts))
	})
}

func (r *alertsReport) complete(ctx context.Context, cfg *config.Config, db *store.DB) (err error) {
	if r.Presence, err = status.ReadPresence(ctx, db); err != nil {
		return err
	}
	r.Undelivered, err = status.ReadUndelivered(ctx, cfg, db)
	return err
}

func (r *alertsReport) print(out *output.Printer) {
	out.JSON(r)
	if len(r.Alerts) == 0 {
		out.Linef("No alerts.")
	}
	for _, a := range r.Alerts {
		period := "since " + out.TimeAndAge(a.Since, time.Now())
		if a.ResolvedAt != nil {
			period = fmt.Sprintf("from %s to %s", out.Time(a.Since), out.Time(*a.ResolvedAt))
		}
		out.Linef("%s, %s", alertHeading(a), period)
		out.Linef("  %s", a.Text)
		if a.ResolvedAt == nil {
			out.Linef("  Next: %s", a.NextStep)
		}
	}
	for _, waiting := range r.Undelivered {
		out.Linef("Not delivered to %s: %s, the oldest from %s. %s",
			waiting.Receiver, output.Count(waiting.Count, "notice"), out.TimeAndAge(waiting.Since, time.Now()),
			cmp.Or(waiting.Trouble, waiting.LastError))
	}
	if warning := workerWarning(r.Presence); warning != "" {
		out.Linef("%s", warning)
	}
}

func alertHeading(a alerts.Alert) string {
	state := a.Status
	if a.Silenced {
		state = "silenced"
	}
	return fmt.Sprintf("%s %s: %s (%s)", state, a.Check, a.Subject, a.Severity)
}

func anyPaging(found []alerts.Alert) bool {
	return slices.ContainsFunc(found, func(a alerts.Alert) bool { return a.Status == alert.Firing && !a.Silenced })
}

type testDelivery struct {
	Receiver string `json:"receiver"`
	// Delivered means that the receiver took it, and Receipt says how.
	Delivered bool          `json:"delivered"`
	Receipt   alert.Receipt `json:"receipt,omitempty"`
	Error     string        `json:"error,omitempty"`
}

func testAlertCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Send a test alert to each receiver",
		Long:  "Sends straight from here, with no database or worker. Exits 1 if a receiver did not take it.",
	}
	return a.command(cmd, options{withJSON, withConfig(config.NeedAlerts)}, func() error {
		deliveries, err := sendTestAlert(a.ctx, a.cfg)
		if err != nil {
			return err
		}
		a.out.JSON(map[string][]testDelivery{"receivers": deliveries})
		a.printTestDeliveries(deliveries)
		return answer(!slices.ContainsFunc(deliveries, func(d testDelivery) bool { return !d.Delivered }))
	})
}

func sendTestAlert(ctx context.Context, cfg *config.Config) ([]testDelivery, error) {
	notice := alert.Notice{
		Check: "test", Subject: "test", Status: alert.Firing, Severity: alert.Warning, Since: time.Now().In(cfg.Location),
		Text: fmt.Sprintf("This is a test of Reckon's alerts, sent by %s.", operator()), NextStep: "There is nothing to do.",
	}
	var deliveries []testDelivery
	for _, receiver := range alert.Receivers(cfg.Alerts) {
		receipt, err := receiver.Send(ctx, notice)
		delivery := testDelivery{Receiver: receiver.Name, Delivered: true, Receipt: receipt}
		if err != nil {
			delivery = testDelivery{Receiver: receiver.Name, Error: err.Error()}
		}
		deliveries = append(deliveries, delivery)
	}
	if len(deliveries) == 0 {
		return nil, errors.New(`the config names no receiver; add one, as in alerts: {webhooks: [{url: "https://..."}]}`)
	}
	return deliveries, ctx.Err()
}

func (a *app) printTestDeliveries(deliveries []testDelivery) {
	t := a.out.Table()
	for _, delivery := range deliveries {
		switch delivery.Receipt {
		case alert.Delivered:
			t.Row(delivery.Receiver, "delivered")
		case alert.Accepted:
			t.Row(delivery.Receiver, "accepted (202), which does not say that it was posted; see that it arrived")
		default:
			t.Row(delivery.Receiver, "FAILED: "+delivery.Error)
		}
	}
	t.End()
}
