package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/store/storetest"
)

func TestEachActIsListedWithItsOperatorAndTheDatabaseUser(t *testing.T) {
	p := newWatchedPlant(t, "")
	p.Send("kiln", `{"temp":1}`, `{"temp":2}`, "{")
	p.Exec(`DELETE FROM reckon.archive WHERE seq = 0`)
	for _, line := range []string{
		"write-off --reason Deleted --by Days", "dead-letters dismiss 1 --reason Noise", "devices retire kiln --reason Sold",
		"silence --for 1h --reason Relining --by Nights", "silence end 1 --reason Done --by Days",
	} {
		p.expect(0, line)
	}
	p.Exec(`INSERT INTO reckon.replays (stream, selection, rules_version, reason, started_by, workflow_id, first_seq,
		next_seq, cursor_seq, expired) VALUES ('plant', '{}', 1, 'Scale', 'Days', '', 0, 3, 0, 0)`)
	p.expect(0, "replay cancel 1 --reason Wrong")
	p.expect(0, "apply --reason Commissioned --by Lates")
	p.expect(0, "acts --json --kind apply", `"by":"Lates (database user `, `"reason":"Commissioned"`)
	p.keepSeal()
	p.expect(0, "verify")

	assert.Equal(t, []string{"apply ", "write_off Deleted", "dismiss Noise", "retire Sold", "silence Relining",
		"silence_end Done", "replay Scale", "replay_cancel Wrong"},
		storetest.Column[string](p.DB, `SELECT kind || ' ' || reason FROM reckon.acts WHERE stream = 'plant' ORDER BY id`))
	user := storetest.Value[string](p.DB, `SELECT session_user::text`)
	p.expect(0, "acts", "Nights (database user "+user+")", "device kiln")
	p.expect(0, "acts --json --kind write_off",
		`"name":"Days","authenticated":false,"database_user":"`+user+`","reason":"Deleted"`)
	assert.Equal(t, "No acts.\n", p.expect(0, "acts --kind write_off --to 2020-01-01"))
	p.expect(0, "acts --kind write-off", `No act is of the kind "write-off"`, "silence_end, write_off.")
	for _, sql := range []string{`DELETE FROM reckon.act_log`, `UPDATE reckon.act_log SET reason = ''`} {
		_, err := p.SQL.Exec(t.Context(), sql)
		assert.ErrorContains(t, err, "cannot be changed or deleted")
	}
}
