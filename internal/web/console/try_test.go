package console

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATriedMessageShowsWhatIsLeftOut(t *testing.T) {
	r := newRig(t, `{routes: [{topic: scale, value: kg}]}`)
	page := r.do("POST", "/rules", url.Values{"topic": {"scale"}, "payload": {`{"kg":1,"<b>":2}`}}).Body.String()
	require.Contains(t, textOf(page), `The route leaves out "<b>".`)
}
