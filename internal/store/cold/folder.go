package cold

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// folder is a shelf on a file system.
type folder string

// unfinished is where a file is written before it gets its name. No stream's name starts with a dot.
const unfinished = ".unfinished"

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) get(_ context.Context, name string, limit int64) ([]byte, error) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, cause(err)
	}
	data := make([]byte, min(info.Size(), limit))
	_, err = io.ReadFull(file, data)
	return data, cause(err)
}

func (f folder) put(_ context.Context, name string, data []byte, replace bool) error {
	final := f.path(name)
	if err := makeFolder(filepath.Dir(final)); err != nil {
		return cause(err)
	}
	draft, err := f.writeDraft(name, data)
	defer func() { _ = os.Remove(draft) }()
	if err != nil {
		return cause(err)
	}
	// A link fails if the name is taken. Some file systems have no links, and there a look must do.
	if replace {
		err = os.Rename(draft, final)
	} else if err = os.Link(draft, final); err != nil {
		if _, err = os.Lstat(final); err == nil {
			return fs.ErrExist
		}
		err = os.Rename(draft, final)
	}
	if err != nil {
		return cause(err)
	}
	return cause(syncFolder(filepath.Dir(final)))
}

// writeDraft also removes what killed attempts left: at once for this name, and for others when nobody can still be
// writing them.
func (f folder) writeDraft(name string, data []byte) (path string, err error) {
	drafts, prefix := f.path(unfinished), strings.ReplaceAll(name, "/", "+")+"."
	if err := makeFolder(drafts); err != nil {
		return "", err
	}
	left, _ := os.ReadDir(drafts) // A draft that stays does no harm.
	for _, entry := range left {
		info, err := entry.Info()
		if strings.HasPrefix(entry.Name(), prefix) || err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.Remove(filepath.Join(drafts, entry.Name()))
		}
	}
	file, err := os.CreateTemp(drafts, prefix+"*.tmp")
	if err != nil {
		return "", err
	}
	// The group may read, so that an analyst needs no copy. Some file systems have no modes.
	_ = file.Chmod(0o640)
	if _, err = file.Write(data); err == nil {
		err = file.Sync()
	}
	if closed := file.Close(); err == nil {
		err = closed
	}
	return file.Name(), err
}

// makeFolder is os.MkdirAll whose folders outlast a power cut.
func makeFolder(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o750); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncFolder(parent)
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	opened, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = opened.Close() }()
	if err := opened.Sync(); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func (f folder) list(_ context.Context, name string, found func(listing)) error {
	entries, err := os.ReadDir(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		// This follows a link, and leaves out a file that has gone meanwhile.
		if info, err := os.Stat(filepath.Join(f.path(name), entry.Name())); err == nil {
			found(listing{name + "/" + entry.Name(), info.Size(), info.ModTime()})
		}
	}
	return cause(err)
}

func (f folder) remove(_ context.Context, name string) error {
	err := os.Remove(f.path(name))
	// The stream's folder goes with its last file, and until then this fails.
	_ = os.Remove(filepath.Dir(f.path(name)))
	return cause(err)
}

// cause leaves out the path, since the caller names the file and a draft's name differs at each attempt.
func cause(err error) error {
	if failed, is := errors.AsType[*fs.PathError](err); is {
		return failed.Err
	}
	if failed, is := errors.AsType[*os.LinkError](err); is {
		return failed.Err
	}
	return err
}
