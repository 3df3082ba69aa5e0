package replay_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

func TestSparkplugDataOutlivesItsBirth(t *testing.T) {
	birth := func(name string) string { return "\x12\x09\x0a\x01" + name + "\x10\x01\x20\x03\x50\x01" }
	s := newSite(t, `{routes: [{topic: other}]}`)
	s.Send(nodeBirth, birth("x"), birth("y"))
	_, err := s.Problems().Dismiss(t.Context(), s.OpenProblems(""), nil, operator)
	require.NoError(t, err)
	s.Send(nodeData, aliasedX)
	s.Send(nodeBirth, birth("z"))
	s.Expire()
	s.Send(nodeData, aliasedX)
	assert.Equal(t, []string{"1", "3"}, s.rows(`SELECT seq::text FROM reckon.metadata ORDER BY seq`))

	s.apply(sparkplugRoute)
	s.replay(deadLetters)
	assert.Equal(t, []string{"2 y", "4 z"}, s.rows(`
		SELECT concat_ws(' ', seq, signal) FROM reckon.readings WHERE value = 7 ORDER BY seq`))
	s.sound()
}
