//go:build extended

package console

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
)

func TestExtendedTryInChromium(t *testing.T) {
	browser := openTab(t)
	t.Run("a try knows what the pipeline knows", func(t *testing.T) {
		tryLikeThePipeline(t, newStage(t, browser, `{routes: [{preset: sparkplug}, {topic: "#"}]}`))
	})
	t.Run("from a problem to a route", func(t *testing.T) {
		problemToRoute(t, newStage(t, browser, `{routes: [{name: ovens, topic: "oven/{id}"}]}`))
	})
}

// A birth that gives the Double temp the alias 7, and data that has the value 2.5 by that alias.
const (
	birth = "\x12\x13\x0a\x04temp\x10\x07\x20\x0a\x69\x00\x00\x00\x00\x00\x00\xf0\x3f\x18\x00"
	data  = "\x12\x0b\x10\x07\x69\x00\x00\x00\x00\x00\x00\x04\x40\x18\x01"
)

func tryLikeThePipeline(t *testing.T, s *stage) {
	s.Send("spBv1.0/g/NBIRTH/n", birth)
	s.Send("spBv1.0/g/NDATA/n", data)
	s.open("/messages/1")
	s.see("#decoded", `"alias": 7`)
	s.see("#decoded", `"value": 2.5`)
	s.photograph(t, "trace-binary")
	s.follow("a", "Try it on the rules")
	s.see("#result", "temp of g/n")
	s.follow("a", "Try a new message")
	s.fill("[name=topic]", "spBv1.0/g/NDATA/n")
	s.fill("[name=payload]", fmt.Sprintf("%x", data))
	s.click("label", "hex")
	s.follow("button", "Try it")
	s.see("#result", "temp of g/n")

	timed := fmt.Sprintf(`{"ts":%d,"t":1}`, time.Now().Unix())
	s.Send("oven", timed, timed)
	s.open("/rules?seq=3")
	s.see("#result .state", "duplicate")
	s.follow("button", "Try it")
	s.see("#result .state", "duplicate")
	s.fill("[name=topic]", "other")
	s.follow("button", "Try it")
	s.see("#result .state", "stored")
	s.see("#result", "which a try cannot know")

	sent := time.Now().Add(-time.Hour).Truncate(time.Second)
	s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, client_ts)
		VALUES ('plant', 'oven', '5', $1)`, sent.UnixMilli())
	s.Drain()
	s.open("/rules?seq=4")
	s.follow("button", "Try it")
	s.see("#result", sent.In(zurich).Format(time.DateTime))
	s.photograph(t, "try")
}

func problemToRoute(t *testing.T, s *stage) {
	// This is {"rpm": 7} in CBOR.
	for _, topic := range []string{"pump/p1", "pump/p2", "pump/p3"} {
		s.Exec(`INSERT INTO reckon.landing (stream, topic, payload, properties)
			VALUES ('plant', $1, '\xa16372706d07', '{"user":[["site","north"]]}')`, topic)
	}
	s.Drain()
	s.open("/problems/no_route")
	s.see("#decoded", `"rpm": 7`)
	require.Equal(t, "property:site|north", s.text("#properties dt, #properties dd"))
	s.follow("a", "Work out a route")
	s.see("#tried", "It mends 1 of the 1 tried")
	require.Contains(t, s.text("#yaml"), "format: cbor")
	require.Contains(t, s.text("#yaml"), "pump/{")
	s.see("#route", "at the end of streams.plant.routes")

	// The rest needs neither JavaScript nor a mouse.
	require.NoError(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(s))
	try := func(route string) {
		s.fill("#yaml", route)
		s.Keyboard.MustType(input.Tab, input.Enter)
	}
	t.Setenv("SECRET", "hunter2")
	for route, fault := range map[string]string{
		"- topic: pump/+\n  formt: cbor":                               "line 2",
		"- {topic: pump/+, device: '${SECRET}'}":                       "environment variable",
		"- {topic: a, format: protobuf, proto: {file: a, message: b}}": "files are not read here",
	} {
		try(route)
		s.see("#fault", fault)
		require.Equal(t, route, s.text("#yaml"))
	}
	const edited = "      - topic: pump/{id}\n        format: cbor\n        device: '{property:site}/{id}'\n"
	try(edited)
	s.see("#tried", "rpm of north/p3")
	require.NoError(t, proto.EmulationSetScriptExecutionDisabled{Value: false}.Call(s))
	s.photograph(t, "route")
	require.Zero(t, s.Int(`SELECT count(*) FROM reckon.facts`))

	pasted, err := config.Parse("reckon.yaml", []byte("streams:\n  plant:\n    routes:\n"+s.text("#yaml")))
	require.NoError(t, err)
	_, err = s.Rules().Apply(t.Context(), "plant", pasted.Streams["plant"].Rules, "test")
	require.NoError(t, err)
	s.follow("a", "Start again")
	s.see("#tried", "a replay is all that is left")
	s.follow("button", "Preview a replay")
	s.see("h2", "1 message mended")
}
