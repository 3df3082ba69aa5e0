package seal

import (
	"context"
	"slices"

	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// rangesAtOnce is how many ranges' entries are in memory together.
const rangesAtOnce = 500

// eachRange visits the sealed ranges from a seq on, for as long as visit returns true.
func eachRange(
	ctx context.Context, q pg.Querier, stream string, from int64, visit func(*seals.Sealed) (bool, error),
) error {
	const endless = 1 << 62
	for {
		ranges, err := seals.Ranges(ctx, q, stream, from, endless, rangesAtOnce)
		if err != nil || len(ranges) == 0 {
			return err
		}
		for _, s := range ranges {
			if more, err := visit(s); err != nil || !more {
				return err
			}
			from = max(from, s.NextSeq)
		}
	}
}

// reload takes the stream's lock and returns a range as it then stands, or nil while a replay is changing it.
func reload(ctx context.Context, tx pg.Tx, stream string, r seals.Range) (*seals.Sealed, error) {
	if err := seals.LockStream(ctx, tx, stream); err != nil {
		return nil, err
	}
	open, err := seals.Replaying(ctx, tx, stream)
	if err != nil || slices.ContainsFunc(open, func(o seals.Review) bool { return o.FirstSeq == r.FirstSeq }) {
		return nil, err
	}
	ranges, err := seals.Ranges(ctx, tx, stream, r.FirstSeq, r.FirstSeq+1, 1)
	return append(ranges, nil)[0], err
}

// differences returns an entry that would bring a range's seal up to what the tables hold in a span.
func differences(ctx context.Context, tx pg.Tx, stream string, s *seals.Sealed, span seals.Span) (
	seals.Entry, seals.Booked, error,
) {
	e := changeOf(stream, s)
	now, err := read(ctx, tx, stream, s, true)
	if err != nil {
		return e, now.Booked, err
	}
	released, err := seals.ReleasedBelow(ctx, tx, stream)
	if err != nil {
		return e, now.Booked, err
	}
	if now.Live || s.NextSeq > released {
		e.Messages = pick(now.messages, s.Messages.Differing(now.messages), span.Holds)
	}
	if s.Doubt != nil && len(s.Doubt.Hours.Within(span)) > 0 {
		e.Cleared = s.Doubt.Hours
	}
	facts, err := differingFacts(ctx, tx, stream, s, now.facts)
	e.Facts = pick(now.facts, facts, span.Holds)
	return e, now.Booked, err
}
