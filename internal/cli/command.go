package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/internal/config"
)

// An option is something that many commands share: some flags, a step that fills in the app before the command
// runs, or both.
type option struct {
	addFlags func(*app, *pflag.FlagSet)
	prepare  func(*app) error
}

// options are prepared in the order in which they are listed, so withDatabase comes before those that need the config.
type options []option

var (
	// withJSON adds --json, which chooses the form that app.out prints.
	withJSON = option{addFlags: func(a *app, flags *pflag.FlagSet) {
		flags.BoolVar(&a.out.AsJSON, "json", false, "print JSON")
	}}
	// withDatabase sets app.cfg and app.db.
	withDatabase = option{prepare: (*app).openDatabase}
	// withStream adds --stream to a command about one stream, and sets app.stream.
	withStream = option{addStreamFlag, (*app).resolveStream}
	// withStreams adds --stream to a command that otherwise covers them all, and sets app.streams.
	withStreams = option{addOnlyStreamFlag, func(a *app) (err error) {
		a.streams, err = a.reportedStreams(a.stream)
		return err
	}}
	// withConfiguredStreams is withStreams without those that only the database has.
	withConfiguredStreams = option{addOnlyStreamFlag, func(a *app) error {
		if a.stream == "" {
			a.streams = a.cfg.StreamNames()
			return nil
		}
		a.streams = []string{a.stream}
		return a.resolveStream()
	}}
	// withRange adds --from and --to, and sets app.window.
	withRange = option{
		func(a *app, flags *pflag.FlagSet) { a.rangeFlags.add(flags) },
		func(a *app) (err error) {
			a.window, err = a.rangeFlags.resolve(a.cfg)
			return err
		},
	}
	// withSignature adds --reason and --by, for app.reason and app.act.
	withSignature = option{addFlags: func(a *app, flags *pflag.FlagSet) {
		flags.StringVar(&a.reason, "reason", "", "why, as `TEXT` for whoever reads the report")
		flags.StringVar(&a.by, "by", "", "who is responsible, by `NAME` (default your login)")
	}}
)

// withConfig sets app.cfg, for a command that uses the connections in need.
func withConfig(need config.Need) option {
	return option{prepare: func(a *app) error { return a.loadConfig(need) }}
}

// checking refuses bad flags or arguments. Listed before withDatabase, it does so without a connection.
func checking(check func() error) option {
	return option{prepare: func(*app) error { return check() }}
}

// deviceNotEmpty keeps a script's unset variable from widening --device to all devices.
func deviceNotEmpty(device *string) option {
	return option{prepare: func(a *app) error {
		if a.given("device") && *device == "" {
			return errors.New("--device is empty; name a device, or leave the flag out for all")
		}
		return nil
	}}
}

// command makes cmd prepare its options and then call run. Unless cmd says otherwise, it takes no arguments.
func (a *app) command(cmd *cobra.Command, shared options, run func() error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = noArguments
	}
	for _, o := range shared {
		if o.addFlags != nil {
			o.addFlags(a, cmd.Flags())
		}
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a.args, a.given = args, cmd.Flags().Changed
		for _, o := range shared {
			if o.prepare == nil {
				continue
			}
			if err := o.prepare(a); err != nil {
				return err
			}
		}
		return run()
	}
	return cmd
}

// answer ends a command that has printed its result, with exit 1 unless the result is good.
func answer(good bool) error {
	if good {
		return nil
	}
	return errBadAnswer
}
