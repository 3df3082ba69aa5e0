package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"reckon/internal/act"
	"reckon/internal/cli/output"
	"reckon/internal/config"
	"reckon/internal/flow"
	"reckon/internal/model"
	"reckon/internal/repair/replay"
	"reckon/internal/store/replays"
	"reckon/internal/store/streams"
)

func replayCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay",
		Short: "Read archived messages again by the current rules, and replace their facts",
		Long: "Edit the rules, preview with --dry-run, run `reckon apply`, then replay. " +
			"A message must meet every selector that is given.\n" +
			"--from and --to mean arrival time. The replay runs in the worker, so Ctrl-C only stops following it.\n" +
			"Exits 1 if the replay is cancelled, or a batch still does not balance.",
		Example: `  reckon replay --dead-letters --dry-run
  reckon replay --from 21d --topic 'plant/+/oven/#' --reason 'The scale was wrong.'`,
	}
	cmd.AddCommand(
		listReplaysCommand(a),
		oneReplayCommand(a, "follow [ID]", "Follow a replay, or show how it ended", a.followReplay),
		oneReplayCommand(a, "cancel [ID]", "Stop a replay; what it has replaced stays replaced",
			a.cancelReplay, withSignature),
	)
	var s model.Selection
	flags := cmd.Flags()
	fromSeq := flags.Int64("from-seq", 0, "the `SEQ` of the start, included")
	toSeq := flags.Int64("to-seq", 0, "the `SEQ` of the end, excluded")
	flags.StringVar(&s.Topic, "topic", "", "only messages that match this MQTT `FILTER`")
	flags.BoolVar(&s.DeadLetters, "dead-letters", false, "only messages that have an open dead letter")
	flags.BoolVar(&s.Dismissed, "dismissed", false, "like --dead-letters, but also those that were dismissed")
	flags.StringVar(&s.Device, "device", "", "only messages with an open dead letter of the device with this `NAME`")
	flags.StringVar(&s.Code, "code", "", "only messages with an open dead letter that has this `CODE`")
	flags.BoolVar(&s.All, "all", false, "every message")
	flags.BoolVar(&s.Partial, "partial", false, "go on although some of the range has expired, or its facts were dropped")
	dryRun := flags.Bool("dry-run", false, "say what the file's rules would change, and write nothing")
	detach := flags.Bool("detach", false, "start the replay, and do not follow it")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "detach")
	return a.command(cmd, options{withJSON, withSignature, withDatabase, withStream, withRange}, func() error {
		s.From, s.To = a.window.From, a.window.To
		if a.given("from-seq") {
			s.FromSeq = fromSeq
		}
		if a.given("to-seq") {
			s.ToSeq = toSeq
		}
		if err := replay.CheckSelection(s); err != nil {
			return err
		}
		request := replays.Request{Stream: a.stream, Selection: s, Signature: a.signature()}
		if *dryRun {
			return a.previewReplay(request)
		}
		return a.startReplay(request, *detach)
	})
}

func (a *app) previewReplay(request replays.Request) error {
	meter := output.NewReplayMeter(a.stderr)
	r, err := replay.Preview(a.ctx, a.db, request, new(a.cfg.Streams[a.stream].Rules), meter.Show)
	meter.Clear()
	if err == nil {
		a.out.Replay(r)
	}
	return err
}

func (a *app) startReplay(request replays.Request, detach bool) error {
	if err := a.loadConfig(config.NeedDatabase | config.NeedTemporal); err != nil {
		return err
	}
	installation, err := a.db.Installation(a.ctx)
	if err != nil {
		return err
	}
	temporal, err := flow.NewClient(a.cfg.Temporal, installation, a.log)
	if err != nil {
		return err
	}
	defer temporal.Close()
	r, err := a.act().StartReplay(a.ctx, act.ReplayRequest{
		Request: request, Temporal: temporal, RequireTemporal: true,
		ExpectedRules: func(current streams.RulesVersion) bool { return current.Equals(a.cfg.Streams[a.stream].Rules) },
	})
	if other, ok := errors.AsType[act.OtherRulesError](err); ok {
		return fmt.Errorf("the rules of stream %s in %s differ from the current ones (version %d); "+
			"preview the file's with --dry-run, and run `reckon apply` first", a.stream, a.cfg.File, other.Current)
	} else if err != nil {
		return err
	}
	if !detach {
		return a.followReplay(r)
	}
	a.out.Replay(r)
	return nil
}
