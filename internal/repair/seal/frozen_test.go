package seal_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/store/seals"
)

// Users keep seals for years. If this test fails, theirs would too, so mend the code and never these values.
func TestWhatIsHashedNeverChanges(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.measure("room-1", 0, 4, 9)
	s.Exec(`UPDATE reckon.archive SET arrived_at = '2026-03-01Z', archived_at = '2026-03-02Z', stream_ts = seq, qos = NULL;
		UPDATE reckon.archive SET payload = convert_to(repeat('x', 5000), 'UTF8'), client_ts = 7, qos = 1, retain = true,
			raw_topic = '\xff', properties = '{}', source_text = 'a,b' WHERE seq = 1;
		UPDATE reckon.facts SET batch_key = 3, signal_id = 5, time_source = 1;
		UPDATE reckon.facts SET value = NULL, value_text = 'Glühen', quality = 'bad' WHERE seq = 1`)
	hour := seals.HourOf(march)
	ranges := []seals.Range{{NextSeq: 2, FirstKey: 3, LastKey: 3, Segment: 1}}
	messages, err := seals.ReadMessages(t.Context(), s.DB.DB, ranges)
	require.NoError(t, err)
	facts, err := seals.ReadFacts(t.Context(), s.DB.DB, ranges, seals.HoursOf([]seals.Hour{hour}))
	require.NoError(t, err)
	assert.Equal(t, "5c2b6f89ef3e9235f5b925515177c9c9492fb65381a942dd711e9b46eec3f025",
		fmt.Sprintf("%x", messages[0][hour].Digest))
	assert.Equal(t, "99ba342760a5583c042038201a3fa1ed31951e967101076b510922877151c92a",
		fmt.Sprintf("%x", facts[0][hour].Digest))
	assert.Equal(t, "2cf7c4642cd3017525890504e8062bda3199efb48b36b0868fbb2db77686ec79",
		seals.Name{ID: 5, Device: "room-1", Name: "Glühen"}.Digest())

	const cell = `"2 AQIDBAUGBwgJCgsMDQ4PEBESExQVFhcYGRobHB0eHyAAAAABAAAAAgAAAAM"`
	const everyKey = `{"kind":"rows", "at":"2026-03-01T00:00:00Z", "stream":"plant", "as_found":true, ` +
		`"changes":1, "cause":2,
		"installation":"a", "range":{"first_seq":1, "next_seq":2, "first_key":3, "last_key":4, "segment":5},
		"messages":{"7":` + cell + `}, "facts":{"8":` + cell + `}, "doubt":{"hours":[[1,2]], "text":"a"}, "cleared":[[3,4]],
		"names":[{"id":1, "sha256":"ab"}, {"id":2, "gone":true}],
		"act":{"id":1, "at":"2026-03-01T00:00:00Z", "stream":"plant", "kind":"replay", "ref":2, "name":"a",
			"authenticated":true, "database_user":"b", "reason":"c", "detail":"d"},
		"removal":{"next_seq":1, "before":2, "begun":true, "age":"30d"},
		"files":[{"first_seq":1, "next_seq":2, "sha256":"ab"}], "hours":[[5,6]], "timeless":[9]}`
	var entry seals.Entry
	require.NoError(t, json.Unmarshal([]byte(everyKey), &entry))
	again, err := json.Marshal(entry)
	require.NoError(t, err)
	assert.JSONEq(t, everyKey, string(again))
}
