package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"reckon/internal/store/pg"
)

func traceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace SEQ",
		Short: "Show one message: its bytes, times, batch, rules version, facts and dead letters",
		Args:  arguments(1, 1),
	}
	var seq int64
	check := checking(func() (err error) {
		seq, err = parseSeq(a.args[0])
		return err
	})
	return a.command(cmd, options{withJSON, check, withDatabase, withStream}, func() error {
		trace, err := a.db.Books().Trace(a.ctx, a.stream, seq)
		if errors.Is(err, pg.ErrNotFound) {
			return fmt.Errorf("stream %s has no message with seq %d; `reckon read --tail 1` shows the latest", a.stream, seq)
		} else if err == nil {
			a.out.Trace(trace)
		}
		return err
	})
}

// parseSeq leaves a bit spare, so that counting on from the seq cannot overflow.
func parseSeq(text string) (int64, error) {
	seq, err := strconv.ParseInt(text, 10, 63)
	if err != nil || seq < 0 {
		return 0, fmt.Errorf("%q is not a seq; give a message's number, as `reckon read` shows it", text)
	}
	return seq, nil
}
