package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
)

// postgresEpoch is 2000-01-01 in Unix microseconds.
const postgresEpoch = 946_684_800_000_000

func postgresMicros(t time.Time) int64 { return t.UnixMicro() - postgresEpoch }

// copyBuffer holds rows in COPY's binary format. pgx's CopyFrom would box every value in an
// interface, which costs more than reading the message did.
type copyBuffer struct{ data []byte }

func (b *copyBuffer) empty() {
	const largestKept = 16 << 20
	if cap(b.data) > largestKept {
		b.data = nil
	}
	b.data = b.data[:0]
}

// copyBytes is about the size of one COPY. More would only take memory.
const copyBytes = 1 << 20

// copyRows writes a row for each item into target, which is a table with its list of columns.
func copyRows[T any](ctx context.Context, tx pgx.Tx, b *copyBuffer, target string, items []T, encode func(*T)) error {
	const header = "PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	for len(items) > 0 {
		b.empty()
		for b.data = append(b.data, header...); len(items) > 0 && len(b.data) < copyBytes; items = items[1:] {
			encode(&items[0])
		}
		b.row(math.MaxUint16)
		if _, err := tx.Conn().PgConn().CopyFrom(ctx, bytes.NewReader(b.data), "COPY "+target+" FROM STDIN (FORMAT binary)"); err != nil {
			b.data = nil // pgx may still be reading it
			return err
		}
	}
	return nil
}

func (b *copyBuffer) row(columns uint16) { b.data = binary.BigEndian.AppendUint16(b.data, columns) }

func (b *copyBuffer) length(n int) { b.data = binary.BigEndian.AppendUint32(b.data, uint32(n)) }

func (b *copyBuffer) null() { b.length(-1) }

func (b *copyBuffer) bigint(v int64) {
	b.length(8)
	b.data = binary.BigEndian.AppendUint64(b.data, uint64(v))
}

func (b *copyBuffer) smallint(v int16) {
	b.length(2)
	b.data = binary.BigEndian.AppendUint16(b.data, uint16(v))
}

func (b *copyBuffer) boolean(v bool) {
	b.length(1)
	b.data = append(b.data, bit(v))
}

func (b *copyBuffer) double(v float64) { b.bigint(int64(math.Float64bits(v))) }

func (b *copyBuffer) instant(t time.Time) { b.bigint(postgresMicros(t)) }

func (b *copyBuffer) text(v string) {
	b.length(len(v))
	b.data = append(b.data, v...)
}

func (b *copyBuffer) textOrNull(v string) {
	if v == "" {
		b.null()
		return
	}
	b.text(v)
}

func (b *copyBuffer) bytea(v []byte) {
	b.length(len(v))
	b.data = append(b.data, v...)
}

func bit(v bool) byte {
	if v {
		return 1
	}
	return 0
}
