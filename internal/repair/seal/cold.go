package seal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/acts"
	"reckon/internal/store/cold"
	"reckon/internal/store/pg"
	"reckon/internal/store/seals"
)

// Deposit writes a seal to cold storage, if that is in use. The name holds part of the hash, so the seal of a rewritten
// log does not replace a true one.
func Deposit(ctx context.Context, db *store.DB, s seals.Seal) error {
	if s.Entries == 0 {
		return nil
	}
	// No stream's name starts with an underscore. A stream's folder must not be made here, since its absence shows
	// that the storage is unmounted.
	name := fmt.Sprintf("_seals/%s-%.16s.txt", s.At.UTC().Format("2006/20060102T150405Z"), s.Hash)
	if err := db.Cold().WriteText(ctx, name, s.Text()); err != nil && !errors.Is(err, cold.ErrNotSet) {
		return fmt.Errorf("write the seal to cold storage: %w", err)
	}
	return nil
}

// LoseFile logs that a write-off has given up a cold file, by listing it again without a digest.
func LoseFile(ctx context.Context, tx pg.Tx, file cold.File, writeOff int64) error {
	act, err := seals.ActOf(ctx, tx, string(acts.WriteOff), writeOff)
	if err != nil {
		return err
	}
	lost := seals.File{FirstSeq: file.FirstSeq, NextSeq: file.NextSeq}
	return seals.Append(ctx, tx,
		seals.Entry{Kind: seals.KindFile, Stream: file.Stream, Cause: act, Files: []seals.File{lost}})
}

// checkCold compares the messages that have left the archive with their cold files. It reads the messages themselves,
// since a file's digest was logged only when it was written, and a kept seal may be older.
func (h *history) checkCold(ctx context.Context) error {
	slices.SortFunc(h.left, func(a, b *seals.Sealed) int { return cmp.Compare(a.FirstSeq, b.FirstSeq) })
	for rest := h.left; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(s *seals.Sealed) bool { return s.Segment != rest[0].Segment })
		if n < 0 {
			n = len(rest)
		}
		if err := h.checkColdSegment(ctx, rest[:n]); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

func (h *history) checkColdSegment(ctx context.Context, sealed []*seals.Sealed) error {
	ranges := make([]seals.Range, len(sealed))
	for i, s := range sealed {
		ranges[i] = s.Range
	}
	listed, err := h.db.Cold().Files(ctx, h.Stream,
		model.SeqRange{First: ranges[0].FirstSeq, Next: ranges[len(ranges)-1].NextSeq})
	if err != nil {
		return err
	}
	catalog := map[int64]seals.File{}
	for _, f := range listed {
		catalog[f.FirstSeq] = seals.FileOf(f)
	}
	files := maps.Clone(catalog)
	maps.Copy(files, h.files)
	cells := seals.NewMessageCells(ranges)
	filed, faulty, lost := map[*seals.Sealed]bool{}, map[*seals.Sealed]bool{}, map[*seals.Sealed]bool{}
	for _, first := range slices.Sorted(maps.Keys(files)) {
		f := files[first]
		if f.NextSeq <= ranges[0].FirstSeq || f.FirstSeq >= ranges[len(ranges)-1].NextSeq {
			continue
		}
		within := slices.DeleteFunc(slices.Clone(sealed), func(s *seals.Sealed) bool {
			return s.NextSeq <= f.FirstSeq || s.FirstSeq >= f.NextSeq
		})
		if len(within) == 0 || f.SHA256 == "" {
			// A range that has lost a file counts as removed by retention.
			for _, s := range within {
				lost[s] = true
			}
			continue
		}
		good, err := h.checkFile(ctx, f, catalog[first] == h.files[first], within, cells)
		if err != nil {
			return err
		}
		for _, s := range within {
			filed[s], faulty[s] = true, faulty[s] || !good
		}
	}
	for i, found := range cells.Cells() {
		if s := sealed[i]; filed[s] && !lost[s] {
			h.judgeCold(s, found, faulty[s])
		}
	}
	return nil
}

