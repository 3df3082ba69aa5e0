package pipeline

import (
	"context"
	"fmt"
	"time"

	"reckon/internal/decode"
	"reckon/internal/message"
	"reckon/internal/store"
)

// streamReader reads one stream's messages, and keeps its compiled rules and metadata from batch to
// batch. store.Results lets one batch at a time use it.
type streamReader struct {
	history      store.History
	reader       *decode.Reader
	rulesVersion int
}

func (p *Pipeline) reader(stream string) *streamReader {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.readers[stream] == nil {
		p.readers[stream] = &streamReader{}
	}
	return p.readers[stream]
}

func (r *streamReader) use(version store.RulesVersion) error {
	if version.Version == r.rulesVersion {
		return nil
	}
	rules, err := version.Rules()
	if err != nil {
		return err
	}
	decoder, err := decode.Compile(rules)
	if err != nil {
		return fmt.Errorf("this build cannot use version %d of the rules: %w", version.Version, err)
	}
	r.reader, r.rulesVersion = decoder.NewReader(&r.history), version.Version
	return nil
}

// read returns a result that is valid until the next read.
func (r *streamReader) read(m *message.Message) (*decode.Result, error) {
	r.history.MoveTo(m.Seq)
	result, err := r.reader.Read(m)
	if err == nil {
		r.history.Pass(m)
	}
	return result, err
}

// Transform turns the batch into facts and dead letters by the current rules. It returns
// store.ErrNotItsTurn while the batch before it is not transformed.
func (p *Pipeline) Transform(ctx context.Context, stream string, id int64) (store.Batch, error) {
	reader := p.reader(stream)
	batch, err := p.db.Results(stream).Transform(ctx, id, func(w *store.BatchWriter) error {
		if err := reader.use(w.Rules); err != nil {
			return err
		}
		messages, err := w.Messages(ctx, &reader.history)
		if err != nil {
			return err
		}
		var seen observations
		for i := range messages {
			m := &messages[i]
			result, err := reader.read(m)
			if err != nil {
				return err
			}
			if err := w.Add(ctx, m, result); err != nil {
				return err
			}
			if err := seen.add(ctx, w, m, result); err != nil {
				return err
			}
		}
		return seen.save(ctx, w)
	})
	return batch, describe("transform", stream, id, err)
}

// observations is what live messages say about their senders. A replay adds nothing to it.
type observations struct {
	counts   []count
	rebirths map[string]time.Time
}

func (o *observations) add(ctx context.Context, w *store.BatchWriter, m *message.Message, result *decode.Result) error {
	if err := w.Sight(ctx, m, result.Sightings); err != nil {
		return fmt.Errorf("note the devices: %w", err)
	}
	for _, counter := range result.Counters {
		o.counts = append(o.counts, count{counter, m.ArrivedAt})
	}
	if result.Rebirth != "" {
		if o.rebirths == nil {
			o.rebirths = map[string]time.Time{}
		}
		o.rebirths[result.Rebirth] = m.ArrivedAt
	}
	const mostHeld = 50_000
	if len(o.counts) >= mostHeld {
		return o.save(ctx, w)
	}
	return nil
}

func (o *observations) save(ctx context.Context, w *store.BatchWriter) error {
	if err := w.SaveSightings(ctx); err != nil {
		return fmt.Errorf("note the devices: %w", err)
	}
	if err := saveCounts(ctx, w, o.counts); err != nil {
		return fmt.Errorf("follow the producers' counters: %w", err)
	}
	if len(o.rebirths) > 0 {
		if err := w.RequestRebirths(ctx, o.rebirths); err != nil {
			return fmt.Errorf("ask for Sparkplug births: %w", err)
		}
	}
	*o = observations{}
	return nil
}
