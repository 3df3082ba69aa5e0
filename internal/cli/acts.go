package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reckon/internal/store/acts"
)

func actsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "acts",
		Short: "List who changed what, when and why",
		Long:  "Lists all that operators have changed, from the config to names and tokens, oldest first.",
	}
	kind := cmd.Flags().String("kind", "", "only acts of this `KIND`, such as replay or write_off")
	limit := limitFlag(cmd, 0, "of the newest acts")
	return a.command(cmd, options{withJSON, withDatabase, withRange, {addFlags: addOnlyStreamFlag}}, func() error {
		filter := acts.Filter{Stream: a.stream, Kind: acts.Kind(*kind), Window: a.window, Limit: limit()}
		if err := cmp.Or(a.checkActsStream(), a.noteUnknownKind(filter.Kind)); err != nil {
			return err
		}
		listed, err := a.db.Acts().List(a.ctx, filter)
		if err == nil {
			a.printActs(listed)
		}
		return err
	})
}

// checkActsStream also takes a stream that was dropped, since its acts stay.
func (a *app) checkActsStream() error {
	kinds, err := a.db.Acts().Kinds(a.ctx, acts.Filter{Stream: a.stream, OwnOnly: true})
	if err == nil && len(kinds) == 0 {
		_, err = a.reportedStreams(a.stream)
	}
	return err
}

// noteUnknownKind keeps a misspelt kind from passing for proof that there was no such act.
func (a *app) noteUnknownKind(kind acts.Kind) error {
	kinds, err := a.db.Acts().Kinds(a.ctx, acts.Filter{})
	if kind != "" && len(kinds) > 0 && !slices.Contains(kinds, kind) {
		names := make([]string, len(kinds))
		for i, k := range kinds {
			names[i] = string(k)
		}
		a.notes.Linef("No act is of the kind %.60q. The kinds on record are %s.", kind, strings.Join(names, ", "))
	}
	return err
}

func (a *app) printActs(listed []acts.Act) {
	a.out.JSON(map[string][]acts.Act{"acts": listed})
	if len(listed) == 0 {
		a.out.Linef("No acts.")
		return
	}
	t := a.out.Table("AT", "STREAM", "KIND", "BY", "REASON", "WHAT")
	for _, act := range listed {
		t.Row(a.out.Time(act.At), cmp.Or(act.Stream, "-"), act.Kind, act.By, cmp.Or(act.Reason, "-"), act.Detail)
	}
	t.End()
}
