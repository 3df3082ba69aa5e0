package archive

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

// RowPrint is the fingerprint of a table's row. It is stored, so it must never change.
type RowPrint struct {
	Time int64
	// Payload is a hash, except for its lowest bit.
	Payload uint64
}

const rowPrintBytes = 16

// RowPrintOf returns the fingerprint of a message that has an envelope time.
func RowPrintOf(m *model.Message) RowPrint {
	if code, _ := model.BadRowOf(m.Payload); code != "" {
		return RowPrint{m.ClientTS, xxhash.Sum64(m.Payload) | 1}
	}
	return RowPrint{m.ClientTS, hashCells(m.Payload) &^ 1}
}

// hashCells hashes a row's payload, which is a flat JSON object. It adds up the hashes of the members, so that an
// export with its columns in another order gives the same.
func hashCells(payload []byte) (sum uint64) {
	members := bytes.TrimSuffix(bytes.TrimPrefix(payload, []byte("{")), []byte("}"))
	start, quoted := 0, false
	for i := 0; i < len(members); i++ {
		switch c := members[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			sum += xxhash.Sum64(withoutTrailingZeros(members[start:i]))
			start = i + 1
		}
	}
	return sum + xxhash.Sum64(withoutTrailingZeros(members[start:]))
}

// withoutTrailingZeros makes "a":21.5 of "a":21.50, as a spreadsheet does that saves the file again.
func withoutTrailingZeros(member []byte) []byte {
	if !bytes.HasSuffix(bytes.TrimRight(member, "0123456789"), []byte(".")) {
		return member
	}
	return bytes.TrimSuffix(bytes.TrimRight(member, "0"), []byte("."))
}

// IsBadRow reports whether the row could not be read, so that its time is only its neighbour's.
func (p RowPrint) IsBadRow() bool { return p.Payload&1 != 0 }

// RowRange is the rows of a topic from one envelope time to another, both included.
type RowRange struct {
	Topic            string
	Earliest, Latest int64
}

// RowBlock is a few thousand rows that were imported together.
type RowBlock struct {
	RowRange
	FirstSeq, NextSeq int64
	// SegmentID is set for rows from the first release, which have no stored fingerprints. Digest is set for others.
	SegmentID int64
	Digest    []byte
}

// Blocks returns the blocks that may hold rows of a range. The first release's are found only in the archive, and
// may include what was appended on the same topic meanwhile.
func (s Imports) Blocks(ctx context.Context, r RowRange) ([]RowBlock, error) {
	blocks, err := pg.CollectWide[RowBlock](ctx, s.DB, `
		SELECT topic, first_client_ts, last_client_ts, first_seq, next_seq, 0::bigint, digest FROM reckon.import_rows
		WHERE stream = $1 AND topic = $2 AND last_client_ts >= $3 AND first_client_ts <= $4
		UNION ALL
		SELECT $2, block.*, g.id, NULL FROM reckon.import_rows r
		JOIN reckon.segments g ON g.stream = r.stream AND g.expired_at IS NULL
			AND g.first_seq < r.next_seq AND g.next_seq > r.first_seq,
		LATERAL (
			SELECT min(client_ts), max(client_ts), min(seq), max(seq) + 1 FROM reckon.archive
			WHERE segment_id = g.id AND seq >= r.first_seq AND seq < r.next_seq AND topic = $2 AND client_ts BETWEEN $3 AND $4
			GROUP BY seq / 5000) block
		WHERE r.stream = $1 AND r.topic IS NULL
		ORDER BY first_seq`, s.Stream, r.Topic, r.Earliest, r.Latest)
	if err != nil {
		return nil, fmt.Errorf("look for rows that were imported before: %w", err)
	}
	return blocks, nil
}

// RowPrints returns the fingerprints of a block's rows, always in the same order, or none if it has gone meanwhile.
func (s Imports) RowPrints(ctx context.Context, b RowBlock) (prints []RowPrint, err error) {
	if b.Digest == nil {
		var m model.Message
		rows, _ := s.DB.Query(ctx, `
			SELECT client_ts, reckon.bounded(payload, $5) FROM reckon.archive
			WHERE segment_id = $1 AND seq >= $2 AND seq < $3 AND topic = $4 AND client_ts IS NOT NULL ORDER BY seq`,
			b.SegmentID, b.FirstSeq, b.NextSeq, b.Topic, s.Stream)
		_, err = pgx.ForEachRow(rows, []any{&m.ClientTS, &m.Payload}, func() error {
			prints = append(prints, RowPrintOf(&m))
			return nil
		})
		return prints, err
	}
	var packed []byte
	err = s.DB.QueryRow(ctx, `
		SELECT (SELECT fingerprints FROM reckon.import_rows WHERE stream = $1 AND digest = $2 AND first_seq = $3)`,
		s.Stream, b.Digest, b.FirstSeq).Scan(&packed)
	for ; len(packed) >= rowPrintBytes; packed = packed[rowPrintBytes:] {
		prints = append(prints, RowPrint{int64(binary.BigEndian.Uint64(packed)), binary.BigEndian.Uint64(packed[8:])})
	}
	return prints, err
}

// OthersWrote reports whether another file has added rows to a range, from a seq on.
func (w *ImportWriter) OthersWrote(ctx context.Context, r RowRange, seq int64) (wrote bool, err error) {
	err = w.log.tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM reckon.import_rows
			WHERE stream = $1 AND topic = $2 AND last_client_ts >= $3 AND first_client_ts <= $4
				AND first_seq >= $5 AND digest <> $6)`,
		w.log.log.stream, r.Topic, r.Earliest, r.Latest, seq, w.file.Digest).Scan(&wrote)
	return wrote, err
}

// RowRangeOf returns the range that holds those of a table's rows which have a time, if any has.
func RowRangeOf(rows []model.Message) (r RowRange, timed bool) {
	for i := range rows {
		r.Add(&rows[i])
	}
	return r, r.Topic != ""
}

// Add widens the range to hold a row, if that has a time. A range that holds none has no topic.
func (r *RowRange) Add(m *model.Message) {
	if m.HasClientTS && r.Topic == "" {
		*r = RowRange{m.Topic, m.ClientTS, m.ClientTS}
	} else if m.HasClientTS {
		r.Earliest, r.Latest = min(r.Earliest, m.ClientTS), max(r.Latest, m.ClientTS)
	}
}

// keepRowPrints stores the fingerprints of rows that have just been archived.
func (w *ImportWriter) keepRowPrints(ctx context.Context, rows []model.Message) error {
	r, timed := RowRangeOf(rows)
	if !timed {
		return nil
	}
	packed := make([]byte, 0, rowPrintBytes*len(rows))
	for i := range rows {
		if p := RowPrintOf(&rows[i]); rows[i].HasClientTS {
			packed = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(packed, uint64(p.Time)), p.Payload)
		}
	}
	_, err := w.log.tx.Exec(ctx, `
		INSERT INTO reckon.import_rows (stream, digest, first_seq, next_seq, topic, first_client_ts, last_client_ts,
			fingerprints)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
		w.log.log.stream, w.file.Digest, rows[0].Seq, w.log.NextSeq, r.Topic, r.Earliest, r.Latest, packed)
	return err
}
