package pipeline

import (
	"context"
	"fmt"

	"reckon/internal/decode"
	"reckon/internal/model"
	"reckon/internal/model/rules"
	"reckon/internal/store"
	"reckon/internal/store/aliases"
	"reckon/internal/store/archive"
	"reckon/internal/store/facts"
	"reckon/internal/store/pg"
	"reckon/internal/store/streams"
)

// Reader decodes archived messages by one version of the rules, for one goroutine. Live batches and replays
// both use it, so they cannot read a message differently.
type Reader struct {
	archive.History
	archive.Precedents
	decoder *decode.Reader
	rules   streams.RulesVersion
	aliases *aliases.Aliases
	// before is what the message being read gave when it was last read, or nil.
	before *model.Result
}

// NewReader compiles the rules. Call Use before Read, in each transaction.
func NewReader(version streams.RulesVersion) (*Reader, error) {
	rules, err := version.Rules()
	if err != nil {
		return nil, err
	}
	r, err := readerOf(rules)
	if err != nil {
		return nil, fmt.Errorf("this build cannot use version %d of the rules: %w", version.Version, err)
	}
	r.rules = version
	return r, nil
}

// readsBy reports whether the reader has these rules. The number alone does not tell, since it is used again after a
// restore, and by a new stream with the name of a dropped one.
func (r *Reader) readsBy(version streams.RulesVersion) bool {
	return r.rules.Version == version.Version && r.rules.AppliedAt.Equal(version.AppliedAt)
}

func readerOf(by rules.Rules) (*Reader, error) {
	decoder, err := decode.Compile(by)
	if err != nil {
		return nil, err
	}
	r := &Reader{}
	r.Window = int64(by.Limits.RepeatWindow)
	r.decoder = decoder.NewReader(decode.Precedents(r))
	return r, nil
}

// Use makes the reader look earlier messages up through q, and give the stream's names as q sees them. Telling it the
// messages that it is about to read, in order, saves it a search for each repeat among them.
func (r *Reader) Use(
	ctx context.Context, q pg.Querier, stream string, names *aliases.Aliases, messages ...model.Message,
) {
	r.History.Use(ctx, q, stream)
	r.Search(ctx, q, stream, messages)
	r.aliases = names
}

// Aliases returns those of the last Use, or nil.
func (r *Reader) Aliases() *aliases.Aliases { return r.aliases }

// Read returns what a message gives, which is valid until the next Read.
func (r *Reader) Read(m *model.Message) (*model.Result, error) {
	r.MoveTo(m.Seq)
	result, err := r.decoder.Read(m)
	if err == nil {
		r.Pass(m)
		r.aliases.Apply(result)
	}
	return result, err
}

// Reread is Read for a message that has given a result before.
func (r *Reader) Reread(m *model.Message, before *model.Result) (*model.Result, error) {
	r.before = before
	defer func() { r.before = nil }()
	return r.Read(m)
}

// WasNoDuplicate implements decode.Precedents.
func (r *Reader) WasNoDuplicate() bool {
	return r.before != nil && len(r.before.Facts)+len(r.before.DeadLetters) > 0
}

// Rewrite runs fn in a transaction that holds a stream's results, for a replay to replace some of them.
func Rewrite(ctx context.Context, db *store.DB, stream string, fn func(*facts.Writer) error) error {
	return db.Results(stream).Locked(ctx, decode.Rejected, fn)
}
