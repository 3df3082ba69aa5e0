package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const password = "hunter2"

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	cfg, err := Parse("reckon.yaml", []byte(text))
	require.NoError(t, err)
	return cfg
}

func loadFull(t *testing.T) *Config {
	t.Setenv("TEST_PASSWORD", password)
	cfg, err := Load("testdata/full.yaml")
	require.NoError(t, err)
	return cfg
}

func writeFile(t *testing.T, name, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	return name
}

// inStream puts a setting on line 3, and inRoute on line 5.
func inStream(setting string) string { return "streams:\n  plant:\n    " + setting + "\n" }
func inRoute(setting string) string  { return inStream("routes:\n      - name: a\n        " + setting) }

// assertRefused checks that each config gets its error, on one line and without the password.
func assertRefused(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		_, err := Parse("reckon.yaml", []byte(text))
		if assert.ErrorContains(t, err, want, text) {
			assert.NotContains(t, err.Error(), password)
			assert.NotContains(t, err.Error(), "\n")
		}
	}
}
