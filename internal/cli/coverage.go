package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"reckon/internal/report"
)

func coverageCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "coverage",
		Short: "Show each signal's readings expected and present, its holes and its excursions",
		Long: "A range means the time of measurement. It goes by the rules that were last applied.\n" +
			"Exits 1 on an excursion, or on a hole in a signal with `every` that no silence covers.",
		Example: "  reckon coverage --from 2026-03-01 --to 2026-04-01 --device room-3",
	}
	return a.documentCommand(cmd, func(scope report.Scope) (documented, bool, error) {
		c, err := report.Cover(a.ctx, a.db, scope)
		return c, c.Complete, err
	})
}

// documented is a result that can be printed as text and HTML, as well as JSON.
type documented interface{ Document() report.Document }

// documentCommand makes cmd print what gather finds about a range, and exit 1 unless that is good.
func (a *app) documentCommand(
	cmd *cobra.Command, gather func(report.Scope) (result documented, good bool, err error),
) *cobra.Command {
	asHTML := cmd.Flags().Bool("html", false, "print one self-contained page")
	device := cmd.Flags().String("device", "", "only the device with this `NAME`; with --html, also its plots")
	a.command(cmd, options{deviceNotEmpty(device), withJSON, withDatabase, withRange, withStreams}, func() error {
		result, good, err := gather(report.Scope{Streams: a.streams, Window: a.window, Device: *device, Zone: a.cfg.Location})
		if err != nil {
			return err
		}
		if *asHTML {
			return cmp.Or(result.Document().WriteHTML(a.out), answer(good))
		}
		a.out.JSON(result)
		a.out.Document(result.Document())
		return answer(good)
	})
	cmd.MarkFlagsMutuallyExclusive("json", "html")
	return cmd
}
