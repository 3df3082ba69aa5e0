package replay_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/internal/model"
	"reckon/internal/pipeline"
	"reckon/internal/store/archive"
)

// padding makes a payload just too long to be kept whole, and leaves it readable.
var padding = strings.Repeat(" ", 16<<20)

const raisedLimit = `{limits: {max_payload: 17000001B}}`

func TestACutMessageIsNeverReadAsWhole(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("camera", "1"+padding, "1"+padding+" ", "2")
	reasons := s.rows(`SELECT reason FROM reckon.open_dead_letters WHERE code = 'too_large' ORDER BY seq`)
	require.Len(t, reasons, 2)
	assert.Regexp(t, fmt.Sprintf(`16777217 bytes.*%x`, sha256.Sum256([]byte("1"+padding))), reasons[0])
	assert.Zero(t, s.Int(`SELECT count(*) FROM reckon.archive WHERE repeat OR length(payload) > 66000`))

	s.Exec(`UPDATE reckon.archive SET payload = substring(payload FROM 2) WHERE seq = 0`)
	assert.False(t, s.Recount(plant).Balanced)
	s.Exec(`UPDATE reckon.archive SET payload = '['::bytea || payload WHERE seq = 0`)

	s.apply(raisedLimit)
	assert.Zero(t, s.replay(everything).Changed)
	s.Expire()
	done := s.replay(deadLetters)
	assert.Zero(t, done.Changed+done.Skipped)

	s.Send("camera", "3"+padding)
	assert.Equal(t, []string{"2 2", "3 3"}, s.values())
	s.sound()
}

func TestACutBirthNamesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, sparkplugRoute)
	s.Send(nodeBirth, announceX, announceX+padding)
	s.Send(nodeData, aliasedX)
	assert.Equal(t, []string{"dead"}, s.rows(dataOutcomes))
}

func TestAnOutsideWritersHugeTopicIsCut(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	s.Send("camera"+padding, "1")
	assert.Less(t, s.Int(`SELECT length(topic) FROM reckon.archive`), int64(66000))
	s.sound()
}

// The first release archived a message of any size, and an import still does.
func TestAHugeMessageInTheArchiveIsCutOnlyWhileItIsPastTheLimit(t *testing.T) {
	t.Parallel()
	s := newSite(t, `{}`)
	require.NoError(t, s.Log(plant).Write(t.Context(), pipeline.Layout(s.Settings), func(w *archive.LogWriter) error {
		return w.Append(t.Context(), []model.Message{{Topic: "camera", Payload: []byte("1" + padding)}}, archive.Imported)
	}))
	s.Drain()
	assert.Less(t, len(s.trace(0).Message.Payload), 66000)
	assert.Zero(t, s.replay(everything).Skipped)
	s.Expire()
	assert.Zero(t, s.replay(deadLetters).Skipped)

	s.apply(raisedLimit)
	s.replay(deadLetters)
	assert.Equal(t, []string{"0 1"}, s.values())
}
