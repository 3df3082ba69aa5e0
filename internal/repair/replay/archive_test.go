package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/store/storetest"
)

const (
	nodeBirth, nodeData, nodeDeath = "spBv1.0/g/NBIRTH/n", "spBv1.0/g/NDATA/n", "spBv1.0/g/NDEATH/n"
	// The birth gives the metric x the alias 1, which is all that the data names.
	announceX, aliasedX = "\x12\x09\x0a\x01x\x10\x01\x20\x03\x50\x01", "\x12\x04\x10\x01\x50\x07"
	// One byte, the number of the session, completes this.
	bdSeq = "\x12\x09\x0a\x05bdSeq\x58"

	sparkplugRoute = `{routes: [{preset: sparkplug}]}`
	dataOutcomes   = `SELECT outcome FROM reckon.messages WHERE topic = '` + nodeData + `' ORDER BY seq`
)

func TestADeathOutlivesTheArchiveUntilNoMessageNeedsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, sparkplugRoute)
	s.Send(nodeBirth, announceX+bdSeq+"\x05")
	s.Send(nodeDeath, bdSeq+"\x05", bdSeq+"\x04")
	s.Expire()
	pipelinetest.On(t, storetest.At(t, s.URL), sparkplugRoute).Send(nodeData, aliasedX)
	assert.Equal(t, []string{"dead"}, s.rows(dataOutcomes))

	s.Send(nodeBirth, announceX+bdSeq+"\x06")
	s.Expire()
	assert.Zero(t, s.replay(deadLetters).Changed)

	_, err := s.Problems().Dismiss(t.Context(), s.OpenProblems(""), nil, operator)
	assert.NoError(t, err)
	s.Expire()
	assert.Equal(t, []string{"4"}, s.rows(`SELECT seq::text FROM reckon.metadata`))
}

func TestADeathThatTheFirstReleaseArchivedEndsNothingForAnyReader(t *testing.T) {
	t.Parallel()
	s := newSite(t, sparkplugRoute)
	s.Exec(`CREATE RULE no_deaths AS ON INSERT TO reckon.metadata WHERE NEW.topic LIKE '%DEATH%' DO INSTEAD NOTHING`)
	s.Send(nodeBirth, announceX+bdSeq+"\x05")
	s.Send(nodeData, aliasedX)
	s.Send(nodeDeath, bdSeq+"\x05")
	s.Send(nodeData, aliasedX)
	pipelinetest.On(t, storetest.At(t, s.URL), sparkplugRoute).Send(nodeData, aliasedX)
	s.Exec(`DROP RULE no_deaths ON reckon.metadata`)
	s.Send(nodeDeath, bdSeq+"\x05")
	s.Send(nodeData, aliasedX)

	assert.Equal(t, []string{"stored", "stored", "stored", "dead"}, s.rows(dataOutcomes))
	assert.Zero(t, s.replay(everything).Changed)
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
