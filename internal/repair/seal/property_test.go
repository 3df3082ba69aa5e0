package seal_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/store/seals"
)

var seeds = flag.Int("seeds", 2, "how many histories the property test makes")

// life does random things to a site.
type life struct {
	*site
	*rand.Rand
	folder string
	settle func(*site)
}

const lifeHours = 60

func (l life) send() {
	temperatures := make([]int, 1+l.IntN(5))
	for i := range temperatures {
		temperatures[i] = 1 + l.IntN(30)
	}
	l.measure(fmt.Sprint("room-", 1+l.IntN(3)), l.IntN(lifeHours), temperatures...)
}

// work does one thing that is allowed, and names it.
func (l life) work() string {
	switch l.IntN(7) {
	case 0, 1:
		l.apply(rooms(1+l.IntN(3), 20+l.IntN(60)))
		from := l.Int64N(l.site.Int(`SELECT next_seq FROM reckon.streams`))
		l.replay([]model.Selection{
			everything, {FromSeq: &from, Partial: true}, {DeadLetters: true, Partial: true},
		}[l.IntN(3)])
		return "a replay"
	case 2:
		l.send()
		l.Exec(fmt.Sprintf(`DELETE FROM reckon.%s WHERE seq = (SELECT next_seq - %d FROM reckon.streams)`,
			[]string{"archive", "facts"}[l.IntN(2)], 1+l.IntN(6)))
		l.seal()
		l.writeOff(true)
		return "a write-off"
	case 3, 4:
		require.Empty(l.t, l.Expire().Held)
		return "an expiry"
	case 5:
		require.Empty(l.t, l.dropFacts(l.IntN(lifeHours)).Held)
		return "a drop"
	}
	l.send()
	return "a batch"
}

// edits says for each table how a row is told apart, and how it can be changed.
var edits = []struct {
	table, key string
	changes    []string
}{
	{"facts", "seq", []string{
		"value = value + 1e-9", "value = NULL, value_text = 'x'", "time = time + interval '1 microsecond'",
		"time = time + interval '3 hours'", "quality = 'bad'", "time_source = time_source + 1", "seq = seq + 1",
		"batch_key = batch_key + 1", "signal_id = signal_id % 3 + 1", "delete", "double",
	}},
	{"signals", "id", []string{"name = 'other'", "device = device || ' '", "stream = 'other'"}},
	{"archive", "seq", []string{
		`payload = payload || '\x20'`, "topic = topic || 's'", "arrived_at = arrived_at - interval '1 microsecond'",
		"archived_at = archived_at - interval '1 second'", "stream_ts = stream_ts + 1", "client_ts = 0", "qos = 2",
		"retain = NOT retain", "repeat = NOT repeat", "retained_repeat = NOT retained_repeat", "raw_topic = ''",
		"properties = '{}'", "source_text = ''", "delete", "double",
	}},
}

// tamper changes one thing by hand, sees verify fail, and undoes the change.
func (l life) tamper(kept seals.Seal) {
	fails := func(what string) {
		l.settle(l.site)
		require.False(l.t, l.verifyIn(model.Window{}, kept).Verified, "nothing was found after: %s", what)
	}
	if files := coldFiles(l.t, l.folder); len(files) > 0 && l.IntN(4) == 0 {
		file := files[l.IntN(len(files))]
		whole, err := os.ReadFile(file)
		require.NoError(l.t, err)
		rewrite := func(place int) {
			whole[place] ^= 1
			require.NoError(l.t, os.Remove(file))
			require.NoError(l.t, os.WriteFile(file, whole, 0o600))
		}
		place := l.IntN(len(whole))
		rewrite(place)
		fails(fmt.Sprint("a change of byte ", place, " of ", file))
		rewrite(place)
		return
	}
	edit := edits[l.IntN(len(edits))]
	table, change := "reckon."+edit.table, edit.changes[l.IntN(len(edit.changes))]
	rows := l.site.Int(`SELECT count(*) FROM ` + table)
	if rows == 0 {
		return
	}
	key := l.site.Int(fmt.Sprintf(`SELECT %s FROM %s ORDER BY 1 OFFSET %d LIMIT 1`, edit.key, table, l.Int64N(rows)))
	where := fmt.Sprintf(" WHERE %s = %d", edit.key, key)
	// A hypertable does not let an update move a row to another chunk, so the row is changed in a copy.
	statement := `CREATE TABLE changed AS SELECT * FROM ` + table + where + `; DELETE FROM ` + table + where + `;`
	switch change {
	case "delete":
		statement += `DELETE FROM changed;`
	case "double":
		statement += `INSERT INTO changed TABLE changed;`
	default:
		statement += `UPDATE changed SET ` + change + `;`
	}
	fill := `INSERT INTO ` + table + ` OVERRIDING SYSTEM VALUE TABLE `
	undo := `DELETE FROM ` + table + `;` + fill + `saved; DROP TABLE saved, changed`
	statement += fill + `changed`
	if edit.table == "signals" {
		statement = `UPDATE ` + table + ` SET ` + change + where
		undo = `UPDATE ` + table + ` s SET (stream, device, name) = (
			SELECT stream, device, name FROM saved WHERE id = s.id)` + where + `; DROP TABLE saved`
	}
	l.Exec(`CREATE TABLE saved AS TABLE ` + table + `;` + statement)
	fails(statement)
	l.Exec(undo)
}

func TestAnyChangeByHandFailsVerifyAndAnyWorkPassesIt(t *testing.T) { live(t, func(*site) {}) }

// live makes a history for each seed. It calls settle after each change, before verify looks.
func live(t *testing.T, settle func(*site)) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			l := life{newSite(t), rand.New(rand.NewPCG(uint64(seed), 16)), t.TempDir(), settle}
			if l.chunksOf("1 day"); seed%3 != 1 {
				l.folder = l.UseColdFolder()
			}
			l.send()
			kept := []seals.Seal{l.seal()}
			for range 10 {
				l.send()
				if l.IntN(2) == 0 {
					l.seal()
				}
				t.Log(l.work())
				settle(l.site)
				l.passes(kept...)
				kept = append(kept, l.seal())
				l.tamper(kept[0])
				l.tamper(kept[len(kept)-1])
			}
			l.passes(kept...)
		})
	}
}
