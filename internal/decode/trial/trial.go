// Package trial reads messages as the pipeline would, in memory and with no server.
package trial

import (
	"time"

	"reckon/internal/decode"
	"reckon/internal/model"
	"reckon/internal/model/repeat"
	"reckon/internal/model/rules"
)

// Runner is an empty stream that takes messages one by one. It is not safe for concurrent use.
type Runner struct {
	reader  *decode.Reader
	history history
	repeats *repeat.Tracker
	nextSeq int64
}

// NewRunner fails with a *rules.Error if the rules are not valid.
func NewRunner(r rules.Rules) (*Runner, error) {
	decoder, err := decode.Compile(r)
	if err != nil {
		return nil, err
	}
	runner := &Runner{repeats: repeat.NewTracker(r.Limits.RepeatWindow), history: history{window: r.Limits.RepeatWindow}}
	runner.reader = decoder.NewReader(&runner.history)
	return runner, nil
}

// Run returns what m becomes, given the messages run before it. A zero ArrivedAt means now.
func (r *Runner) Run(m model.Message) (Result, error) {
	if m.ArrivedAt.IsZero() {
		m.ArrivedAt = time.Now()
	}
	m.ArrivedAt = m.ArrivedAt.UTC().Truncate(time.Microsecond) // PostgreSQL keeps no finer time.
	m.Seq = r.nextSeq
	r.nextSeq++
	r.repeats.Mark(&m)
	result, err := Read(r.reader, &m)
	r.history.add(m)
	return result, err
}

// Read returns what m becomes with a reader of the caller's, such as one that finds births in the archive.
func Read(reader *decode.Reader, m *model.Message) (Result, error) {
	result, err := reader.Read(m)
	if err != nil {
		return Result{}, err
	}
	return resultOf(reader, result), nil
}
