package cold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// requireMounted is the audit of a stream that has no file whose absence would show an unmounted folder. It makes the
// stream's folder once, and from then on requires it. Otherwise the first move would write beneath the mount point.
func (s *Storage) requireMounted(ctx context.Context, stream string) error {
	if inUse, err := s.InUse(ctx); err != nil || !inUse {
		return err
	}
	if place, err := s.Place(ctx); err != nil || strings.HasPrefix(place.URL, "s3:") {
		return err
	}
	place, shelf, err := s.reach(ctx)
	local, isFolder := shelf.(folder)
	if !isFolder {
		return err
	}
	var made bool
	err = s.db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM reckon.cold_folders JOIN reckon.settings ON version = settings_version
			WHERE stream = $1 AND body -> 'cold_storage' ->> 'url' = $2)`, stream, place.URL).Scan(&made)
	switch {
	case err != nil:
	case made:
		if _, err := os.Stat(local.path(stream)); errors.Is(err, fs.ErrNotExist) {
			return faultf("the folder %s was there, and is gone; mount it, or create it again if it is gone for good",
				place.Locate(stream))
		}
	case makeFolder(local.path(stream)) == nil: // The first move reports a folder that cannot be made.
		_, err = s.db.Exec(ctx, `
			INSERT INTO reckon.cold_folders (stream, settings_version)
			SELECT $1, max(version) FROM reckon.settings WHERE body -> 'cold_storage' ->> 'url' = $2
			ON CONFLICT (stream) DO UPDATE SET settings_version = excluded.settings_version`, stream, place.URL)
	}
	return err
}
