package cold

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"
)

// largestFile is past any that Reckon writes: a full file and one more batch, whose last payload has PostgreSQL's most.
const largestFile = 2 << 30

func digest(data []byte) []byte { return new(sha256.Sum256(data))[:] }

// Write stores a draft, unless a file has its name. It never replaces one.
func (s *Storage) Write(ctx context.Context, d *Draft) error {
	place, shelf, err := s.reach(ctx)
	if err != nil {
		return err
	}
	name := File{Stream: d.Stream, FirstSeq: d.Blocks[0].FirstSeq}.Name()
	data, err := d.finish()
	if err == nil {
		err = shelf.put(ctx, name, data, false)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return faultf("cannot write the cold file %s: %v", place.Locate(name), err)
	}
	return nil
}

// Remove deletes files that the catalog no longer lists. One that is gone already is no fault.
func (s *Storage) Remove(ctx context.Context, files []File) error {
	place, shelf, err := s.reach(ctx)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := shelf.remove(ctx, f.Name()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return faultf("cannot delete the cold file %s: %v", place.Locate(f.Name()), err)
		}
	}
	return nil
}

// Unlisted opens the file that starts at a seq without asking the catalog, or returns nil if there is none.
func (s *Storage) Unlisted(ctx context.Context, stream string, firstSeq int64) (*Opened, error) {
	place, shelf, err := s.reach(ctx)
	if err != nil {
		return nil, err
	}
	name := File{Stream: stream, FirstSeq: firstSeq}.Name()
	data, err := shelf.get(ctx, name, largestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, faultf("cannot look for the cold file %s: %v", place.Locate(name), err)
	}
	opened, err := parse(stream, firstSeq, data)
	if err != nil {
		return nil, faultf("the cold file %s %v", place.Locate(name), err)
	}
	return opened, nil
}

// Written is Unlisted for a file that must be there.
func (s *Storage) Written(ctx context.Context, stream string, firstSeq int64) (*Opened, error) {
	opened, err := s.Unlisted(ctx, stream, firstSeq)
	if err == nil && opened == nil {
		err = faultf("the cold file %s was there, and is gone", File{Stream: stream, FirstSeq: firstSeq}.Name())
	}
	return opened, err
}

// Check reads a file whole, and returns a *StorageError that names it if it is missing or not as it was written.
func (s *Storage) Check(ctx context.Context, f File) error {
	_, err := s.load(ctx, f)
	return err
}

func (s *Storage) load(ctx context.Context, f File) ([]byte, error) {
	place, shelf, err := s.reach(ctx)
	if err != nil {
		return nil, err
	}
	data, err := shelf.get(ctx, f.Name(), f.Bytes+1)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, fs.ErrNotExist):
		return nil, place.missing(f)
	case err != nil:
		return nil, faultf("cannot read the cold file %s: %v", place.Locate(f.Name()), err)
	case !bytes.Equal(digest(data), f.SHA256):
		return nil, place.altered(f)
	}
	return data, nil
}

func (p Place) missing(f File) error { return p.lost(f, "is missing") }

func (p Place) altered(f File) error {
	return p.lost(f, fmt.Sprintf("was altered: its SHA-256 is not %x", f.SHA256))
}

func (p Place) lost(f File, how string) error {
	text := fmt.Sprintf("the cold file %s, with seq %d to %d, %s", p.Locate(f.Name()), f.FirstSeq, f.NextSeq-1, how)
	return &StorageError{text: text, lost: true}
}

// Open loads a file of the catalog, and checks it. A file that was opened in the last moments may come from memory.
func (s *Storage) Open(ctx context.Context, f File) (*Opened, error) {
	if opened := s.recent.find(f); opened != nil {
		return opened, nil
	}
	data, err := s.load(ctx, f)
	if err != nil {
		return nil, err
	}
	opened, err := parse(f.Stream, f.FirstSeq, data)
	if err != nil {
		return nil, faultf("the cold file %s %v", f.Name(), err)
	}
	s.recent.add(opened)
	return opened, nil
}

// recentFiles spares a reader that goes page by page from loading its file for each.
type recentFiles struct {
	mu    sync.Mutex
	files []*Opened
	idle  *time.Timer
}

const (
	recentCount = 3
	recentTime  = 30 * time.Second
)

func (r *recentFiles) find(f File) *Opened {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.files, func(o *Opened) bool { return bytes.Equal(o.SHA256, f.SHA256) })
	if i < 0 {
		return nil
	}
	return r.files[i]
}

func (r *recentFiles) add(o *Opened) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files = append(r.files, o); len(r.files) > recentCount {
		r.files = slices.Delete(r.files, 0, 1)
	}
	if r.idle == nil {
		r.idle = time.AfterFunc(recentTime, r.forget)
	}
	r.idle.Reset(recentTime)
}

func (r *recentFiles) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files = nil
}
