package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/pipeline/pipelinetest"
)

func TestAReportFailsOnChangesByHandAfterTheArchiveHasExpired(t *testing.T) {
	t.Parallel()
	p := newPlantWith(t, `{}`, "")
	p.Send("room-1", "4", "9")
	p.Send("room-2", "5")
	p.expect(0, "verify", "no sealed rows to check", "not sealed yet: 3 facts")
	page := filepath.Join(t.TempDir(), "room-1.html")
	require.NoError(t, os.WriteFile(page,
		[]byte(p.expect(0, "report --html --device room-1", "as they were sealed: 3.", "Reckon seal v1")), 0o600))
	p.ExpireAll()
	p.expect(0, "verify --seal "+page, "matches the kept seal", "messages left the archive")

	p.Exec(`UPDATE reckon.facts SET value = 7 WHERE seq = 1`)
	p.expect(1, "report", "not as it was sealed", `of device "room-1", at seq 1`)
	p.expect(1, "status", "changed after it was sealed")
	p.expect(0, "reconcile")
	p.Exec(`DELETE FROM reckon.facts WHERE seq = 1`)
	p.expect(1, "report --json", `"clean":false`, `"verified":false`, "were sealed. The difference is in")
	p.expect(0, "write-off --facts --reason Removed")
	p.expect(0, "report", "write_off", "Removed")
	p.Exec(`UPDATE reckon.signals SET device = 'room-3' WHERE device = 'room-1'`)
	p.expect(1, "report --device room-2", `is now "value" of device "room-3"`)
	p.Land(pipelinetest.Stream, "room-2", "6")
	made := invoke(t, "", "seal", p.configFlag)
	assert.Regexp(t, `^Reckon seal v1\n(.+\n){4}$`, made.stdout)
	assert.Contains(t, made.stderr, "leaves out 1 message")
	p.expect(1, "verify --seal "+page, "NOT AS SEALED", "Removed")
}
