package cold

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"reckon/internal/model"
	"reckon/internal/store/pg"
)

// The subjects of faults that are not about one file.
const (
	Moving   = "move"
	Erasing  = "erase"
	listStep = "list"
)

// Fault is something that is wrong with a stream's cold storage.
type Fault struct {
	// Subject is a file's name, or the step that failed.
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	Since   time.Time `json:"since"`
}

// IsOfFile reports whether a file that the catalog lists is missing, altered or unreadable.
func (f Fault) IsOfFile() bool {
	return f.Subject != Moving && f.Subject != Erasing && f.Subject != listStep
}

// Faults returns what the latest move and the latest audit of a stream found wrong, the oldest first.
func (s *Storage) Faults(ctx context.Context, stream string) ([]Fault, error) {
	return pg.Collect[Fault](ctx, s.db, `
		SELECT subject, fault, since FROM reckon.cold_faults WHERE stream = $1 ORDER BY since, subject`, stream)
}

// Note records how a step went: a *StorageError as a fault, and nil as the end of one. It returns any other error.
func (s *Storage) Note(ctx context.Context, stream, subject string, result error) (err error) {
	switch fault, isFault := errors.AsType[*StorageError](result); {
	case isFault:
		_, err = s.db.Exec(ctx, `
			INSERT INTO reckon.cold_faults AS f (stream, subject, fault) VALUES ($1, $2, $3)
			ON CONFLICT (stream, subject) DO UPDATE SET fault = $3 WHERE f.fault <> $3`,
			stream, subject, model.Escaped(fault.text))
	case result == nil:
		_, err = s.db.Exec(ctx, `DELETE FROM reckon.cold_faults WHERE stream = $1 AND subject = $2`, stream, subject)
	default:
		err = result
	}
	return err
}

// notedFiles bounds the faults on record when a whole folder is gone.
const notedFiles = 100

// Audit compares a stream's files with the catalog, and records the faults. A listing shows those that are missing or
// have another size. It reads those that were at fault or have been touched, and then the others in turn, until it has
// read the allowance of bytes. It returns how many it read.
func (s *Storage) Audit(ctx context.Context, stream string, allowance int64) (read int, err error) {
	files, err := s.Files(ctx, stream, model.SeqRange{Next: math.MaxInt64})
	if err != nil {
		return 0, err
	}
	var place Place
	var listed map[int64]listing
	if len(files) == 0 {
		err = s.requireMounted(ctx, stream)
	} else if place, listed, err = s.list(ctx, stream); err == nil {
		err = s.requireAdopted(ctx, place, files, listed)
	}
	if noted := s.Note(ctx, stream, listStep, err); err != nil || noted != nil {
		return 0, noted
	}
	faults, err := s.Faults(ctx, stream)
	if err != nil {
		return 0, err
	}
	atFault := map[string]bool{}
	for _, fault := range faults {
		// An audit that ran beside a write-off may have noted a file that is no longer listed.
		first, isFile := firstSeqOf(stream, fault.Subject)
		if !isFile || slices.ContainsFunc(files, func(f File) bool { return f.FirstSeq == first }) {
			atFault[fault.Subject] = true
		} else if err := s.Note(ctx, stream, fault.Subject, nil); err != nil {
			return 0, err
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return a.CheckedAt.Compare(b.CheckedAt) })
	for i, touched := 0, 0; i < len(files) && err == nil; i++ {
		f := files[i]
		found, isListed := listed[f.FirstSeq]
		known := atFault[f.Name()]
		var result error
		switch {
		case !isListed:
			result = place.missing(f)
		case found.bytes != f.Bytes:
			result = place.altered(f)
		case known || allowance > 0 || found.modified.After(f.CheckedAt) && touched < touchedFiles:
			touched += int(pg.Bit(allowance <= 0 && !known))
			read, allowance, result = read+1, allowance-f.Bytes, s.checkAndStamp(ctx, f)
		}
		if known || result != nil && len(atFault) < notedFiles {
			atFault[f.Name()], err = true, s.Note(ctx, stream, f.Name(), result)
		}
	}
	return read, err
}

// requireAdopted finds a refill that was left half done, by an earlier file whose messages the ledger does not know.
func (s *Storage) requireAdopted(ctx context.Context, place Place, files []File, listed map[int64]listing) error {
	last, unknown := files[len(files)-1], maps.Clone(listed)
	for _, f := range files {
		delete(unknown, f.FirstSeq)
	}
	starts := slices.Collect(maps.Keys(unknown))
	found, err := pg.CollectOptional[struct{ Seq int64 }](ctx, s.db, `
		SELECT seq FROM unnest($2::bigint[]) seq WHERE seq < $3 AND coalesce((
			SELECT next_seq <= seq FROM reckon.batches WHERE stream = $1 AND first_seq <= seq ORDER BY first_seq DESC LIMIT 1),
			true) ORDER BY seq LIMIT 1`, last.Stream, starts, last.FirstSeq)
	if err != nil || found == nil {
		return err
	}
	return faultf("the database does not know the cold file %s, which `reckon refill` takes in",
		place.Locate(listed[found.Seq].name))
}

// touchedFiles bounds an audit's work after all files were copied, as in a move to another place.
const touchedFiles = 20

func (s *Storage) checkAndStamp(ctx context.Context, f File) error {
	if err := s.Check(ctx, f); err != nil {
		return err
	}
	_, err := s.db.Exec(ctx, `UPDATE reckon.cold_files SET checked_at = now() WHERE stream = $1 AND next_seq = $2`,
		f.Stream, f.NextSeq)
	return err
}

// list returns the stream's files that are there, by their first seq.
func (s *Storage) list(ctx context.Context, stream string) (Place, map[int64]listing, error) {
	place, shelf, err := s.reach(ctx)
	if err != nil {
		return place, nil, err
	}
	listed := map[int64]listing{}
	err = shelf.list(ctx, stream, func(found listing) {
		if seq, isFile := firstSeqOf(stream, found.name); isFile {
			listed[seq] = found
		}
	})
	if err != nil && ctx.Err() == nil {
		err = faultf("cannot list the cold files in %s: %v", place.Locate(stream), err)
	}
	return place, listed, err
}

// Starts returns the first seq of each of a stream's files that is there, in order, whatever the catalog says.
func (s *Storage) Starts(ctx context.Context, stream string) ([]int64, error) {
	_, listed, err := s.list(ctx, stream)
	return slices.Sorted(maps.Keys(listed)), err
}

// Foreign returns the fault of a file that has the name which some archived messages need, and does not hold them.
func (s *Storage) Foreign(ctx context.Context, f File) error {
	place, err := s.Place(ctx)
	if err != nil {
		return err
	}
	return faultf("the cold file %s holds other messages than the archive has from seq %d; if it is from another "+
		"database, give this one a place of its own, and otherwise move it away", place.Locate(f.Name()), f.FirstSeq)
}
