// Package tiers says what each place that keeps the past holds, how fast it grows at the last day's rate, and which
// setting would help. `reckon doctor` and the console both show it.
package tiers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"reckon/internal/config"
	"reckon/internal/model/rules"
	"reckon/internal/store"
	"reckon/internal/store/cold"
	"reckon/internal/store/compression"
	"reckon/internal/text/spelling"
)

const (
	day  = 24 * time.Hour
	year = 365 * day
	// halfAChunk is how much longer than compression.after the average fact stays a row.
	halfAChunk = 7 * day / 2
)

// These stand in for a row's measured size while a table is so small that empty pages outweigh its rows.
const (
	usualMessageBytes = 340
	usualFactBytes    = 117
	usualRollupBytes  = 370
	usualBatchBytes   = 400
	usualMinuteBytes  = 220
	usualColdBytes    = 45
	usualPackedShare  = 0.1

	enoughRows  = 1000
	enoughBytes = 10e6
)

// Tier is one place, for all streams together.
type Tier struct {
	Name string
	// Daily is the bytes that are added in a day. Limit is where retention holds them, or 0 if it does not.
	Bytes, Daily, Limit int64
	Text, NextStep      string
}

// Survey is every tier, and what stands in their way.
type Survey struct {
	// InDatabase are the tiers in PostgreSQL.
	InDatabase []Tier
	Cold       Tier
	Remarks    []Remark
}

// Remark is something to know. With Warning, a setting does not do what it seems to.
type Remark struct {
	Warning        bool
	Text, NextStep string
}

// tiers is what a Survey is worked out from.
type tiers struct {
	store.Tiers
	packed  compression.Standing
	files   map[string]cold.Holdings
	volumes []store.Volume
	cfg     *config.Config
}

// Read reads statistics and catalogs, and no large table. cfg must be the config in force.
func Read(ctx context.Context, cfg *config.Config, db *store.DB, volumes []store.Volume) (_ Survey, err error) {
	t := tiers{volumes: volumes, cfg: cfg, files: map[string]cold.Holdings{}}
	if t.Tiers, err = db.Examination().Tiers(ctx); err == nil {
		t.packed, err = db.Compression().Standing(ctx, time.Duration(cfg.Compression.After))
	}
	for i := 0; err == nil && i < len(volumes); i++ {
		t.files[volumes[i].Stream], err = db.Cold().Holdings(ctx, volumes[i].Stream)
	}
	return t.survey(), err
}

func (t tiers) survey() Survey {
	s := Survey{InDatabase: []Tier{t.archive(), t.facts(), t.rollups(), t.ledger(), t.books()}, Cold: t.cold()}
	for _, name := range t.cfg.StreamNames() {
		if keep := t.cfg.Streams[name].Retention; keep.Facts > 0 && keep.Archive == 0 {
			s.Remarks = append(s.Remarks, Remark{true, fmt.Sprintf("Stream %s has retention.facts, but drops none: "+
				"a fact stays while its message is in the archive.", name), "Set its retention.archive too."})
		}
	}
	var young []string
	for _, v := range t.volumes {
		if v.Recent < day {
			young = append(young, v.Stream)
		}
	}
	if len(young) > 0 {
		s.Remarks = append(s.Remarks, Remark{Text: "The growth of " + some(young) + " is a guess from less than a day. " +
			"It is too high if the start brought a backlog."})
	}
	if t.packed.OverdueBytes > enoughBytes {
		s.Remarks = append(s.Remarks, Remark{false,
			size(float64(t.packed.OverdueBytes)) + " of old facts are not compressed.",
			"After an upgrade, an import or a replay, wait for schedules.retention. Otherwise the worker's log says why."})
	}
	return s
}

// growth is what the streams add to one tier.
type growth struct {
	// daily is the bytes of all streams in a day, and limit the most that retention lets them come to.
	daily, limit float64
	// endless names the streams that have no limit, the fastest first.
	endless []string
}

