package cold

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"reckon/internal/store/ledger"
)

// Block is a run of whole batches, about as large as one full batch. It is a row group of its file, and one step of a
// replay. Its JSON is stored.
type Block struct {
	FirstSeq   int64 `json:"first_seq"`
	NextSeq    int64 `json:"next_seq"`
	FirstBatch int64 `json:"first_batch"`
	LastBatch  int64 `json:"last_batch"`
	// Messages is 0, and there is no row group, if all were lost and written off.
	Messages     int64 `json:"messages"`
	LastStreamTS int64 `json:"last_stream_ts"`
}

// footer is what a file says of itself, under the key footerKey.
type footer struct {
	Format int     `json:"format"`
	Stream string  `json:"stream"`
	Blocks []Block `json:"blocks"`
}

const (
	footerKey = "reckon"
	// format is raised only if an earlier release would misread the file.
	format = 1
)

var codec = &zstd.Codec{Level: zstd.SpeedBetterCompression}

// Draft is a file that is being made.
type Draft struct {
	footer
	data   bytes.Buffer
	writer *parquet.GenericWriter[row]
}

// NewDraft starts a file of a stream.
func NewDraft(stream string) *Draft {
	d := &Draft{footer: footer{Format: format, Stream: stream}}
	// Large pages let zstd learn the shape of the payloads. Bounds would copy whole payloads into the footer.
	d.writer = parquet.NewGenericWriter[row](&d.data, parquet.Compression(codec), parquet.PageBufferSize(4<<20),
		parquet.WriteBufferSize(0), parquet.SkipPageBounds("payload"), parquet.SkipPageBounds("source_text"),
		parquet.SkipPageBounds("properties"))
	return d
}

// Add appends the next block, and fills in what its messages say of it.
func (d *Draft) Add(b Block, messages []Message) error {
	if b.Messages = int64(len(messages)); b.Messages > 0 {
		b.LastStreamTS = messages[len(messages)-1].StreamTS
	}
	d.Blocks = append(d.Blocks, b)
	rows := make([]row, 0, rowsAtOnce)
	for part := range slices.Chunk(messages, rowsAtOnce) {
		rows = rows[:0]
		for i := range part {
			rows = append(rows, rowOf(&part[i]))
		}
		if _, err := d.writer.Write(rows); err != nil {
			return err
		}
	}
	return d.writer.Flush()
}

const rowsAtOnce = 256

// Bytes is the size of the file so far.
func (d *Draft) Bytes() int { return d.data.Len() }

func (d *Draft) finish() ([]byte, error) {
	text, _ := json.Marshal(d.footer) // Its types cannot fail.
	d.writer.SetKeyValueMetadata(footerKey, string(text))
	err := d.writer.Close()
	return d.data.Bytes(), err
}

// Opened is a file in memory. It is safe for concurrent use, and nobody may change what it returns.
type Opened struct {
	File
	Blocks []Block

	groups []parquet.RowGroup
	// The block that was read last is kept, since pages and traces mostly ask for it again.
	mu       sync.Mutex
	last     int
	messages []Message
}

// parse reads a file's footer. Its errors continue a sentence that starts with the file's name.
func parse(stream string, firstSeq int64, data []byte) (_ *Opened, err error) {
	defer survive(&err)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("is not a whole Parquet file (%w)", err)
	}
	var f footer
	text, _ := file.Lookup(footerKey)
	switch err := json.Unmarshal([]byte(text), &f); {
	case err != nil || len(f.Blocks) == 0:
		return nil, errors.New("was not written by Reckon")
	case f.Format > format:
		return nil, errors.New("was written by a later release of Reckon")
	case f.Stream != stream || f.Blocks[0].FirstSeq != firstSeq:
		return nil, fmt.Errorf("holds stream %q from seq %d, which its name does not say", f.Stream, f.Blocks[0].FirstSeq)
	}
	o := &Opened{Blocks: f.Blocks, last: -1, File: File{Stream: stream, FirstSeq: firstSeq, NextSeq: firstSeq}}
	o.Bytes, o.SHA256 = int64(len(data)), digest(data)
	groups := file.RowGroups()
	for _, b := range f.Blocks {
		var group parquet.RowGroup
		if b.Messages > 0 && len(groups) > 0 && groups[0].NumRows() == b.Messages {
			group, groups = groups[0], groups[1:]
		}
		if b.FirstSeq != o.NextSeq || b.NextSeq <= b.FirstSeq || b.Messages > 0 && group == nil {
			return nil, errors.New("has other rows than its footer says")
		}
		o.groups, o.NextSeq, o.Messages = append(o.groups, group), b.NextSeq, o.Messages+b.Messages
		o.LastStreamTS = max(o.LastStreamTS, b.LastStreamTS)
	}
	return o, nil
}

// survive turns a panic of the Parquet library, which a damaged file can cause, into an error.
func survive(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("is damaged (%v)", failure)
	}
}

// BlockOf returns the index of the block that holds a seq, or of the first if the seq is before the file.
func (o *Opened) BlockOf(seq int64) int {
	return sort.Search(len(o.Blocks)-1, func(i int) bool { return o.Blocks[i].NextSeq > seq })
}

// Read returns the messages of a block, in order.
func (o *Opened) Read(block int) ([]Message, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.last != block {
		messages, err := decode(o.Blocks[block], o.groups[block])
		if err != nil {
			return nil, faultf("the cold file %s %v", o.Name(), err)
		}
		o.last, o.messages = block, messages
	}
	return o.messages, nil
}

func decode(b Block, group parquet.RowGroup) (_ []Message, err error) {
	if group == nil {
		return nil, nil
	}
	defer survive(&err)
	reader := parquet.NewGenericRowGroupReader[row](group)
	defer func() { _ = reader.Close() }()
	messages, rows := make([]Message, 0, b.Messages), make([]row, rowsAtOnce)
	for next := b.FirstSeq; int64(len(messages)) < b.Messages; {
		clear(rows) // The reader would write into the slices that the messages have taken.
		n, err := reader.Read(rows)
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("is damaged (%w)", cmp.Or(err, io.ErrUnexpectedEOF))
		}
		for i := range rows[:n] {
			if rows[i].Seq < next || rows[i].Seq >= b.NextSeq {
				return nil, fmt.Errorf("has seq %d out of order", rows[i].Seq)
			}
			messages, next = append(messages, rows[i].message()), rows[i].Seq+1
		}
	}
	return messages, nil
}

// From returns those of a block's messages whose seq is at least the given one.
func From(messages []Message, seq int64) []Message {
	return messages[sort.Search(len(messages), func(i int) bool { return messages[i].Seq >= seq }):]
}

// Ledger returns the block's batches and entries as its messages say. One that has no row was lost and written off.
func (b Block) Ledger(stream string, messages []Message) *ledger.Range {
	r := &ledger.Range{Stream: stream, FirstSeq: b.FirstSeq, NextSeq: b.NextSeq}
	r.Entries = slices.Repeat(ledger.Entries{ledger.Lost}, int(b.NextSeq-b.FirstSeq))
	r.Batches = []ledger.RangeBatch{{ID: b.FirstBatch, FirstSeq: b.FirstSeq, NextSeq: b.NextSeq, Expired: true}}
	for i := range messages {
		m := &messages[i]
		*r.Entry(m.Seq) = m.Entry
		if last := &r.Batches[len(r.Batches)-1]; last.ID != m.Batch {
			last.NextSeq = m.Seq
			r.Batches = append(r.Batches, ledger.RangeBatch{ID: m.Batch, FirstSeq: m.Seq, NextSeq: b.NextSeq, Expired: true})
		}
	}
	return r
}
