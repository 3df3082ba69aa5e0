package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/cli/output"
	"reckon/internal/repair/drop"
	"reckon/internal/store/names"
)

func dropCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drop STREAM --yes",
		Short: "Remove a stream that has left the config, or with --signals its empty signals",
		Long:  "It first says what it will remove, and cannot be undone. The list of acts and the seals' log stay.",
		Args:  arguments(0, 1),
	}
	var request drop.Request
	signals := cmd.Flags().Bool("signals", false,
		"keep the stream, and remove its signals that have neither facts nor rollups")
	cmd.Flags().StringVar(&request.Device, "device", "", "with --signals, only those of the device with this `NAME`")
	cmd.Flags().BoolVar(&request.KeepCold, "keep-cold", false, "leave the stream's files in cold storage")
	yes := cmd.Flags().Bool("yes", false, "really remove it")
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be removed, and write nothing")
	cmd.MarkFlagsMutuallyExclusive("signals", "keep-cold")
	check := checking(func() error {
		switch {
		case len(a.args) == 1 && a.given("stream") && a.stream != a.args[0]:
			return errors.New("--stream and the argument name different streams; give only one")
		case *signals:
		case len(a.args) == 0:
			return errors.New("say what to drop: `reckon drop STREAM --yes`, or `reckon drop --signals --yes`")
		case a.given("device"):
			return errors.New("--device goes only with --signals; without that, the whole stream would be dropped")
		}
		return nil
	})
	shared := options{
		withJSON, withSignature, {addFlags: addStreamFlag}, check, deviceNotEmpty(&request.Device), withDatabase,
	}
	return a.command(cmd, shared, func() error {
		request.Reason = a.reason
		if len(a.args) == 1 {
			a.stream = a.args[0]
		} else if err := a.resolveStream(); err != nil {
			return err
		}
		if request.Stream = a.stream; *signals {
			return a.dropSignals(request, *yes)
		}
		return a.dropStream(request, *yes)
	})
}

var errNotConfirmed = errors.New("nothing was removed; add --yes to go ahead")

func previewOf(request drop.Request) drop.Request {
	request.DryRun = true
	return request
}

func (a *app) dropStream(request drop.Request, yes bool) error {
	had, err := a.act().DropStream(a.ctx, a.cfg, previewOf(request))
	if errors.Is(err, drop.ErrColdUnreachable) {
		return fmt.Errorf("%w; run this where they can be, or add --keep-cold to leave them", err)
	} else if err != nil {
		return err
	}
	a.out.Linef("This removes the stream %s for good, with its rules, books and rollups, and:",
		output.StreamLabel(a.stream))
	a.out.Linef("  %s in PostgreSQL, of which %d have not been read", output.Count(had.Messages, "message"), had.Waiting)
	a.out.Linef("  %s with %s", output.Count(had.Devices, "device"), output.Count(had.Signals, "signal"))
	a.out.Linef("  %s, less any that retention has dropped", output.Count(had.Facts, "fact"))
	a.out.Linef("  %s", output.Count(had.DeadLetters, "dead letter"))
	if had.Deleted > 0 {
		a.out.Linef("  %s in %s", output.Count(had.Deleted, "cold file"), had.Folder)
	}
	if had.Tokens > 0 {
		a.out.Linef("It revokes %s for this stream.", output.Count(had.Tokens, "token"))
	}
	if had.Kept > 0 {
		a.out.Linef("It leaves %s in %s, which must be empty before the name is used again.",
			output.Count(had.Kept, "cold file"), had.Folder)
	}
	switch {
	case request.DryRun:
		a.out.Linef("Nothing was written.")
	case !yes:
		return errNotConfirmed
	default:
		if had, err = a.act().DropStream(a.ctx, a.cfg, request); err != nil {
			return err
		}
		a.out.Linef("Dropped the stream %s.", output.StreamLabel(a.stream))
	}
	a.out.JSON(struct {
		Stream string `json:"stream"`
		DryRun bool   `json:"dry_run"`
		drop.Removal
	}{a.stream, request.DryRun, had})
	return nil
}

// listedEmptySignals bounds the text form. The JSON has them all.
const listedEmptySignals = 50

func (a *app) dropSignals(request drop.Request, yes bool) error {
	empty, err := a.act().DropSignals(a.ctx, previewOf(request))
	if err != nil {
		return err
	}
	if len(empty) > 0 {
		a.out.Linef("This removes %s with neither facts nor rollups:", output.Count(len(empty), "signal"))
		t := a.out.Table("DEVICE", "SIGNAL")
		for _, s := range empty[:min(len(empty), listedEmptySignals)] {
			t.Row(s.Device, s.Name)
		}
		if t.End(); len(empty) > listedEmptySignals {
			a.out.Linef("There are %d more, which --dry-run --json lists.", len(empty)-listedEmptySignals)
		}
	}
	switch {
	case len(empty) == 0:
		a.out.Linef("No signal is without both facts and rollups.")
	case request.DryRun:
		a.out.Linef("Nothing was written.")
	case !yes:
		return errNotConfirmed
	default:
		if empty, err = a.act().DropSignals(a.ctx, request); err != nil {
			return err
		}
		a.out.Linef("Dropped %s.", output.Count(len(empty), "signal"))
	}
	a.out.JSON(struct {
		Stream  string         `json:"stream"`
		DryRun  bool           `json:"dry_run"`
		Signals []names.Signal `json:"signals"`
	}{a.stream, request.DryRun, empty})
	return nil
}
