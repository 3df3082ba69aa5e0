package drop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"reckon/internal/model"
	"reckon/internal/store"
	"reckon/internal/store/cold"
	"reckon/internal/store/erasures"
	"reckon/internal/store/pg"
)

// Cold says what becomes of a stream's files in cold storage.
type Cold struct {
	// Folder is where they are. It is empty if the catalog lists none.
	Folder  string `json:"cold_folder,omitempty"`
	Deleted int    `json:"cold_files"`
	// Kept counts those that were asked to stay, and those that the catalog does not list, which may be another
	// database's.
	Kept int `json:"cold_files_kept"`

	deleting []cold.File
}

// ErrColdUnreachable means that the files cannot be deleted from here.
var ErrColdUnreachable = errors.New("the stream's cold files cannot be reached from this machine")

func planCold(ctx context.Context, db *store.DB, r Request) (c Cold, err error) {
	listed, err := db.Cold().Files(ctx, r.Stream, model.SeqRange{Next: math.MaxInt64})
	if err != nil || len(listed) == 0 {
		return c, err
	}
	place, err := db.Cold().Place(ctx)
	if c.Folder, c.Kept = place.Locate(r.Stream), len(listed); err != nil || r.KeepCold {
		return c, err
	}
	present, err := db.Cold().Starts(ctx, r.Stream)
	if errors.As(err, new(*cold.StorageError)) {
		return c, model.Refuse("%w: %w", ErrColdUnreachable, err)
	} else if err != nil {
		return c, err
	}
	c.deleting = slices.DeleteFunc(listed, func(f cold.File) bool {
		_, found := slices.BinarySearch(present, f.FirstSeq)
		return !found
	})
	if c.Deleted, c.Kept = len(c.deleting), len(present)-len(c.deleting); c.Deleted == 0 {
		return c, model.Refuse("%w: none of them is in %s", ErrColdUnreachable, c.Folder)
	}
	return c, nil
}

// requireErased refuses to forget an unfinished erasure, unless all the files that may hold its text are deleted.
func (c Cold) requireErased(ctx context.Context, q pg.Querier, stream string) error {
	if c.Deleted > 0 && c.Kept == 0 {
		return nil
	}
	unfinished, err := erasures.Unfinished(ctx, q, stream)
	if err != nil || len(unfinished) == 0 {
		return err
	}
	return model.Refuse("an erasure is not finished, so its text may still be in a cold file that would stay; "+
		"finish it with `reckon erase %d --stream %s --reason TEXT`, using a config that still has the stream",
		unfinished[0].Seqs[0], stream)
}

// delete comes after the commit, so that no file is ever gone without an act that says why.
func (c Cold) delete(ctx context.Context, db *store.DB) error {
	if len(c.deleting) == 0 {
		return nil
	}
	if err := db.Cold().Remove(ctx, c.deleting); err != nil {
		return fmt.Errorf("the stream is dropped, but some of its cold files are left: %w; delete them from %s yourself",
			err, c.Folder)
	}
	return nil
}
