package pipeline

import (
	"context"

	"reckon/internal/decode"
	"reckon/internal/store/archive"
	"reckon/internal/store/devices"
	"reckon/internal/store/facts"
	"reckon/internal/store/ledger"
	"reckon/internal/store/streams"
)

// Transform turns the batch into facts and dead letters by the current rules. It returns
// facts.ErrNotItsTurn if the batch before it is neither transformed nor being transformed.
func (p *Pipeline) Transform(ctx context.Context, stream string, id int64) (ledger.Batch, error) {
	batch, err := p.db.Results(stream).Transform(ctx, id, decode.Rejected, func(w *facts.Writer) error {
		return p.transform(ctx, w)
	})
	return batch, describe("transform", stream, id, err)
}

// transform reads the batch from the archive, decodes each message, and hands what it gave to the writer.
func (p *Pipeline) transform(ctx context.Context, w *facts.Writer) error {
	stream := w.Batch.Stream
	large := w.Batch.Bytes > int64(p.settings.Last().Stream(stream).Batch.MaxBytes)
	if large {
		release, err := archive.LargeBatches.Reserve(ctx, w.Batch.Bytes)
		if err != nil {
			return err
		}
		defer release()
	}
	messages, err := archive.Messages(ctx, w.Tx, w.Batch)
	if err != nil {
		return err
	}
	reader, err := p.takeReader(stream, w.Rules)
	if err != nil {
		return err
	}
	reader.Use(ctx, w.Tx, stream, w.Aliases, messages...)
	seen := observations{sightings: make([]devices.Sighting, 0, min(len(messages), mostObservations))}
	for i := range messages {
		m := &messages[i]
		result, err := reader.Read(m)
		if err != nil {
			return err
		}
		if err := w.Add(ctx, m, result); err != nil {
			return err
		}
		if seen.add(m, result); seen.full() {
			if err := seen.save(ctx, w); err != nil {
				return err
			}
		}
	}
	// The next batch may begin while this one waits for its turn, and can then use the same reader. But a reader
	// holds on to its last message.
	if reader.Release(); !large {
		p.readers.Store(stream, reader)
	}
	return seen.save(ctx, w)
}

// takeReader returns the reader that the stream's last batch left, unless it is in use or has other rules.
func (p *Pipeline) takeReader(stream string, version streams.RulesVersion) (*Reader, error) {
	if left, ok := p.readers.LoadAndDelete(stream); ok && left.(*Reader).readsBy(version) {
		return left.(*Reader), nil
	}
	return NewReader(version)
}
