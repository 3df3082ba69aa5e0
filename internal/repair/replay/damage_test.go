package replay_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/repair/audit"
	"reckon/internal/store/archive"
)

func TestAPartitionThatIsRemovedByHandIsNoticed(t *testing.T) {
	t.Parallel()
	for _, removal := range []string{`TRUNCATE %s`, `DROP TABLE %s`, `ALTER TABLE reckon.archive DETACH PARTITION %s`} {
		s := newSite(t, `{}`)
		s.Send("kiln", "1", "2")
		s.Exec(fmt.Sprintf(removal, "reckon.archive_1"))
		assert.False(t, s.Recount(plant).Balanced, removal)
		_, err := audit.Run(t.Context(), s.DB.DB, plant, time.Minute)
		require.NoError(t, err, removal)
		assert.Len(t, s.rows(`SELECT discrepancy FROM reckon.batches WHERE discrepancy IS NOT NULL`), 1, removal)
		assert.Zero(t, s.Expire().Messages, removal)

		s.Send("kiln", "3")
		assert.Contains(t, s.values(), "2 3", "the stream goes on after "+removal)
	}
}

func TestRowsChangedByHandAreMended(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", `{"a":2,"b":3,"c":null}`, "{")
	s.Send("kiln", "4")
	const results = `
		SELECT r::text FROM reckon.readings r UNION ALL SELECT d::text FROM reckon.open_dead_letters d ORDER BY 1`
	want := s.rows(results)
	for _, damage := range []string{
		`DELETE FROM reckon.facts`,
		`INSERT INTO reckon.facts SELECT * FROM reckon.facts WHERE seq = 1`,
		`UPDATE reckon.facts SET value = 'NaN', value_text = '' WHERE seq = 0`,
		`WITH moved AS (DELETE FROM reckon.facts WHERE seq = 0 RETURNING *)
			INSERT INTO reckon.facts SELECT '2001-01-01', signal_id, seq, batch_key, value, time_source FROM moved`,
		`UPDATE reckon.facts SET seq = 77 WHERE seq = 3`,
		`DELETE FROM reckon.dead_letters`,
		`INSERT INTO reckon.dead_letters SELECT * FROM reckon.dead_letters`,
		`UPDATE reckon.dead_letters SET device = 'other'`,
		`DELETE FROM reckon.outcome_runs`,
	} {
		s.Exec(damage)
		require.False(t, s.Recount(plant).Balanced, damage)
		_, err := s.Ledger().Audit(t.Context(), plant, 0)
		require.NoError(t, err)
		s.replay(everything)
		require.Equal(t, want, s.rows(results), damage)
		s.sound()
	}
}

func TestSignalsOutliveTheirFacts(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1")
	s.Exec(`DELETE FROM reckon.facts`)
	for _, statement := range []string{`DELETE FROM reckon.signals`, `TRUNCATE reckon.signals`} {
		s.Exec(`DO $$ BEGIN ` + statement + `; EXCEPTION WHEN restrict_violation THEN END $$`)
	}
	s.replay(everything)
	s.Send("kiln", "2")
	assert.Equal(t, []string{"0 1", "1 2"}, s.values())
}

func TestDamageOutsideTheSelectionIsNotLaundered(t *testing.T) {
	s := newSite(t, `{}`)
	s.Land(plant, "kiln", "1")
	s.Send("press", "2")
	s.Exec(`UPDATE reckon.facts SET value = value + 100`)
	s.apply(tenfold)

	done := s.run(s.start(model.Selection{Topic: "kiln"}), time.Minute)
	assert.EqualValues(t, 1, done.UnbalancedBatches)
	assert.Equal(t, []int64{1}, s.Recount(plant).Discrepancies[0].Seqs)
	s.Exec(`UPDATE reckon.facts SET value = 2 WHERE seq = 1`)
	s.Balanced(plant)
}

func TestFactsThatCannotBeRebuiltStay(t *testing.T) {
	s := newSite(t, `{}`)
	s.Send("kiln", "1", "2", "3")
	s.Exec(`DELETE FROM reckon.archive WHERE seq = 0; UPDATE reckon.archive SET payload = '7' WHERE seq = 1`)
	s.apply(tenfold)

	assert.EqualValues(t, 2, s.replay(everything).Skipped)
	assert.Equal(t, []string{"0 1", "1 2", "2 30"}, s.values())
	assert.Equal(t, archive.Lost, s.trace(0).Custody)
}

func TestAChangedQoSOrRawTopicIsNoticed(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{routes: [{topic: other}]}`)
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, qos, raw_topic)
		SELECT 'plant', 'kiln', '1', 1, '\xff' FROM generate_series(0, 4)`)
	s.Drain()
	s.sound()
	changes := []string{`qos = 0`, `qos = NULL`, `raw_topic = '\xfe'`, `raw_topic = NULL`}
	for _, change := range changes {
		s.Exec(`UPDATE reckon.archive SET ` + change + ` WHERE seq = 0`)
		assert.False(t, s.Recount(plant).Balanced, change)
		assert.EqualValues(t, 1, s.replay(deadLetters).Skipped, change)
		s.Exec(`UPDATE reckon.archive SET qos = 1, raw_topic = '\xff'`)
	}

	assert.EqualValues(t, 5, s.Expire().Messages)
	for seq, change := range changes {
		s.Exec(`UPDATE reckon.kept_messages SET `+change+` WHERE seq = $1`, seq)
	}
	s.apply(`{}`)
	done := s.replay(deadLetters)
	assert.Equal(t, []int64{1, 4}, []int64{done.Mended, done.Skipped})
}
