package decode

import (
	"testing"

	"github.com/stretchr/testify/assert"

	sp "reckon/internal/decode/sparkplug"
	"reckon/internal/model"
)

const (
	nodeDeath   = "spBv1.0/g/NDEATH/n"
	nodeCommand = "spBv1.0/g/NCMD/n"
	pumpBirth   = "spBv1.0/g/DBIRTH/n/pump"
	pumpData    = "spBv1.0/g/DDATA/n/pump"
	pumpDeath   = "spBv1.0/g/DDEATH/n/pump"
)

var (
	announced = metric("x", sp.Float, varint(2, 1), float(1))
	byAlias   = aliased(1, float(2))
	byName    = metric("x", sp.Float, float(3))
)

func bdSeq(n uint64) string { return metric("bdSeq", sp.Int64, varint(11, n)) }

// bornNode returns a stream on which a node, with bdSeq 5, and its pump are born.
func bornNode(t *testing.T) *stream {
	s := newStream(t, `routes: [{preset: sparkplug, rebirth: true}]`)
	s.send(nodeBirth, bdSeq(5)+announced)
	s.send(pumpBirth, announced)
	return s
}

func TestANodesDeathEndsItsBirthAndThoseOfItsDevices(t *testing.T) {
	for _, death := range []string{bdSeq(5), ""} {
		s := bornNode(t)
		s.expect(nodeDeath, death, "ignored")
		for topic, device := range map[string]string{nodeData: "g/n", pumpData: "g/n/pump"} {
			r := s.expect(topic, byAlias, "!unknown_alias")
			assert.Equal(t, nodeCommand, r.Rebirth)
			assert.Contains(t, r.DeadLetters, model.DeadLetter{Device: device, Code: model.UnknownAlias,
				Reason: "Device " + device + " sent a value for the alias 1 after a death, with no new birth to name it. " +
					"The route has rebirth: true, so the node is asked for a new birth."})
			assert.Equal(t, nodeCommand, s.expect(topic, byName, device+"|x=3/uncertain").Rebirth)
		}
		s.expect(nodeBirth, bdSeq(6)+announced, "g/n|x=1")
		assert.Empty(t, s.expect(nodeData, byAlias, "g/n|x=2").Rebirth)
		s.expect(pumpData, byAlias, "!unknown_alias")
		s.expect(pumpBirth, announced, "g/n/pump|x=1")
		s.expect(pumpData, byAlias, "g/n/pump|x=2")
	}
}

func TestADevicesDeathEndsOnlyItsOwnBirth(t *testing.T) {
	s := bornNode(t)
	s.expect(pumpDeath, varint(3, 2), "ignored")
	assert.Equal(t, nodeCommand, s.expect(pumpData, byAlias, "!unknown_alias").Rebirth)
	s.expect(nodeData, byAlias, "g/n|x=2")
	s.send(pumpBirth, announced)
	assert.Empty(t, s.expect(pumpData, byAlias, "g/n/pump|x=2").Rebirth)
}

func TestAnOldDeathNeitherEndsNorRevivesASession(t *testing.T) {
	s := bornNode(t)
	s.send(nodeDeath, bdSeq(4))
	s.read(model.Message{Topic: nodeDeath, Payload: []byte(bdSeq(5)), Retain: true})
	s.read(model.Message{Topic: pumpDeath, Retain: true})
	assert.Empty(t, s.expect(pumpData, byAlias, "g/n/pump|x=2").Rebirth)

	s.send(nodeDeath, bdSeq(5))
	s.send(nodeDeath, bdSeq(4))
	s.expect(nodeData, byAlias, "!unknown_alias")
}

func TestASessionWhoseNodeBirthWasLostStillEnds(t *testing.T) {
	s := bornNode(t)
	s.send(nodeDeath, bdSeq(5))
	s.expect(pumpBirth, announced, "g/n/pump|x=1")
	assert.Equal(t, nodeCommand, s.expect(pumpData, byAlias, "g/n/pump|x=2").Rebirth)
	assert.Equal(t, []model.Sighting{{Device: "g/n", Died: true}}, s.send(nodeDeath, bdSeq(6)).Sightings)
	s.expect(pumpData, byAlias, "!unknown_alias")
}

func TestDataRedeliveredAfterADeathIsADuplicate(t *testing.T) {
	s := bornNode(t)
	timed := varint(1, 1749999999000) + byAlias
	s.expect(nodeData, timed, "g/n|x=2@-1")
	s.send(nodeDeath, bdSeq(5))
	for payload, want := range map[string]string{timed: "duplicate", byAlias: "!unknown_alias"} {
		assert.Equal(t, want, summary(s.read(model.Message{Topic: nodeData, Payload: []byte(payload), Repeat: true}), ""))
	}
}

func TestNamedDataBeforeAnyBirthAsksForOne(t *testing.T) {
	assert.Equal(t, nodeCommand, newStream(t, sparkplugRoute).expect(nodeData, byName, "n|x=3").Rebirth)
	assert.Empty(t, newStream(t, `routes: [{preset: sparkplug}]`).send(nodeData, byName).Rebirth)
}

func TestSparkplugSessions(t *testing.T) {
	s := newStream(t, `routes: [{preset: sparkplug, topic: "p/#", rebirth: true}]`)
	const deviceData, death = "p/spBv1.0/g/DDATA/n/d", "p/spBv1.0/g/NDEATH/n"

	r := s.expect("p/"+nodeBirth, bdSeq(4)+varint(3, 9), "ignored")
	counter := model.Counter{Device: "g/n", Value: 9, Modulus: 256, Restart: true, Strict: true,
		Rebirth: "p/" + nodeCommand}
	assert.Equal(t, []model.Counter{counter}, r.Counters)
	s.expect("p/spBv1.0/g/DBIRTH/n/d", metric("x", sp.Int8, varint(2, 0), varint(10, 1)), "g/n/d|x=1")
	r = s.expect(deviceData, aliased(0, varint(10, 2))+varint(3, 11), "g/n/d|x=2")
	counter.Value, counter.Restart = 11, false
	assert.Equal(t, []model.Counter{counter}, r.Counters)
	assert.Empty(t, r.Rebirth)

	assert.Empty(t, s.expect(death, bdSeq(3), "ignored").Sightings)
	assert.Equal(t, []model.Sighting{{Device: "g/n", Died: true}}, s.expect(death, bdSeq(4), "ignored").Sightings)
	assert.Empty(t, s.expect("p/spBv1.0/g/NCMD/n", bdSeq(4), "ignored").Sightings)

	s.expect("p/"+nodeBirth, "\x12\x7f", "!invalid_payload")
	assert.Equal(t, "p/spBv1.0/g/NCMD/n", s.expect(deviceData, aliased(0, varint(10, 2)), "!unknown_alias").Rebirth)
}
