package examples_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/cli"
	"reckon/internal/decode"
)

func TestEveryExamplePassesCheck(t *testing.T) {
	files, err := filepath.Glob("*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Contains(t, string(text), "expect:", file)

		var out bytes.Buffer
		code := cli.Run(t.Context(), []string{"check", "--config", file}, strings.NewReader(""), &out, &out)
		assert.Zero(t, code, "%s: %s", file, &out)
		assert.NotContains(t, out.String(), "never used", file)
	}
}

func TestEveryPresetHasAnExampleAndAPage(t *testing.T) {
	for _, name := range decode.Presets() {
		assert.FileExists(t, name+".yaml")
		assert.FileExists(t, filepath.Join("..", "docs", "producers", name+".md"))
	}
}
