// Package seals keeps the hash log, and reads the digests that go into it. Package repair/seal decides what is sealed,
// and verifies it.
//
// The log is a Merkle tree as in RFC 6962, over entries of JSON. What is hashed is stored, so no key of an entry and no
// encoding of a row ever changes.
package seals

import (
	"maps"
	"time"
)

// Kind is what an entry is about.
type Kind string

// The kinds. An entry about rows or names that an earlier one has sealed is a change, and names the act behind it.
const (
	KindStart  Kind = "start"
	KindRows   Kind = "rows"
	KindNames  Kind = "names"
	KindAct    Kind = "act"
	KindExpiry Kind = "expiry"
	KindDrop   Kind = "drop"
	// KindEnd says that a stream was dropped. Later entries are about a new one of the same name.
	KindEnd Kind = "end"
	// KindFile gives the digest of a cold file that an act has written again, or none for one that was written off.
	KindFile  Kind = "file"
	kindIndex Kind = "index"
)

// Entry is one record of the log. Which fields it has depends on its kind.
type Entry struct {
	Position int64     `json:"-"`
	Kind     Kind      `json:"kind"`
	At       time.Time `json:"at"`
	Stream   string    `json:"stream,omitempty"`
	// AsFound marks what was stored before the database had seals.
	AsFound bool `json:"as_found,omitempty"`
	// Changes is the position of the entry that first sealed these rows, and Cause the id of the act that changed them.
	Changes int64 `json:"changes,omitempty"`
	Cause   int64 `json:"cause,omitempty"`

	Installation string `json:"installation,omitempty"`

	Range Range `json:"range,omitzero"`
	// Messages are by hour of arrival, and Facts by hour of fact time. A change lists only the hours that it changes.
	Messages Cells  `json:"messages,omitempty"`
	Facts    Cells  `json:"facts,omitempty"`
	Doubt    *Doubt `json:"doubt,omitempty"`
	// Cleared holds the hours of a doubt that ends with this entry.
	Cleared Hours `json:"cleared,omitempty"`

	Names []Name `json:"names,omitempty"`
	Act   *Act   `json:"act,omitempty"`

	Removal *Removal `json:"removal,omitempty"`
	// Files are the cold files of an expiry. An act that rewrites one lists it again.
	Files []File `json:"files,omitempty"`
	// Hours are those that a removal or the block before an index is about.
	Hours Hours `json:"hours,omitempty"`
	// Timeless holds the positions of that block's entries which matter to every range of time.
	Timeless []int64 `json:"timeless,omitempty"`
}

// Range is some adjoining batches of one segment. Facts are found by their batch keys, which outlast the ledger's rows.
type Range struct {
	FirstSeq int64 `json:"first_seq"`
	NextSeq  int64 `json:"next_seq"`
	FirstKey int64 `json:"first_key"`
	LastKey  int64 `json:"last_key"`
	Segment  int64 `json:"segment"`
}

// Doubt says that rows did not meet the ledger when they were sealed.
type Doubt struct {
	Hours Hours  `json:"hours"`
	Text  string `json:"text"`
}

// Removal is what retention checked against the seals and then let go: the messages below NextSeq, or those of their
// facts that lie before an hour.
type Removal struct {
	NextSeq int64 `json:"next_seq"`
	Before  Hour  `json:"before,omitempty"`
	// Begun marks the entry that comes before the first fact is deleted. Another follows the last.
	Begun bool `json:"begun,omitempty"`
	// Age is the setting that retention went by. It is empty for the files of a refill.
	Age string `json:"age"`
}

// Touches returns the hours that the entry is about.
func (e *Entry) Touches() Hours {
	hours := e.Hours.With(e.Cleared, e.Messages.Hours(), e.Facts.Hours())
	if e.Doubt != nil {
		hours = hours.With(e.Doubt.Hours)
	}
	return hours
}

// fitsItsKind is false for an entry that would take effect as one kind, and be listed as another or not at all.
func (e *Entry) fitsItsKind() bool {
	return (e.Act != nil) == (e.Kind == KindAct) && (e.Removal != nil) == (e.Kind == KindExpiry || e.Kind == KindDrop)
}

func (e *Entry) isTimeless() bool {
	return e.Kind != KindRows && e.Kind != KindExpiry && e.Kind != KindDrop
}

// ref is the number by which the sealer looks the entry up.
func (e *Entry) ref() int64 {
	switch {
	case e.Act != nil:
		return e.Act.ID
	case len(e.Names) > 0:
		return e.Names[len(e.Names)-1].ID
	case e.Removal != nil:
		return e.Removal.NextSeq
	}
	return e.Range.FirstSeq
}

// Sealed is what the entries about one range come to.
type Sealed struct {
	Range
	// Position is that of the entry which first sealed it.
	Position        int64
	AsFound         bool
	Messages, Facts Cells
	Doubt           *Doubt
	// MessagesCause is the id of the last act that changed its messages, or 0.
	MessagesCause int64
}

// NewSealed starts from the first entry that is known about a range.
func NewSealed(e *Entry) *Sealed {
	s := &Sealed{Range: e.Range, Position: e.Position, AsFound: e.AsFound, Messages: Cells{}, Facts: Cells{}}
	if e.Changes != 0 {
		s.Position = e.Changes
	}
	s.Apply(e)
	return s
}

// Apply takes in a later entry about the range.
func (s *Sealed) Apply(e *Entry) {
	maps.Copy(s.Messages, e.Messages)
	maps.Copy(s.Facts, e.Facts)
	if len(e.Messages) > 0 {
		s.MessagesCause = e.Cause
	}
	if e.Doubt != nil || e.Cleared != nil {
		s.Doubt = e.Doubt
	}
}