// checkFile adds a file's messages to the cells, and reports whether it could.
func (h *history) checkFile(
	ctx context.Context, f seals.File, listed bool, within []*seals.Sealed, cells *seals.MessageCells,
) (bool, error) {
	var hours seals.Hours
	for _, s := range within {
		hours = hours.With(s.Messages.Hours().Within(h.span))
	}
	seqs := &Seqs{f.FirstSeq, f.NextSeq}
	which := fmt.Sprintf("The cold file %s, with %s,", cold.File{Stream: h.Stream, FirstSeq: f.FirstSeq}.Name(), seqs)
	if !listed {
		h.note(Difference{Subject: InLedger, Seqs: seqs,
			Text: which + " is not listed in reckon.cold_files as it was sealed."},
			hours)
	}
	var what string
	switch file, err := h.db.Cold().Unlisted(ctx, h.Stream, f.FirstSeq); {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case err != nil:
		if _, isFault := errors.AsType[*cold.StorageError](err); !isFault && !errors.Is(err, cold.ErrNotSet) {
			return false, err
		}
		what = "cannot be checked: " + err.Error()
	case file == nil:
		what = "is missing"
	case seals.FileOf(file.File) != f:
		what = "was altered: its SHA-256 is not " + f.SHA256
	default:
		if err = cells.AddFile(file); err == nil {
			return true, nil
		}
		what = "cannot be checked: " + err.Error()
	}
	h.note(Difference{Subject: InColdFile, Seqs: seqs, Text: which + " " + what + "."}, hours)
	return false, nil
}

// judgeCold counts the messages of a faulty file nowhere, since they were neither compared nor removed by retention.
func (h *history) judgeCold(s *seals.Sealed, found seals.Cells, faulty bool) {
	for hour, cell := range s.Messages {
		if !h.span.Holds(hour) {
			continue
		}
		if h.ExpiredMessages -= cell.Rows; !faulty {
			h.Messages, h.ColdMessages = h.Messages+cell.Rows, h.ColdMessages+cell.Rows
		}
	}
	for _, hour := range s.Messages.Differing(found) {
		if !faulty && h.span.Holds(hour) {
			d := h.describe(InMessages, s.Range, hour, s.Messages[hour], found[hour])
			d.Text += " They are in a cold file."
			h.note(d, seals.HoursOf([]seals.Hour{hour}))
		}
	}
}

// takeFromFiles seals the messages of a range that came to this database as cold files, and returns the entry that
// names those files, if there are any.
func takeFromFiles(ctx context.Context, db *store.DB, e *seals.Entry) ([]seals.Entry, error) {
	files, err := db.Cold().Files(ctx, e.Stream, model.SeqRange{First: e.Range.FirstSeq, Next: e.Range.NextSeq})
	if err != nil || len(files) == 0 {
		return nil, err
	}
	expiry := seals.Entry{Kind: seals.KindExpiry, Stream: e.Stream, Removal: &seals.Removal{NextSeq: e.Range.NextSeq}}
	for _, f := range files {
		expiry.Files = append(expiry.Files, seals.FileOf(f))
	}
	e.Messages, err = readFiles(ctx, db, e.Range, files)
	e.AsFound, expiry.Hours = true, e.Messages.Hours()
	return []seals.Entry{expiry}, err
}

// readFiles returns the cells that a range has in some cold files.
func readFiles(ctx context.Context, db *store.DB, r seals.Range, files []cold.File) (seals.Cells, error) {
	cells := seals.NewMessageCells([]seals.Range{r})
	for _, f := range files {
		file, err := db.Cold().Open(ctx, f)
		if err == nil {
			err = cells.AddFile(file)
		}
		if err != nil {
			return nil, err
		}
	}
	return cells.Cells()[0], nil
}

// InFiles notes the cold files that the messages have been copied to. A file holds each seq once, so where a write-off
// has accepted a doubled row, its range is sealed again as the file has it.
func (r *Release) InFiles(ctx context.Context, db *store.DB, files []cold.Checked) error {
	for _, f := range files {
		r.entry.Files = append(r.entry.Files, seals.FileOf(f.File))
	}
	for _, s := range r.amended {
		var holding []cold.File
		for _, f := range files {
			if f.FirstSeq < s.NextSeq && f.NextSeq > s.FirstSeq {
				holding = append(holding, f.File)
			}
		}
		found, err := readFiles(ctx, db, s.Range, holding)
		if err != nil {
			return err
		}
		e := changeOf(r.entry.Stream, s)
		e.Cause, e.Messages = s.MessagesCause, pick(found, s.Messages.Differing(found), func(seals.Hour) bool { return true })
		if len(holding) > 0 && len(e.Messages) > 0 {
			r.changes = append(r.changes, e)
		}
	}
	return nil
}
