// Package cli is the command line: one file per command, listed in commands.go.
//
// command.go has what commands share, and package output prints their results. Results go to stdout, and logs and
// progress to stderr. A command returns errBadAnswer for exit 1. Any other error is printed as one sentence, with
// exit 2.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"reckon/internal/store/pg"
)

const (
	exitFine = iota
	exitBadAnswer
	exitFailed
)

// errBadAnswer means that the command worked and has printed a bad answer: unbalanced books, a firing
// alert, a failed example. Nothing more is printed.
var errBadAnswer = errors.New("the answer is bad")

// Main runs the process's command and returns its exit code. SIGINT or SIGTERM ends the command's
// context, and a second one ends the process.
func Main() int {
	// The machine's zone decides nothing: text goes by the config's, and JSON and logs by UTC.
	time.Local = time.UTC
	// Most of the heap is batches, which hold few pointers, so collecting sooner costs little.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(30)
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		os.Exit(exitFailed)
	}()
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := newApp(ctx, stdin, stdout, stderr)
	root := rootCommand(a)
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	err := root.Execute()
	if a.db != nil {
		a.db.Close()
	}
	err = cmp.Or(a.out.Err, err)
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, errBadAnswer):
		return exitBadAnswer
	case errors.Is(err, context.Canceled) && ctx.Err() != nil:
		a.notes.Linef("reckon: interrupted before it finished")
	case pg.IsUnavailable(err) && !errors.As(err, new(pg.Explanation)):
		a.notes.Linef("reckon: %s; %s", err, pg.Explain(err).NextStep)
	default:
		a.notes.Linef("reckon: %s", err)
	}
	return exitFailed
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:           "reckon",
		Short:         `Reckon takes MQTT messages into PostgreSQL, and can always answer "is all the data in?"`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          noArguments,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetIn(a.stdin)
	root.SetOut(a.out)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("reckon {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.configFlag, "config", "", "the config `FILE` (default $RECKON_CONFIG, or "+defaultConfigFile+")")
	flags.TextVar(&a.logLevel, "log-level", &a.logLevel, "the least `LEVEL` to log: debug, info, warn or error")
	root.AddCommand(commands(a)...)
	leadHelpWithSummary(root)
	refuseUnknownShell(root)
	return root
}