// grow takes a stream's recent bytes, and how many days' worth of them stay, which is 0 for all.
func (t tiers) grow(added func(store.Volume) float64, kept func(config.Retention) float64) (g growth) {
	daily := func(v store.Volume) float64 { return v.Daily(added(v)) }
	fastestFirst := func(a, b store.Volume) int { return cmp.Compare(daily(b), daily(a)) }
	for _, v := range slices.SortedStableFunc(slices.Values(t.volumes), fastestFirst) {
		stay := kept(t.cfg.Streams[v.Stream].Retention)
		g.daily, g.limit = g.daily+daily(v), g.limit+daily(v)*stay
		if stay == 0 && added(v) > 0 {
			g.endless = append(g.endless, v.Stream)
		}
	}
	return g
}

func (g growth) String() string {
	switch {
	case g.daily == 0:
		return "nothing was added in the last day"
	case len(g.endless) > 0:
		return fmt.Sprintf("about %s is added a day, with no end set", size(g.daily))
	}
	return fmt.Sprintf("about %s is added a day, until retention holds it at %s", size(g.daily), size(g.limit))
}

func (g growth) tier(name string, bytes int64, text, nextStep string) Tier {
	tier := Tier{Name: name, Bytes: bytes, Daily: int64(g.daily), Text: text, NextStep: nextStep}
	if len(g.endless) == 0 {
		tier.Limit = int64(g.limit)
	}
	return tier
}

func (g growth) inAYear() string { return size(g.daily * days(year)) }

func (g growth) yearly() string {
	if g.daily == 0 {
		return "do not grow at present"
	}
	return "grow by about " + g.inAYear() + " a year"
}

func archiveDays(keep config.Retention) float64 { return days(time.Duration(keep.Archive)) }

func forEver(config.Retention) float64 { return 0 }

func (t tiers) archive() Tier {
	each := rowBytes(t.Archive, usualMessageBytes)
	g := t.grow(func(v store.Volume) float64 { return float64(v.Messages) * each }, archiveDays)
	var nextStep string
	if len(g.endless) > 0 {
		nextStep = "To limit it, set retention.archive for " + some(g.endless) + "."
	}
	text := fmt.Sprintf("The archive takes %s, and %s.", size(float64(t.Archive.Bytes)), g)
	return g.tier("Archive", t.Archive.Bytes, text, nextStep)
}

func (t tiers) facts() Tier {
	each, share, asRows := rowBytes(t.Facts, usualFactBytes), 1.0, days(time.Duration(t.cfg.Compression.After)+halfAChunk)
	if t.compresses() {
		if share = usualPackedShare; t.packed.BytesAsRows > enoughBytes {
			share = min(float64(t.packed.Bytes)/float64(t.packed.BytesAsRows), 1)
		}
	}
	g := t.grow(func(v store.Volume) float64 { return float64(v.Facts) * each }, func(keep config.Retention) float64 {
		if keep.Archive == 0 || keep.Facts == 0 {
			return 0
		}
		age := days(time.Duration(max(keep.Archive, keep.Facts)))
		return min(age, asRows) + max(age-asRows, 0)*share
	})
	bytes := t.Facts.Bytes + t.packed.Bytes
	text, nextStep := "Facts take "+size(float64(bytes)), ""
	if t.packed.BytesAsRows > 0 {
		text += ", of which " + size(float64(t.packed.Bytes)) + " is compressed"
	}
	text += fmt.Sprintf(", and %s.", g)
	if g.daily == 0 {
		return g.tier("Facts", bytes, text, "")
	}
	if t.compresses() {
		text += fmt.Sprintf(" Compression packs a day's facts into about %s.", size(g.daily*share))
	}
	if len(g.endless) > 0 {
		nextStep = "To keep only the rollups of old facts, set retention.facts for " + some(g.endless) + ". "
	}
	return g.tier("Facts", bytes, text, strings.TrimSpace(nextStep+t.compressionAdvice()))
}

func (t tiers) compresses() bool {
	return t.packed.Ability == compression.OwnPolicy || t.packed.Ability == compression.Able && t.cfg.Compression.After > 0
}

