package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"reckon/internal/repair/erase"
)

func eraseCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase SEQ...",
		Short: "Remove the content of messages, and all that was made from it",
		Long: "It first says what it will remove, and cannot be undone. Each message keeps its seq and its times, so the\n" +
			"books still balance and the seals still verify. The reason stays for good, so do not quote the message in it.",
		Example: "  reckon erase 1841 --dry-run\n  reckon erase 1841 1850 --reason 'A gateway published its password'",
		Args:    cobra.ArbitraryArgs,
	}
	var request erase.Request
	cmd.Flags().BoolVar(&request.DryRun, "dry-run", false, "say what would be removed, and write nothing")
	check := checking(func() error {
		if len(a.args) == 0 {
			return errors.New("say which messages to erase, by the seq that `reckon read` shows")
		}
		for _, arg := range a.args {
			seq, err := parseSeq(arg)
			if err != nil {
				return err
			}
			request.Seqs = append(request.Seqs, seq)
		}
		if request.DryRun {
			return nil
		}
		return a.requireReason()
	})
	return a.command(cmd, options{withJSON, withSignature, check, withDatabase, withStream}, func() error {
		request.Stream, request.Reason = a.stream, a.reason
		return a.erase(request)
	})
}

func (a *app) erase(request erase.Request) error {
	preview := request
	preview.DryRun = true
	plan, err := a.act().Erase(a.ctx, preview)
	if err != nil {
		return err
	}
	a.printErasure(plan)
	if request.DryRun {
		a.out.JSON(plan)
		a.out.Linef("Nothing was written.")
		return nil
	}
	if plan, err = a.act().Erase(a.ctx, request); err != nil {
		return err
	}
	if a.out.JSON(plan); plan.Act != 0 {
		a.out.Linef("Erased %s.", plan.What())
	}
	return nil
}

func (a *app) printErasure(plan erase.Plan) {
	if len(plan.Messages) > 0 {
		t := a.out.Table("SEQ", "ARRIVED", "TOPIC", "BYTES", "FACTS", "DEAD LETTERS", "MESSAGE IS")
		for _, m := range plan.Messages {
			t.Row(m.Seq, a.out.Time(m.ArrivedAt), cmp.Or(m.Topic, "-"), m.Bytes, m.Facts, m.DeadLetters, m.Custody)
		}
		t.End()
	}
	for _, sentence := range plan.Sentences() {
		a.out.Linef("%s", sentence)
	}
}
