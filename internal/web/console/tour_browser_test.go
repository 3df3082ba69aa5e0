//go:build extended

package console

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"reckon/internal/dev/demo"
	"reckon/internal/test/e2e"
	"reckon/internal/test/testenv"
)

// tour is a browser on a real worker, which has read two minutes of the demo plant from a broker.
type tour struct {
	*tab
	site   *e2e.Site
	broker *testenv.Mosquitto
	worker *testenv.Process
	config string
}

const tourToken = "the token"

func TestExtendedConsoleInChromium(t *testing.T) {
	c := &tour{
		tab: openTab(t), site: e2e.NewSite(t, e2e.Options{}), broker: testenv.NewMosquitto(t, testenv.MosquittoOptions{}),
	}
	c.config = fmt.Sprintf(
		"database: %q\ntemporal: {address: %q, ui: \"http://127.0.0.1:8233\"}\nhttp: {listen: %q, token: %q}\n%s",
		c.site.URL, c.site.Options.Temporal, c.site.HTTP, tourToken, demo.Config(c.broker.URL))
	c.writeConfig(t)
	c.worker = c.site.StartWorker()
	c.worker.WaitFor("connected to the broker")
	for _, step := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"login with a token", c.logIn},
		{"an empty installation fills by itself", c.fill},
		{"from the overview to a faulty payload", c.findPayload},
		{"a replay from preview to mended", c.mend},
		{"a point leads to its message", c.followPoint},
		{"every page fits its screen", c.seeEveryPage},
		{"a device is renamed, and then merged", c.renameAndMerge},
		{"a message is erased", c.erase},
		{"a stuck batch says why", c.stickBatch},
		{"a deleted fact turns the verdict red, without JavaScript", c.deleteFact},
	} {
		if !t.Run(step.name, step.run) {
			t.FailNow()
		}
		require.Empty(t, c.takeErrors(), step.name)
	}
	c.open("/")
	c.worker.Stop()
	c.see(t, "#offline:not([hidden])", "Reckon does not answer")
}

func (c *tour) writeConfig(t *testing.T) {
	require.NoError(t, os.WriteFile(filepath.Join(c.site.Dir, "reckon.yaml"), []byte(c.config), 0o600))
}

func (c *tour) open(path string) { c.MustNavigate("http://" + c.site.HTTP + path).MustWaitLoad() }

func (c *tour) logIn(t *testing.T) {
	c.open("/rules")
	c.photograph(t, "login")
	c.MustElement("[name=token]").MustInput("a guess").MustType(input.Enter)
	c.see(t, "[role=alert]", "That is not the token")
	c.MustElement("[name=token]").MustInput(tourToken).MustType(input.Enter)
	c.see(t, "h1", "Rules, version 1")
	require.Empty(t, c.MustEval(`() => document.cookie`).Str())
	refusals := c.takeErrors()
	require.Len(t, refusals, 1)
	require.Contains(t, refusals[0], "401")
}

func (c *tour) fill(t *testing.T) {
	c.open("/")
	c.see(t, "#first-steps", "mosquitto_pub")
	c.photograph(t, "empty")
	var messages []testenv.Message
	plant := demo.NewPlant(1)
	for age := 2 * time.Minute; age > 0; age -= time.Second {
		for _, m := range plant.Tick(time.Now().Add(-age)) {
			messages = append(messages, testenv.Message{Topic: m.Topic, Payload: []byte(m.Payload)})
		}
	}
	c.broker.Publish(messages...)
	c.site.AwaitDrained("plant", int64(len(messages)))
	c.see(t, ".term.archived", fmt.Sprint(len(messages)))
	c.see(t, ".verdict.warn", "line-b/press-2")
}

func (c *tour) findPayload(t *testing.T) {
	c.click(t, "#verdict a", "See the problems")
	c.click(t, "#causes a", "Times that cannot be read")
	c.click(t, "td a", "line-b/dryer-1")
	c.see(t, "h1", "line-b/dryer-1")
	c.see(t, ".payload", `"moisture": `)
	c.photograph(t, "problem")
}

