package cli

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/test/testenv"
)

func TestErasedTextIsInNeitherADumpNorAColdFile(t *testing.T) {
	t.Parallel()
	const secret = "hunter2"
	p := newWatchedPlant(t, "")
	file := filepath.Join(p.UseColdFolder(), "plant", "0000000000000000000.parquet")
	dump := func() string {
		text, err := exec.Command(filepath.Join(testenv.PostgresTools(t), "pg_dump"), "--data-only", p.URL).Output()
		require.NoError(t, err)
		return string(text)
	}
	filed := func() (text string) {
		rows, err := parquet.ReadFile[struct {
			Payload []byte `parquet:"payload"`
		}](file)
		require.NoError(t, err)
		for _, row := range rows {
			text += string(row.Payload)
		}
		raw, err := os.ReadFile(file)
		require.NoError(t, err)
		return text + string(raw)
	}
	p.Send("kiln", `{"temp":1}`, `{"password":"hunter2"}`, `{hunter2`)
	p.ExpireAll()
	p.Send("kiln", `{"temp":"hunter2"}`, `{"temp":2}`, `{"temp":"hunter2"}`)
	kept := p.keepSeal()

	p.expect(2, "erase", "say which messages")
	p.expect(2, "erase 1", "--reason")
	p.expect(2, "erase 1x --dry-run", `"1x" is not a seq`)
	p.expect(2, "erase 1 6 --reason Leak", "no message with seq 6")
	p.expect(0, "erase 1 2 3 --dry-run", "seq 1 to 3, with 2 facts and 1 dead letter", "0000.parquet",
		`"password" of device "kiln"`, "such as seq 5", "cannot reach backups", "Nothing was written")
	require.Contains(t, dump(), hex.EncodeToString([]byte(secret)))
	require.Contains(t, filed(), secret)
	p.expect(0, "acts --kind erase", "No acts")

	said := p.expect(0, "erase 3 1 2 --reason Leak --by Days", "cannot be undone", "Erased seq 1 to 3")
	said += p.expect(0, "erase 1 5 --reason Copy --json", `"already_erased":[1]`, `"seq":5`)
	said += p.expect(0, "verify "+kept, "erase", "Days (database user ", "Leak", "Copy")
	said += p.expect(0, "reconcile", "balance")
	said += p.expect(0, "read", `{"seq":1,`, `"topic":"$erased","payload":"[Erased by Reckon]"`)
	said += p.expect(0, "trace 1", "Erased", "Days", "Leak")
	said += p.expect(0, "trace 3 --json", `"erasure":{"act":`, `"outcome":"ignored"`)
	said += p.expect(0, "report --from 1h", "Messages erased: 4.", "Erasures", "seq 1 to 3")
	said += p.expect(0, "replay --all --dry-run --json", `"changed":0`, `"newly_dead":0`)
	for place, text := range map[string]string{"the dump": dump(), "the cold file": filed(), "the output": said} {
		assert.False(t, strings.Contains(text, secret) || strings.Contains(text, hex.EncodeToString([]byte(secret))), place)
	}
}

func TestDropKeepsNoColdFileWhoseErasureIsUnfinished(t *testing.T) {
	t.Parallel()
	p := newWatchedPlant(t, "")
	drafts := filepath.Join(p.UseColdFolder(), ".unfinished")
	p.Send("kiln", `{"password":"hunter2"}`)
	p.ExpireAll()
	require.NoError(t, os.Remove(drafts))
	require.NoError(t, os.WriteFile(drafts, nil, 0o600))
	p.expect(2, "erase 0 --reason Leak", "not in cold storage")
	require.NoError(t, os.Remove(drafts))
	with, without := p.configFlag, savedConfig(t, fmt.Sprintf("database: %q\nstreams: {yard: {}}", p.URL))
	p.configFlag = without
	p.expect(0, "apply")

	const finish = "erase 0 --stream plant --reason TEXT"
	p.expect(2, "drop plant --keep-cold --yes", "an erasure is not finished", finish)
	p.expect(0, "drop plant --dry-run", "  1 cold file in file://")
	p.configFlag = with
	p.expect(0, finish, "Already erased")
	p.configFlag = without
	p.expect(0, "drop plant --keep-cold --yes", "leaves 1 cold file", "Dropped the stream")
}
