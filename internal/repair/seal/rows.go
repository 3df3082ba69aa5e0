package seal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"reckon/internal/store/acts"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// readers lets PostgreSQL send one group's rows while another's are hashed.
const readers = 2

// comparison is a sealed range with what the tables hold for it.
type comparison struct {
	*seals.Sealed
	messages, facts seals.Cells
}

func (h *history) sortedRanges() []*seals.Sealed {
	return slices.SortedFunc(maps.Values(h.ranges), func(a, b *seals.Sealed) int {
		return cmp.Or(cmp.Compare(a.FirstKey, b.FirstKey), cmp.Compare(a.Position, b.Position))
	})
}

// groups joins adjoining ranges, because a compressed table unpacks days of facts to give those of minutes.
func groups(ranges []*seals.Sealed) (all [][]*seals.Sealed) {
	var rows int64
	for i, s := range ranges {
		size := s.Messages.Rows() + s.Facts.Rows()
		if rows += size; i == 0 || rows > seals.RangeRows || s.Segment != ranges[i-1].Segment ||
			s.FirstKey != ranges[i-1].LastKey+1 || s.FirstSeq != ranges[i-1].NextSeq {
			all, rows = append(all, nil), size
		}
		all[len(all)-1] = append(all[len(all)-1], s)
	}
	return all
}

