package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/rename"
	"reckon/internal/store/names"
)

func renameCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "rename", Short: "Rename or merge a device or a signal, with its whole history", Args: noArguments,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to rename: `reckon rename device OLD NEW` or `reckon rename signal DEVICE OLD NEW`")
		},
	}
	cmd.AddCommand(
		renameOneCommand(a, "device OLD NEW", "Rename a device, or merge it into another", 2),
		renameOneCommand(a, "signal DEVICE OLD NEW", "Rename a signal, or merge it into another of its device", 3),
		listAliasesCommand(a))
	return cmd
}

func renameOneCommand(a *app, use, short string, count int) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: arguments(count, count),
		Long: "Messages that still have the old name follow, and so do replays. Another rename undoes a rename.\n" +
			"A merge is final, and the stream's batches wait while it rewrites facts.",
	}
	var request rename.Request
	cmd.Flags().BoolVar(&request.Merge, "merge", false, "if NEW exists, make the two one for good")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would change, and write nothing")
	return a.command(cmd, options{withJSON, withSignature, withDatabase, withStream}, func() error {
		request.Stream, request.Reason, request.Old, request.New = a.stream, a.reason, a.args[count-2], a.args[count-1]
		if count == 3 {
			if request.Device = a.args[0]; request.Device == "" {
				return errors.New("the device's name is empty; `reckon devices` lists them")
			}
		}
		err := a.rename(request)
		if errors.As(err, new(rename.ExistsError)) {
			return fmt.Errorf("%w; choose another name, or add --merge to make the two one for good", err)
		} else if unknown, is := errors.AsType[rename.UnknownError](err); is && unknown.Now == "" {
			return fmt.Errorf("%w; `reckon devices --search` finds devices, and the view reckon.latest lists signals", err)
		}
		return err
	})
}

func (a *app) rename(request rename.Request) error {
	if request.DryRun || request.Merge {
		preview := request
		preview.DryRun = true
		plan, err := a.act().Rename(a.ctx, preview)
		if err != nil {
			return err
		}
		if request.DryRun || plan.Merged {
			for _, sentence := range plan.Sentences() {
				a.out.Linef("%s", sentence)
			}
		}
		if request.DryRun {
			a.out.JSON(plan)
			a.out.Linef("Nothing was written.")
			return nil
		}
	}
	plan, err := a.act().Rename(a.ctx, request)
	if err != nil {
		return err
	}
	a.out.JSON(plan)
	if plan.Merged {
		a.out.Linef("Merged the %s, and rewrote %s.", plan.What(), output.Count(plan.Rewritten, "fact"))
		return nil
	}
	a.out.Linef("Renamed the %s. %s", plan.What(), plan.WhereMessagesGo())
	return nil
}

func listAliasesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the names in messages that are stored under other names"}
	return a.command(cmd, options{withJSON, withDatabase, withStream}, func() error {
		listed, err := names.Aliases(a.ctx, a.db, a.stream)
		if err != nil {
			return err
		}
		a.out.JSON(map[string][]names.Alias{"aliases": listed})
		if len(listed) == 0 {
			a.out.Linef("Nothing is stored under another name.")
			return nil
		}
		t := a.out.Table("DEVICE AS SENT", "SIGNAL AS SENT", "STORED AS")
		for _, alias := range listed {
			t.Row(alias.SentDevice, cmp.Or(alias.SentSignal, "-"), alias.Name)
		}
		t.End()
		return nil
	})
}
