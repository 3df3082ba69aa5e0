package seal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/internal/model"
	"reckon/internal/store/seals"
)

// listedDifferences is how many differences of one stream are described. The rest are counted.
const listedDifferences = 100

// Result is what Verify found.
type Result struct {
	Verified bool `json:"verified"`
	// From and To are the range in whole hours. It means arrival for messages, and their own time for facts.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	// Seal is that of the log as it was verified, and Kept are those that the log was compared with.
	Seal        seals.Seal   `json:"seal"`
	Kept        []seals.Seal `json:"kept_seals"`
	Acts        int64        `json:"acts"`
	Streams     []Checked    `json:"streams"`
	Differences []Difference `json:"differences"`
	// Changes are the entries that change sealed rows or names. With a kept seal, only those that change what it covered.
	Changes []Change `json:"changes"`
}

// Checked counts what was compared with its seal in one stream, and what could not be.
type Checked struct {
	Stream      string `json:"stream"`
	Differences int64  `json:"differences"`
	Messages    int64  `json:"messages"`
	Facts       int64  `json:"facts"`
	Names       int64  `json:"names"`
	// These are parts of Messages and Facts.
	ColdMessages   int64 `json:"cold_messages"`
	FactsAsFound   int64 `json:"facts_sealed_as_found"`
	FactsAfterSeal int64 `json:"facts_sealed_after_kept_seal"`
	// FactsBackdated is the part of FactsAfterSeal whose own hour was over when the kept seal was made.
	FactsBackdated int64 `json:"facts_added_to_sealed_time"`
	// The rest was not compared with a seal.
	ExpiredMessages int64 `json:"expired_messages"`
	DroppedFacts    int64 `json:"dropped_facts"`
	ReplayingFacts  int64 `json:"facts_in_replay"`
	UnsealedFacts   int64 `json:"unsealed_facts"`
	// UnsealedMessages are those at the end of the stream, whenever they arrived.
	UnsealedMessages int64 `json:"unsealed_messages"`

	// failed holds the hours of all differences, listed or not.
	failed []seals.Span
}

// Subject is what a difference is in.
type Subject string

// The subjects.
const (
	InSeal     Subject = "seal"
	InLog      Subject = "log"
	InActs     Subject = "acts"
	InNames    Subject = "names"
	InMessages Subject = "messages"
	InFacts    Subject = "facts"
	InColdFile Subject = "cold_file"
	// InLedger is for rows that did not meet the ledger when they were sealed, and for the list of cold files.
	InLedger Subject = "ledger"
)

// Difference is one way in which the database is not as it was sealed. Fields that do not apply or are not known are
// left out.
type Difference struct {
	Subject Subject   `json:"subject"`
	Stream  string    `json:"stream,omitempty"`
	Hour    time.Time `json:"hour,omitzero"`
	// Seqs is the sealed range that it lies in, and Seq the one message concerned.
	Seqs   *Seqs  `json:"seqs,omitempty"`
	Seq    *int64 `json:"seq,omitempty"`
	Device string `json:"device,omitempty"`
	Signal string `json:"signal,omitempty"`
	Text   string `json:"text"`
}

// Seqs is the messages from First up to Next.
type Seqs struct {
	First int64 `json:"first"`
	Next  int64 `json:"next"`
}

func seqsOf(r seals.Range) *Seqs { return &Seqs{r.FirstSeq, r.NextSeq} }

func (s Seqs) String() string {
	if s.Next == s.First+1 {
		return fmt.Sprint("seq ", s.First)
	}
	return fmt.Sprintf("seq %d to %d", s.First, s.Next-1)
}

// Change is the entries of one stream that have the same cause.
type Change struct {
	Stream string `json:"stream"`
	// Kind is that of the act, or else retention or mended.
	Kind string `json:"kind"`
	// At is when the first of the entries was written.
	At time.Time `json:"at"`
	model.Signature
	Detail string `json:"detail"`
	// Entries are positions in the log. A replay that is under way may have none yet.
	Entries []int64 `json:"entries"`
	// From and To bound the hours concerned, and Seqs the sealed ranges.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
	Seqs *Seqs     `json:"seqs,omitempty"`
	// Signals are the ids of those that were renamed or removed.
	Signals []int64 `json:"signals,omitempty"`
}