func (c *tour) mend(t *testing.T) {
	c.config = strings.NewReplacer("# time_layout", "time_layout", "# timezone", "timezone").Replace(c.config)
	c.writeConfig(t)
	c.site.Run(0, "apply")
	c.click(t, "button", "Preview a replay")
	c.see(t, "h2", "8 messages mended")
	require.EqualValues(t, 8, c.site.Int(`SELECT count(*) FROM reckon.open_dead_letters WHERE code = 'bad_timestamp'`))
	c.photograph(t, "preview")
	c.MustElement("[name=reason]").MustInput("The dryer writes local dates")
	c.click(t, "button", "Replay 8 messages")
	c.see(t, ".verdict.good", "8 messages mended")
	require.EqualValues(t, 16, c.site.Int(`SELECT count(*) FROM reckon.readings WHERE device = 'line-b/dryer-1'`))
	c.photograph(t, "replay")
	c.click(t, "td a", "7")
	c.see(t, ".story", "by rules version 1")
	c.see(t, ".story", "Last read by rules version 2")
}

func (c *tour) followPoint(t *testing.T) {
	c.open("/devices?q=chiller")
	c.click(t, ".values a", "supply_temp")
	c.see(t, "figcaption", "24 with a substituted time")
	c.photograph(t, "signal")
	c.click(t, ".plot a:has(circle)", "substituted")
	c.see(t, ".payload", "1970-01-01")
}

func (c *tour) seeEveryPage(t *testing.T) {
	for name, path := range map[string]string{
		"overview": "/", "gaps": "/gaps", "problems": "/problems", "closed": "/problems?closed=yes",
		"cause":   "/problems/invalid_json",
		"devices": "/devices", "device": "/device?name=line-b/press-2",
		"messages": "/messages", "trace": "/messages/7?as=hex",
		"rules": "/rules?seq=5", "batches": "/batches", "replays": "/replays", "alerts": "/alerts",
		"storage": "/storage", "acts": "/acts", "coverage": "/coverage",
	} {
		c.open(path)
		c.photograph(t, name)
	}
}

func (c *tour) renameAndMerge(t *testing.T) {
	rename := func(device, name string) {
		c.open("/device?name=" + device)
		c.click(t, "summary", "Rename or merge this device")
		c.MustElement("[action$=rename] [name=new]").MustInput(name)
		c.photograph(t, "rename")
		c.MustElement("[action$=rename] [name=reason]").MustInput("The press has moved").MustType(input.Enter)
	}
	const signalsOf = `SELECT count(*) FROM reckon.signals WHERE device = $1`
	rename("line-a/press-1", "line-a/press-9")
	c.see(t, "body", "Renamed, with its whole history")
	rename("line-a/press-9", "line-a/scale-1")
	c.see(t, "h1", "line-a/scale-1 exists already")
	c.photograph(t, "merge")
	require.Positive(t, c.site.Int(signalsOf, "line-a/press-9"))
	c.click(t, "button", "Merge for good")
	c.see(t, "body", "Merged. Messages under the old name follow")
	require.Zero(t, c.site.Int(signalsOf, "line-a/press-9"))
}

func (c *tour) erase(t *testing.T) {
	c.open("/messages/7")
	c.click(t, "summary", "Erase this message")
	c.MustElement("[action$=erase] [name=reason]").MustInput("It held a password").MustType(input.Enter)
	c.see(t, "h1", "Erase message 7?")
	c.photograph(t, "erase")
	require.Zero(t, c.site.Int(`SELECT count(*) FROM reckon.erasures`))
	c.click(t, "button", "Erase for good")
	c.see(t, "h2", "The message was erased")
	c.see(t, ".story", "It held a password")
	c.photograph(t, "erased")
}

func (c *tour) stickBatch(t *testing.T) {
	c.site.Exec(`ALTER TABLE reckon.facts RENAME COLUMN quality TO misplaced`)
	c.site.Land("plant", "oven", "21.5")
	c.open("/batches")
	c.see(t, "#batches", "The step Transform")
	c.see(t, "#batches .payload", `"quality"`)
	c.photograph(t, "waiting")
	c.site.Exec(`ALTER TABLE reckon.facts RENAME COLUMN misplaced TO quality`)
	c.site.AwaitDrained("plant", 1)
}

func (c *tour) deleteFact(t *testing.T) {
	require.NoError(t, proto.EmulationSetScriptExecutionDisabled{Value: true}.Call(c))
	c.open("/")
	require.EqualValues(t, 1, c.site.Exec(`DELETE FROM reckon.facts WHERE ctid = (SELECT ctid FROM reckon.facts LIMIT 1)`))
	c.click(t, "button", "Recount from the rows")
	c.see(t, ".verdict.bad", "The books do not balance")
	c.see(t, "#recount", "are not those that were written")
	c.photograph(t, "unbalanced")
	require.NoError(t, proto.EmulationSetScriptExecutionDisabled{Value: false}.Call(c))
}
