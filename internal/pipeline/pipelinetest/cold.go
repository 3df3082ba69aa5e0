package pipelinetest

import (
	"path/filepath"

	"reckon/internal/config"
	"reckon/internal/config/settings"
)

// UseColdFolder sends expired messages to a new folder, and returns its path.
func (r *Rig) UseColdFolder() string {
	r.t.Helper()
	folder := filepath.Join(r.t.TempDir(), "cold")
	r.UseColdStorage(config.ColdStorage{URL: "file://" + folder})
	return folder
}

// UseColdStorage stores the settings with this cold storage, or with none if it is zero.
func (r *Rig) UseColdStorage(place config.ColdStorage) {
	r.t.Helper()
	file := *r.Config
	file.ColdStorage = place
	if _, err := settings.Apply(r.t.Context(), r.DB.DB, &file, "", "test"); err != nil {
		r.t.Fatal(err)
	}
	r.Cold().UseLogin(settings.ColdLogin(&file))
}
