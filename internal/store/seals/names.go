package seals

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"reckon/internal/store/pg"
)

// Name is what seals cover of a signal, beside its stream. An entry has only its digest, and the text lies beside the
// entry. So an erasure can remove one name, and a kept seal still answers for all the others.
type Name struct {
	ID     int64  `json:"id"`
	Device string `json:"-"`
	Name   string `json:"-"`
	// SHA256 is the Digest, and is set only within an entry.
	SHA256 string `json:"sha256,omitempty" db:"-"`
	// Gone marks a signal that was dropped, erased, or merged into another. It has no digest.
	Gone bool `json:"gone,omitempty" db:"-"`
}

// Digest stands for the id, the device and the name.
func (n Name) Digest() string {
	id := binary.BigEndian.AppendUint64(nil, uint64(n.ID))
	return fmt.Sprintf("%x", sha256.Sum256(appendField(appendField(id, []byte(n.Device)), []byte(n.Name))))
}

const namesPerEntry = 1000

// UnsealedNames returns entries for a stream's new signals, under the names that they were made with. A stream makes
// its signals one transaction at a time, so their ids commit in order.
func UnsealedNames(ctx context.Context, q pg.Querier, stream string) (entries []Entry, err error) {
	for _, asFound := range []bool{true, false} {
		names, err := pg.Collect[Name](ctx, q, `
			SELECT id, coalesce(f.device, s.device), coalesce(f.name, s.name)
			FROM reckon.signals s LEFT JOIN reckon.first_names f USING (id)
			WHERE id IN (
					SELECT id FROM reckon.signals WHERE stream = $1 UNION ALL SELECT id FROM reckon.first_names WHERE stream = $1)
				AND coalesce(f.stream, s.stream) = $1 AND (id <= (SELECT last_signal FROM reckon.seal_start)) = $2
				AND id > (SELECT coalesce(max(ref), 0) FROM reckon.seal_log WHERE stream = $1 AND kind = 'names')
			ORDER BY id`, stream, asFound)
		if err != nil {
			return nil, err
		}
		for _, e := range NamesAsEntries(stream, names) {
			e.AsFound = asFound
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// Names returns the signals that a stream has now.
func Names(ctx context.Context, q pg.Querier, stream string) ([]Name, error) {
	return pg.Collect[Name](ctx, q, `SELECT id, device, name FROM reckon.signals WHERE stream = $1 ORDER BY id`, stream)
}

// NamesAsEntries gives names their digests, and parts them into entries.
func NamesAsEntries(stream string, names []Name) (entries []Entry) {
	for i, name := range names {
		if !name.Gone {
			names[i].SHA256 = name.Digest()
		}
	}
	for some := range slices.Chunk(names, namesPerEntry) {
		entries = append(entries, Entry{Kind: KindNames, Stream: stream, Names: some})
	}
	return entries
}

// NameEntries returns the entries about a stream's names, in order. It takes the database's word.
func NameEntries(ctx context.Context, q pg.Querier, stream string) ([]Entry, error) {
	return readEntries(ctx, q, `stream = $1 AND kind = 'names'`, stream)
}

// spell returns what the column names holds for an entry.
func spell(names []Name) map[int64][2]string {
	texts := map[int64][2]string{}
	for _, name := range names {
		if !name.Gone {
			texts[name.ID] = [2]string{name.Device, name.Name}
		}
	}
	return texts
}

// Spellings returns the names that a stream's signals have had, by their digests. So a text that was changed by hand
// is never found.
func Spellings(ctx context.Context, q pg.Querier, stream string) (map[string]Name, error) {
	names, err := pg.Collect[Name](ctx, q, `
		SELECT key::bigint, coalesce(value ->> 0, ''), coalesce(value ->> 1, '')
		FROM reckon.seal_log, jsonb_each(CASE WHEN jsonb_typeof(names) = 'object' THEN names END)
		WHERE stream = $1 AND kind = 'names' AND key ~ '^[0-9]{1,18}$'`, stream)
	byDigest := map[string]Name{}
	for _, name := range names {
		byDigest[name.Digest()] = name
	}
	return byDigest, err
}

// EraseSpellings removes the text of every name that some signals have had.
func EraseSpellings(ctx context.Context, tx pg.Tx, stream string, signals []int64) error {
	_, err := tx.Exec(ctx, `
		UPDATE reckon.seal_log SET names = names - $2::bigint[]::text[]
		WHERE stream = $1 AND kind = 'names' AND names ?| $2::bigint[]::text[]`, stream, signals)
	return err
}