func (c *Change) widen(hours seals.Hours, seqs *Seqs) {
	if len(hours) > 0 {
		w := hours.Cover(1)[0].Window()
		c.From = slices.MinFunc([]time.Time{cmp.Or(c.From, w.From), w.From}, time.Time.Compare)
		c.To = slices.MaxFunc([]time.Time{c.To, w.To}, time.Time.Compare)
	}
	if c.Seqs = cmp.Or(c.Seqs, seqs); seqs != nil {
		c.Seqs = &Seqs{min(c.Seqs.First, seqs.First), max(c.Seqs.Next, seqs.Next)}
	}
}

// Of returns the differences that concern a stream, with those of the whole installation.
func (r *Result) Of(stream string) []Difference {
	return slices.DeleteFunc(slices.Clone(r.Differences), func(d Difference) bool {
		return d.Stream != "" && d.Stream != stream
	})
}

// Sentences says what was checked in a stream, and what was not.
func (c Checked) Sentences() []string {
	sentences := []string{fmt.Sprintf("Compared with their seals: %s, %s and the names of %s.",
		english.Plural(int(c.Messages), "message", ""), english.Plural(int(c.Facts), "fact", ""),
		english.Plural(int(c.Names), "signal", ""))}
	for _, part := range []struct {
		count  int64
		format string
	}{
		{c.ColdMessages, "Of the messages, %d were read from cold files."},
		{c.FactsAsFound, "Of the facts, %d were stored before this database had seals, and were sealed as found."},
		{c.FactsAfterSeal, "Of the facts, %d were first sealed after the kept seal, which says nothing about them."},
		{c.FactsBackdated, "Of those, %d claim a time before that seal. `reckon report` lists imports and late readings."},
		{c.ExpiredMessages, "Not checked, since retention has removed them: %d messages."},
		{c.DroppedFacts, "Not checked, since retention has removed them: %d facts."},
		{c.ReplayingFacts, "Not checked, since a replay is changing their range: %d facts."},
		{c.UnsealedFacts, "Not checked, since they are not sealed yet: %d facts."},
		{c.UnsealedMessages, "Not checked, since they are not sealed yet: the stream's last %d messages. Run `reckon seal`."},
		{c.Differences - listedDifferences, "Beside those listed, there are %d more differences."},
	} {
		if part.count > 0 {
			sentences = append(sentences, fmt.Sprintf(part.format, part.count))
		}
	}
	return sentences
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// AboutKept says what the result is worth against somebody who can rewrite the database.
func (r *Result) AboutKept() string {
	if len(r.Kept) == 0 {
		return "The log itself was not compared with a seal from outside the database; `reckon verify --seal` does that."
	}
	if slices.ContainsFunc(r.Differences, func(d Difference) bool { return d.Subject == InSeal }) {
		return "THE LOG DOES NOT MATCH THE KEPT SEAL."
	}
	text, which := fmt.Sprintf("The log matches the kept seal of %s.", stamp(r.Kept[0].At)), "it"
	if n := len(r.Kept); n > 1 {
		text = fmt.Sprintf("The log matches the %d kept seals from %s to %s.", n, stamp(r.Kept[0].At), stamp(r.Kept[n-1].At))
		which = "one of them"
	}
	if len(r.Changes) == 0 {
		text += " No later entry changes what " + which + " covered."
	}
	if slices.ContainsFunc(r.Streams, func(c Checked) bool { return c.FactsBackdated > 0 }) {
		text += " Readings have since been added to the time before " + which + "."
	}
	return text
}

// Concerns says which rows a change is about.
func (c Change) Concerns(show func(time.Time) string) string {
	var parts []string
	if c.Seqs != nil {
		parts = append(parts, "within "+c.Seqs.String())
	}
	if !c.From.IsZero() {
		parts = append(parts, "from "+show(c.From)+" to "+show(c.To))
	}
	if len(c.Signals) > 0 {
		parts = append(parts, english.Plural(len(c.Signals), "signal's name", "signals' names"))
	}
	if len(c.Entries) == 0 {
		parts = append(parts, "under way")
	}
	return strings.Join(parts, ", ")
}
