package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableAlignsAndKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	devices := newTable(&out, "DEVICE", "COUNT")
	devices.row("°C", 1)
	devices.row("a\t\x1b[2J\xff\u202e", 20)
	require.NoError(t, devices.flush())
	assert.Equal(t, `DEVICE                COUNT
°C                    1
a\t\x1b[2J\xff\u202e  20
`, out.String())
}
