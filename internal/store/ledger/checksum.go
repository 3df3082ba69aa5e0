package ledger

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
	"reckon/internal/store/pghash"
)

// The recount computes each hash here again, with the SQL functions archive_hashes, fact_hash and dead_letter_hash.

// MessageHash is an archived message's share of its batch's checksum. Nulls at the front do not change a hash, so a new
// nullable column goes first, and every row in which it is null keeps its hash.
func MessageHash(m *model.Message) int32 {
	row := pghash.Row(0).TextOrNull(m.SourceText).TextOrNull(string(m.Properties))
	if m.RawTopic != nil {
		row = row.Bytes(m.RawTopic)
	} else {
		row = row.Null()
	}
	if m.HasQoS {
		row = row.Int(int64(m.QoS))
	} else {
		row = row.Null()
	}
	row = row.Int(m.Seq).Int(m.StreamTS).Int(pg.PostgresMicros(m.ArrivedAt))
	if m.HasClientTS {
		row = row.Int(m.ClientTS)
	} else {
		row = row.Null()
	}
	flags := pg.Bit(m.Retain) + 2*pg.Bit(m.Repeat) + 4*pg.Bit(m.RetainedRepeat)
	return row.Int(int64(flags)).Text(m.Topic).Bytes(m.Payload).Sum()
}

// HasHash reports whether a message is the one that was archived with this hash. The first release hashed every message
// as if it had neither a QoS nor a raw topic.
func HasHash(m *model.Message, hash int64) bool {
	if SameShare(int64(MessageHash(m)), hash) {
		return true
	}
	bare := *m
	bare.HasQoS, bare.RawTopic = false, nil
	return SameShare(int64(MessageHash(&bare)), hash)
}

// FactHash is a fact's share of its batch's checksum.
func FactHash(seq, signalID int64, f *model.Fact) int32 {
	row := pghash.Row(0).Int(seq).Int(pg.PostgresMicros(f.Time)).Int(signalID)
	if f.HasValue {
		row = row.Float(f.Value)
	} else {
		row = row.Null()
	}
	return row.Int(int64(f.TimeSource)).TextOrNull(f.Text).TextOrNull(string(f.Quality)).Sum()
}

// DeadLetterHash is a dead letter's share of its batch's checksum.
func DeadLetterHash(seq int64, d *model.DeadLetter) int32 {
	return pghash.Row(0).Int(seq).Text(d.Device).Text(string(d.Code)).Text(d.Reason).Sum()
}

// Marks holds each message's share of a checksum, in order of seq. Only the low 32 bits of either count.
type Marks []byte

// With appends the next message's share.
func (m Marks) With(share int64) Marks { return binary.BigEndian.AppendUint32(m, uint32(share)) }

func (m Marks) has(index int64) bool { return 4*index+4 <= int64(len(m)) }

func (m Marks) at(index int64) int64 { return int64(int32(binary.BigEndian.Uint32(m[4*index:]))) }

func (m Marks) set(index, share int64) { binary.BigEndian.PutUint32(m[4*index:], uint32(share)) }

func (m Marks) match(index, share int64) bool { return m.has(index) && SameShare(m.at(index), share) }

func (m Marks) sum() (sum int64) {
	for i := int64(0); m.has(i); i++ {
		sum += m.at(i)
	}
	return sum
}

// SameShare compares two shares of a checksum.
func SameShare(a, b int64) bool { return uint32(a) == uint32(b) }

// CheckHashes refuses a server on which no batch could ever balance.
func CheckHashes(ctx context.Context, q pg.Querier) error {
	probe := model.Fact{Time: time.Unix(1_700_000_000, 0), Value: 21.5, HasValue: true, Text: "more than twelve bytes"}
	var theirs int32
	err := q.QueryRow(ctx, `
		SELECT reckon.fact_hash(1, $1, 2, $2, 0::smallint, $3, NULL)`, probe.Time, probe.Value, probe.Text).Scan(&theirs)
	if err != nil {
		return fmt.Errorf("try the server's hash functions: %w", err)
	}
	if theirs != FactHash(1, 2, &probe) {
		return errors.New("this server hashes rows differently from Reckon, so the books could not be recounted; " +
			"use PostgreSQL on a little-endian machine")
	}
	return nil
}
