package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/replay"
	"reckon/internal/store/replays"
	"reckon/internal/store/storetest"
	"reckon/internal/store/streams"
)

func TestDropRemovesOnlyTheSignalsThatHaveNothing(t *testing.T) {
	t.Parallel()
	p := newWatchedPlant(t, "")
	p.Send("kiln", `{"temp":1,"id7":2}`)
	p.RollUp()
	p.Rig = pipelinetest.On(t, p.DB, `{routes: [{topic: "#", skip: [id7]}]}`)
	r, err := replay.Register(t.Context(), p.DB.DB, replays.Request{
		Stream: "plant", Selection: model.Selection{All: true}, Signature: model.Signature{Reason: "No ids"}})
	require.NoError(t, err)
	_, err = replay.Run(t.Context(), p.DB.DB, r.ID, time.Minute)
	require.NoError(t, err)
	kept := p.keepSeal()

	p.expect(2, "drop --signals", "id7", "add --yes")
	p.expect(0, "drop --signals --dry-run --yes", "1 signal", "Nothing was written")
	p.expect(2, "drop --signals --device= --yes", "--device is empty")
	p.expect(0, "drop --signals --device oven --yes", "No signal")
	p.expect(0, "drop plant --signals --yes", "Dropped 1 signal")
	assert.Equal(t, []string{"temp"}, storetest.Column[string](p.DB, `SELECT name FROM reckon.signals`))
	p.expect(0, "verify "+kept, "drop_signals", "id7")
}

func TestADroppedStreamLeavesOnlyItsActsAndCanStartAfresh(t *testing.T) {
	t.Parallel()
	p := newWatchedPlant(t, "")
	p.expect(0, "apply")
	p.Send("kiln", `{"temp":1}`, `{"temp":2}`, "{")
	p.Land("plant", "kiln", `{"temp":3}`)
	p.Land("plnat", "kiln", `{"temp":3}`)
	p.expect(0, "silence --for 1h --reason Relining")
	p.expect(0, "rename device kiln oven")
	p.expect(0, "token create gateway --role writer --stream plant")
	p.RollUp()
	kept, with := p.keepSeal(), p.configFlag

	p.expect(2, "drop plant --yes", "still in the config")
	p.configFlag = savedConfig(t, fmt.Sprintf("database: %q\nstreams: {yard: {}}", p.URL))
	p.expect(2, "drop plant --yes", "still in the stored settings")
	p.expect(0, "apply")
	p.expect(2, "drop plant", "4 messages in PostgreSQL, of which 1", "2 facts", "revokes 1 token", "add --yes")
	p.expect(0, "drop plant --dry-run --json", `"dry_run":true`, `"signals":1`)
	p.expect(0, "drop plant --yes --reason Demolished", "Dropped")
	p.expect(0, "drop plnat --yes", "1 message")
	p.expect(2, "drop plant --yes", "has no stream")
	p.expect(0, "verify "+kept, "Demolished")
	p.expect(0, "token list", "No tokens")
	p.expect(0, "acts --kind token_revoke", "gateway", "Demolished")
	p.expect(0, "acts --stream plant", "Relining", "Demolished")
	p.expect(2, "acts --stream plnt", "plnt")

	const tablesWith = `SELECT relname::text FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
		WHERE relnamespace = 'reckon'::regnamespace AND relkind = 'r' AND attname = $1`
	others := []string{"act_log", "alerts", "intake_sessions", "landing", "logins", "name_stamps", "receipts", "seal_log",
		"segments", "tokens"}
	for _, table := range storetest.Column[string](p.DB, tablesWith, "stream") {
		assert.Contains(t, slices.Concat(streams.OwnTables, others), table, "dropping a stream must deal with this table")
		if table != "act_log" && table != "name_stamps" && table != "tokens" {
			assert.Zero(t, p.Int(`SELECT count(*) FROM reckon.`+table+` WHERE stream IN ('plant', 'plnat')`), table)
		}
	}
	assert.ElementsMatch(t, []string{"coverage_cursors", "counters", "dead_letters", "device_slots", "dismissals",
		"first_names", "gap_log", "problems", "resolved_dead_letters", "shortfalls", "signals", "silences"},
		storetest.Column[string](p.DB, tablesWith, "device"), "a rename must deal with each of these tables")
	for _, table := range append(storetest.Column[string](p.DB, tablesWith, "signal_id"), "archive") {
		assert.Zero(t, p.Int(`SELECT count(*) FROM reckon.`+table), table)
	}

	p.configFlag = with
	p.expect(0, "apply", "version 1")
	p.Send("kiln", `{"temp":4}`)
	assert.Equal(t, []string{"kiln 0 4"},
		storetest.Column[string](p.DB, `SELECT concat_ws(' ', device, seq, value) FROM reckon.readings`))
	p.Balanced("plant")
	p.keepSeal()
	p.expect(0, "verify "+kept, "1 message, 1 fact ")
	assert.EqualValues(t, 1, p.Int(`SELECT count(verification) FROM reckon.seal_checks WHERE stream = 'plant'`))
}

func TestDropDeletesTheColdFilesThatAreItsOwn(t *testing.T) {
	t.Parallel()
	p := newWatchedPlant(t, "")
	folder := filepath.Join(p.UseColdFolder(), "plant")
	p.Send("kiln", `{"temp":1}`)
	kept := p.keepSeal()
	p.ExpireAll()
	p.configFlag = savedConfig(t, fmt.Sprintf("database: %q\nstreams: {yard: {}}", p.URL))
	p.expect(0, "apply")

	require.NoError(t, os.Rename(folder, folder+".unmounted"))
	p.expect(2, "drop plant --yes", "cannot be reached", "--keep-cold")
	require.NoError(t, os.Rename(folder+".unmounted", folder))
	p.expect(0, "drop plant --keep-cold --dry-run --json", `"cold_files":0`, `"cold_files_kept":1`)
	foreign := filepath.Join(folder, "0000000000000000099.parquet")
	require.NoError(t, os.WriteFile(foreign, nil, 0o600))
	p.expect(0, "drop plant --yes", "  1 cold file in file://", "leaves 1 cold file")
	left, err := filepath.Glob(filepath.Join(folder, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{foreign}, left)
	p.expect(0, "verify "+kept, "1 deleted and 1 kept")
}
