package importer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"reckon/internal/message"
	"reckon/internal/store"
	"reckon/internal/streamtime"
)

// Result is what one run did.
type Result struct {
	// Progress covers every run of this file.
	Progress store.ImportProgress
	// Added and Adjusted count this run's messages.
	Added, Adjusted int64
}

var errChanged = errors.New("the file changed while it was being imported; import a copy that nothing writes to")

// Run archives the messages that are not in the stream yet. After an error, the result says how far it came,
// and a later run goes on from there.
func (p *Plan) Run(ctx context.Context) (Result, error) {
	r := run{Plan: p, result: Result{Progress: p.Earlier}, seen: message.NewDigest(), ahead: p.checkpoints}
	if p.Earlier.Imported == p.Messages {
		return r.result, nil
	}
	if p.newStream {
		if _, err := p.target.DB.Rules().Introduce(ctx, p.target.Stream, p.target.Rules, p.target.By); err != nil {
			return r.result, err
		}
	}
	err := p.source.Each(ctx, "importing", func(m *message.Message, line int) error { return r.add(ctx, m, line) })
	if err == nil && len(r.ahead) > 0 {
		err = p.source.fault(errChanged)
	}
	return r.result, err
}

// run gathers messages into the chunks that Check cut.
type run struct {
	*Plan
	result Result
	seen   *message.Digest
	ahead  []checkpoint

	offset int64
	chunk  []message.Message
	lines  []int
}

func (r *run) add(ctx context.Context, m *message.Message, line int) error {
	if len(r.ahead) == 0 {
		return r.source.fault(errChanged)
	}
	r.seen.Add(m)
	r.chunk, r.lines = append(r.chunk, *m), append(r.lines, line)
	end := r.ahead[0]
	if r.offset+int64(len(r.chunk)) < end.messages {
		return nil
	}
	if !bytes.Equal(r.seen.Sum(), end.digest) {
		return r.source.fault(errChanged)
	}
	if end.messages > r.result.Progress.Imported {
		if err := r.commit(ctx); err != nil {
			return err
		}
	}
	clear(r.chunk)
	r.offset, r.ahead, r.chunk, r.lines = end.messages, r.ahead[1:], r.chunk[:0], r.lines[:0]
	return nil
}

func (r *run) commit(ctx context.Context) error {
	file := store.Import{Digest: r.digest(), File: strings.ToValidUTF8(r.source.file.Name, "?"), Messages: r.Messages}
	var added, adjusted int64
	// The stream may have moved on since Check, so it is asked again under its lock.
	admit := func(clock streamtime.Clock, missing []message.Message) error {
		ahead := lookahead{clock: clock}
		for i, line := range r.lines[len(r.lines)-len(missing):] {
			ahead.see(&missing[i], line)
		}
		if added, adjusted = int64(len(missing)), ahead.adjusted; ahead.refusal != nil {
			return r.source.faultAt(ahead.refusedLine, ahead.refusal)
		}
		return nil
	}
	progress, err := r.imports().Append(ctx, r.target.Layout, file, r.offset, r.chunk, admit)
	if _, refused := errors.AsType[*message.LineError](err); refused {
		return err
	} else if err != nil {
		return fmt.Errorf("write to PostgreSQL: %w", err)
	}
	r.result = Result{Progress: progress, Added: r.result.Added + added, Adjusted: r.result.Adjusted + adjusted}
	return nil
}
