package cli

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"reckon/internal/config"
	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/text/timearg"
)

func addStreamFlag(a *app, flags *pflag.FlagSet) {
	flags.StringVar(&a.stream, "stream", "", "the stream's `NAME`; optional when there is only one")
}

func addOnlyStreamFlag(a *app, flags *pflag.FlagSet) {
	flags.StringVar(&a.stream, "stream", "", "only the stream with this `NAME`")
}

// limitFlag adds --limit. The function gives its value, with 0 turned into more than there can be.
func limitFlag(cmd *cobra.Command, initial uint, what string) func() int {
	limit := cmd.Flags().Uint("limit", initial, "at most `N` "+what+"; 0 is all")
	return func() int { return int(min(cmp.Or(*limit, math.MaxInt32), math.MaxInt32)) }
}

// durationFlag adds a length of time, which may be in days.
func durationFlag(cmd *cobra.Command, name string, initial time.Duration, usage string) *rules.Duration {
	length := new(rules.Duration)
	cmd.Flags().TextVar(length, name, rules.Duration(initial), usage)
	if initial == 0 {
		cmd.Flags().Lookup(name).DefValue = "" // The help would give "0s" as the default.
	}
	return length
}

// rangeFlags is --from and --to as they were typed. They are read once the config, and so the zone, is known.
type rangeFlags struct{ from, to string }

func (r *rangeFlags) add(flags *pflag.FlagSet) {
	const forms = ": a `TIME` in RFC 3339, a date, or an age such as 90m or 3d"
	flags.StringVar(&r.from, "from", "", "the start, included"+forms)
	flags.StringVar(&r.to, "to", "", "the end, excluded"+forms)
}

// resolve leaves an end open if its flag was not given.
func (r *rangeFlags) resolve(cfg *config.Config) (w model.Window, err error) {
	now := time.Now()
	if r.from != "" {
		if w.From, err = timearg.Parse(r.from, cfg.Location, now); err != nil {
			return w, fmt.Errorf("--from %w", err)
		}
	}
	if r.to != "" {
		if w.To, err = timearg.Parse(r.to, cfg.Location, now); err != nil {
			return w, fmt.Errorf("--to %w", err)
		}
	}
	if !w.From.IsZero() && !w.To.IsZero() && !w.From.Before(w.To) {
		err = fmt.Errorf("--from %s is not before --to %s; a range includes its start and excludes its end", r.from, r.to)
	}
	return w, err
}
