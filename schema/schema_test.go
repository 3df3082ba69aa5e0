package schema_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/schema"
)

// ALTER TABLE waits for every reader, such as a backup, and the running workers wait behind it.
func TestAnUpgradeLimitsItsWaitForATableInUse(t *testing.T) {
	const firstUpgrade = "0009"
	alter := regexp.MustCompile(`(?m)^ALTER TABLE (reckon\.\w+)`)
	names, err := fs.Glob(schema.Migrations, "*.sql")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		if name < firstUpgrade {
			continue
		}
		text, err := schema.Migrations.ReadFile(name)
		require.NoError(t, err)
		unlimited, _, _ := strings.Cut(string(text), "\nSET LOCAL lock_timeout")
		for _, found := range alter.FindAllStringSubmatch(unlimited, -1) {
			isNew := strings.Contains(unlimited, "CREATE TABLE "+found[1]+" ")
			assert.True(t, isNew, "%s must set lock_timeout before it alters %s", name, found[1])
		}
	}
}
