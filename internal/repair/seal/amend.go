package seal

import (
	"context"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// Amendment seals what one act does to a stream's names, and to its messages and facts. It refuses
// to touch what is not as sealed, since sealing that again would hide a change by hand.
type Amendment struct {
	tx      pg.Tx
	stream  string
	names   []seals.Name
	entries []seals.Entry
	// unsealed holds the entries for signals that the log has yet to hear of.
	unsealed []seals.Entry
}

// Amend takes the stream's lock, in a transaction that holds its results.
func Amend(ctx context.Context, tx pg.Tx, stream string) (*Amendment, error) {
	if err := seals.LockStream(ctx, tx, stream); err != nil {
		return nil, err
	}
	// What a cancelled replay changed is its own, and not this act's.
	if err := AfterReplay(ctx, tx, stream); err != nil {
		return nil, err
	}
	unsealed, err := seals.UnsealedNames(ctx, tx, stream)
	return &Amendment{tx: tx, stream: stream, unsealed: unsealed}, err
}

func notAsSealed(what string, args ...any) error {
	return model.Refuse(what+", and this would seal the change as good; "+
		"see `reckon verify`, and mend that first", args...)
}

// Rename notes that signals which have the names before will have those after.
func (a *Amendment) Rename(ctx context.Context, before, after []seals.Name) error {
	sealed, err := seals.NameEntries(ctx, a.tx, a.stream)
	if err != nil {
		return err
	}
	known := map[int64]string{}
	for _, e := range append(sealed, a.unsealed...) {
		for _, name := range e.Names {
			known[name.ID] = name.SHA256
		}
	}
	for _, now := range before {
		if known[now.ID] != now.Digest() {
			return notAsSealed("the signal %s was not sealed under that name", label(now))
		}
	}
	a.names = append(a.names, after...)
	return nil
}

// Forget notes that signals are gone, and takes their names out of the log, since a message can put any text into one.
func (a *Amendment) Forget(ctx context.Context, gone []seals.Name) error {
	if err := a.Rename(ctx, gone, nil); err != nil {
		return err
	}
	var sealed []int64
	for _, name := range gone {
		sealed = append(sealed, name.ID)
	}
	for i := range a.unsealed {
		a.unsealed[i].Names = slices.DeleteFunc(a.unsealed[i].Names, func(name seals.Name) bool {
			at := slices.Index(sealed, name.ID)
			if at >= 0 {
				sealed = slices.Delete(sealed, at, at+1)
			}
			return at >= 0
		})
	}
	a.unsealed = slices.DeleteFunc(a.unsealed, func(e seals.Entry) bool { return len(e.Names) == 0 })
	for _, id := range sealed {
		a.names = append(a.names, seals.Name{ID: id, Gone: true})
	}
	return seals.EraseSpellings(ctx, a.tx, a.stream, sealed)
}

// Place is where some facts lie, or with Message the archived message itself, by its arrival.
type Place struct {
	Seq     int64
	Hour    time.Time
	Message bool
}

// Rewrite lets change alter the rows in some places, which are in order of seq. No two calls may have the same hour.
func (a *Amendment) Rewrite(ctx context.Context, places []Place, change func() error) error {
	end, err := seals.End(ctx, a.tx, a.stream)
	if err != nil {
		return err
	}
	first := len(a.entries)
	for len(places) > 0 && places[0].Seq < end.NextSeq {
		ranges, err := seals.Ranges(ctx, a.tx, a.stream, places[0].Seq, places[0].Seq+1, 1)
		if err != nil {
			return err
		}
		if len(ranges) == 0 {
			return notAsSealed("seq %d has rows but no seal", places[0].Seq)
		}
		var hours, arrivals []seals.Hour
		for ; len(places) > 0 && places[0].Seq < ranges[0].NextSeq; places = places[1:] {
			if hour := seals.HourOf(places[0].Hour); places[0].Message {
				arrivals = append(arrivals, hour)
			} else {
				hours = append(hours, hour)
			}
		}
		if err := a.compare(ctx, ranges[0], slices.Compact(hours), arrivals); err != nil {
			return err
		}
	}
	if err := change(); err != nil {
		return err
	}
	for _, e := range a.entries[first:] {
		found, err := seals.ReadFacts(ctx, a.tx, []seals.Range{e.Range}, e.Facts.Hours())
		if err != nil {
			return err
		}
		for hour := range e.Facts {
			e.Facts[hour] = found[0][hour]
		}
		if len(e.Messages) > 0 {
			if found, err = seals.ReadMessages(ctx, a.tx, []seals.Range{e.Range}); err != nil {
				return err
			}
		}
		for hour := range e.Messages {
			e.Messages[hour] = found[0][hour]
		}
	}
	return nil
}

// compare begins the entry for some hours of a range, if they are as sealed.
func (a *Amendment) compare(ctx context.Context, s *seals.Sealed, hours, arrivals []seals.Hour) error {
	found, err := seals.ReadFacts(ctx, a.tx, []seals.Range{s.Range}, seals.HoursOf(hours))
	if err != nil {
		return err
	}
	dropping, err := seals.DroppedBefore(ctx, a.tx, a.stream, s.Range)
	if err != nil {
		return err
	}
	e := changeOf(a.stream, s)
	e.Facts = seals.Cells{}
	for _, hour := range hours {
		switch now, sealed := found[0][hour], s.Facts[hour]; {
		case now == sealed:
			e.Facts[hour] = sealed
		case hour < dropping && now.Rows < sealed.Rows:
			// Retention is part of the way through this hour, and verify expects no digest of the rest.
		default:
			return notAsSealed("the facts of the hour from %s are not as they were sealed", stamp(hour.Time()))
		}
	}
	if len(arrivals) > 0 {
		if found, err = seals.ReadMessages(ctx, a.tx, []seals.Range{s.Range}); err != nil {
			return err
		}
		e.Messages = pick(found[0], arrivals, func(seals.Hour) bool { return true })
	}
	for hour, now := range e.Messages {
		if now != s.Messages[hour] {
			return notAsSealed("the messages of the hour from %s are not as they were sealed", stamp(hour.Time()))
		}
	}
	if len(e.Facts)+len(e.Messages) > 0 {
		a.entries = append(a.entries, e)
	}
	return nil
}

// Seal puts the changes in the log as those of an act. It comes last in the transaction.
func (a *Amendment) Seal(ctx context.Context, act int64) error {
	// Even an act that changes no signal gets an entry, by which verify lists it.
	entries := append(seals.NamesAsEntries(a.stream, a.names), a.entries...)
	if len(entries) == 0 {
		entries = []seals.Entry{{Kind: seals.KindNames, Stream: a.stream}}
	}
	for i := range entries {
		entries[i].Cause = act
	}
	return seals.Append(ctx, a.tx, append(a.unsealed, entries...)...)
}