func (t tiers) compressionAdvice() string {
	const gain = " would keep old facts in about a tenth of the room."
	switch {
	case t.compresses():
		return ""
	case t.packed.Ability == compression.Able:
		return "Removing `compression: off`" + gain
	case t.packed.Ability == compression.Published:
		return "Without the publication that holds the chunks, compression" + gain
	case t.packed.Ability == compression.ApacheEdition:
		return "TimescaleDB's community edition, in place of the Apache edition," + gain
	}
	return "A hypertable in TimescaleDB's community edition" + gain
}

func (t tiers) rollups() Tier {
	each := rowBytes(t.Rollups, usualRollupBytes)
	g := t.grow(func(v store.Volume) float64 { return float64(v.HourlySignals) * v.Recent.Hours() * each }, forEver)
	text := fmt.Sprintf("Rollups take %s, and %s. They are kept for ever.",
		size(float64(t.Rollups.Bytes)), g.yearly())
	return g.tier("Rollups", t.Rollups.Bytes, text, "")
}

func (t tiers) ledger() Tier {
	// A stream that has more batches than this has little to lose by a longer pause between them.
	const calmPause = rules.Duration(10 * time.Second)
	batch, nextStep := rowBytes(t.Batches, usualBatchBytes), ""
	batches := t.grow(func(v store.Volume) float64 { return float64(v.Batches) * batch }, archiveDays)
	var hasty []string
	for _, v := range t.volumes {
		if v.Batches > int64(v.Recent/time.Duration(calmPause)) && t.cfg.Streams[v.Stream].Batch.Interval < calmPause {
			hasty = append(hasty, v.Stream)
		}
	}
	if len(hasty) > 0 {
		nextStep = fmt.Sprintf("For fewer batches, lengthen batch.interval for %s. Facts then come that much later.",
			some(hasty))
	}
	text := fmt.Sprintf("The ledger takes %s, and %s.", size(float64(t.Batches.Bytes)), batches)
	return batches.tier("Ledger", t.Batches.Bytes, text, nextStep)
}

func (t tiers) books() Tier {
	each := rowBytes(t.Minutes, usualMinuteBytes)
	g := t.grow(func(v store.Volume) float64 { return float64(v.Minutes) * each }, forEver)
	text := fmt.Sprintf("The books take %s, and %s.", size(float64(t.Minutes.Bytes)), g.yearly())
	return g.tier("Books", t.Minutes.Bytes, text, "")
}

func (t tiers) cold() Tier {
	const name = "Cold storage"
	var held cold.Holdings
	for _, of := range t.files {
		held.Files, held.Messages, held.Bytes = held.Files+of.Files, held.Messages+of.Messages, held.Bytes+of.Bytes
	}
	g := t.grow(func(v store.Volume) float64 {
		if t.cfg.Streams[v.Stream].Retention.Archive == 0 {
			return 0
		}
		of := t.files[v.Stream]
		return float64(v.Messages) * rowBytes(store.Holding{Bytes: of.Bytes, Rows: of.Messages}, usualColdBytes)
	}, forEver)
	if t.cfg.ColdStorage.URL == "" {
		return growth{}.tier(name, held.Bytes, "No cold storage is set, so messages that leave the archive are gone.",
			fmt.Sprintf("To keep them for later repairs, set cold_storage. They would take about %s a year.", g.inAYear()))
	}
	return g.tier(name, held.Bytes, fmt.Sprintf("Cold storage takes %s for %s in %s, and grows by about %s a year.",
		size(float64(held.Bytes)), english.Plural(int(held.Messages), "message", ""),
		english.Plural(int(held.Files), "file", ""), g.inAYear()), "")
}

func some(names []string) string { return spelling.FirstFew(names, 5) }

func rowBytes(table store.Holding, usual float64) float64 {
	if table.Rows < enoughRows {
		return usual
	}
	return float64(table.Bytes) / float64(table.Rows)
}

func days(length time.Duration) float64 { return float64(length) / float64(day) }

func size(bytes float64) string { return humanize.Bytes(uint64(bytes)) }