// checkRows reads every range once. One that seems to differ is read again, in one snapshot with the log's end.
func (h *history) checkRows(ctx context.Context) error {
	var mu sync.Mutex
	again := map[*seals.Sealed]bool{}
	work, working := errgroup.WithContext(ctx)
	work.SetLimit(readers)
	for _, group := range groups(h.sortedRanges()) {
		work.Go(func() error {
			var found []comparison
			err := h.db.Snapshot(working, func(tx pg.Tx) (err error) {
				found, err = h.readGroup(working, tx, group)
				return err
			})
			mu.Lock()
			defer mu.Unlock()
			for _, c := range found {
				if messages, facts := h.differing(c); len(messages)+len(facts) > 0 || c.Doubt != nil {
					again[c.Sealed] = true
				} else {
					h.count(c)
				}
			}
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	for _, group := range groups(slices.DeleteFunc(h.sortedRanges(), func(s *seals.Sealed) bool { return !again[s] })) {
		if err := h.db.Snapshot(ctx, func(tx pg.Tx) error { return h.judgeGroup(ctx, tx, group) }); err != nil {
			return err
		}
	}
	return nil
}

func (h *history) readGroup(ctx context.Context, tx pg.Tx, group []*seals.Sealed) ([]comparison, error) {
	found, ranges := make([]comparison, len(group)), make([]seals.Range, len(group))
	var factHours []seals.Hours
	var anyMessages bool
	for i, s := range group {
		found[i].Sealed, ranges[i], factHours = s, s.Range, append(factHours, s.Facts.Hours())
		anyMessages = anyMessages || len(s.Messages.Hours().Within(h.span)) > 0 && s.NextSeq > h.expired
	}
	facts, err := seals.ReadFacts(ctx, tx, ranges, seals.Hours{}.With(factHours...).Within(h.span))
	messages := make([]seals.Cells, len(group))
	if err == nil && anyMessages && !h.onlyFacts {
		messages, err = seals.ReadMessages(ctx, tx, ranges)
	}
	if err != nil {
		return nil, err
	}
	for i := range found {
		found[i].messages, found[i].facts = messages[i], facts[i]
	}
	return found, nil
}

// differing returns the hours of the span in which a range is not as sealed. Facts in an hour where it has sealed none
// are left to checkStrays.
func (h *history) differing(c comparison) (messages, facts []seals.Hour) {
	if c.messages != nil {
		messages = slices.DeleteFunc(c.Messages.Differing(c.messages), func(hour seals.Hour) bool {
			return !h.span.Holds(hour) || c.NextSeq <= h.expired && c.messages[hour].Rows == 0
		})
	}
	return messages, slices.DeleteFunc(c.Facts.Differing(c.facts), func(hour seals.Hour) bool {
		return !h.span.Holds(hour) || c.Facts[hour].Rows == 0 || h.dropped(c, hour)
	})
}

// dropped reports whether retention accounts for all that a cell lacks.
func (h *history) dropped(c comparison, hour seals.Hour) bool {
	begun, finished := h.dropping(c.Range, hour)
	left := c.facts[hour].Rows
	return begun && (left == 0 || !finished && left < c.Facts[hour].Rows)
}

func (h *history) count(c comparison) {
	if c.NextSeq <= h.expired && c.messages.Rows() == 0 && !h.onlyFacts && len(c.Messages.Hours().Within(h.span)) > 0 {
		h.left = append(h.left, c.Sealed)
	}
	for hour, cell := range c.Messages {
		switch {
		case !h.span.Holds(hour):
		case c.NextSeq <= h.expired && c.messages[hour].Rows == 0:
			h.ExpiredMessages += cell.Rows
			h.noteExcused(seals.KindExpiry, c.Range, hour)
		default:
			h.Messages += cell.Rows
		}
	}
	for hour, cell := range c.Facts {
		if !h.span.Holds(hour) || cell.Rows == 0 {
			continue
		}
		if h.counted[hour] += c.facts[hour].Rows; h.dropped(c, hour) {
			h.DroppedFacts += cell.Rows
			h.noteExcused(seals.KindDrop, c.Range, hour)
			continue
		}
		h.Facts += cell.Rows
		h.FactsAsFound += cell.Rows * int64(pg.Bit(c.AsFound))
		if h.covered > 0 && c.Position >= h.covered {
			h.FactsAfterSeal += cell.Rows
			h.FactsBackdated += cell.Rows * int64(pg.Bit(hour < seals.HourOf(h.keptBefore(c.Position).At)))
		}
	}
}

func (h *history) judgeGroup(ctx context.Context, tx pg.Tx, group []*seals.Sealed) error {
	if err := h.catchUp(ctx, tx); err != nil {
		return err
	}
	found, err := h.readGroup(ctx, tx, group)
	for i := 0; err == nil && i < len(found); i++ {
		err = h.judge(ctx, tx, found[i])
	}
	return err
}

func (h *history) judge(ctx context.Context, tx pg.Tx, c comparison) error {
	messages, facts := h.differing(c)
	counted := c
	if review, open := h.replaying[c.FirstSeq]; open && h.noteReplay(review) {
		facts = slices.DeleteFunc(facts, func(hour seals.Hour) bool { return !slices.Contains(review.Suspects, hour) })
		counted.Sealed = &seals.Sealed{Range: c.Range, Messages: c.Messages}
	}
	h.count(counted)
	if c.Doubt != nil && len(c.Doubt.Hours.Within(h.span)) > 0 {
		h.note(Difference{Subject: InLedger, Seqs: seqsOf(c.Range),
			Text: "Rows had already been changed when they were sealed. " + c.Doubt.Text}, c.Doubt.Hours.Within(h.span))
	}
	var differences []Difference
	for _, hour := range messages {
		differences = append(differences, h.describe(InMessages, c.Range, hour, c.Messages[hour], c.messages[hour]))
	}
	for _, hour := range facts {
		differences = append(differences, h.describe(InFacts, c.Range, hour, c.Facts[hour], c.facts[hour]))
	}
	if len(differences) > 0 && h.Differences < listedDifferences {
		booked, err := seals.ReadBooked(ctx, tx, h.Stream, c.Range)
		var shown *seals.Doubt
		if err == nil && booked.Live {
			shown, err = doubt(ctx, tx, h.Stream, c.Range, booked)
		}
		if err != nil {
			return err
		}
		if shown != nil && shown.Hours.Holds(seals.HourOf(differences[0].Hour)) {
			differences[0].Text += " " + shown.Text
		}
	}
	for _, d := range differences {
		h.note(d, seals.HoursOf([]seals.Hour{seals.HourOf(d.Hour)}))
	}
	return nil
}

// noteReplay lists the replay that is changing a range, and reports whether the log has such a replay.
func (h *history) noteReplay(review seals.Review) bool {
	for _, act := range h.acts {
		if act.Kind == string(acts.Replay) && act.Ref != nil && *act.Ref == review.Replay {
			h.list(cause{act: act.ID}, changeBy(act, act.At), -1).widen(nil, &Seqs{review.FirstSeq, review.NextSeq})
			return true
		}
	}
	return false
}

func (h *history) describe(subject Subject, r seals.Range, hour seals.Hour, sealed, found seals.Cell) Difference {
	d := Difference{Subject: subject, Hour: hour.Time(), Seqs: seqsOf(r)}
	what := "were changed"
	if found.Rows != sealed.Rows {
		what = fmt.Sprintf("number %d, but %d were sealed", found.Rows, sealed.Rows)
	}
	which := fmt.Sprintf("The facts of the hour from %s, out of %s,", stamp(d.Hour), d.Seqs)
	if subject == InMessages {
		which = fmt.Sprintf("The messages that arrived in the hour from %s, out of %s,", stamp(d.Hour), d.Seqs)
	}
	var places []string
	seq, signal := sealed.Locate(found, r)
	if name, known := h.names[signal]; known {
		d.Device, d.Signal, places = name.Device, name.Name, append(places, label(name))
	}
	if seq >= 0 {
		d.Seq, places = &seq, append(places, fmt.Sprint("seq ", seq))
	}
	if d.Text = which + " " + what + "."; len(places) > 0 {
		d.Text += " The difference is in " + strings.Join(places, ", at ") + "."
	}
	return d
}
