//go:build extended

package console

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"reckon/internal/config"
	"reckon/internal/pipeline/pipelinetest"
	"reckon/internal/repair/replay"
	"reckon/internal/store/storetest"
	"reckon/internal/test/testenv"
)

// tab is a page of Chromium that notes whatever the browser complains of.
type tab struct {
	*rod.Page
	mu     sync.Mutex
	errors []string
}

func openTab(t *testing.T) *tab {
	path, err := exec.LookPath("chromium")
	require.NoError(t, err, "install Chromium")
	chromium := launcher.New().Bin(path).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").Set("disable-sync").
		Set("disable-background-networking").Set("disable-component-update")
	address, err := chromium.Launch()
	require.NoError(t, err)
	t.Cleanup(func() { chromium.Kill(); chromium.Cleanup() })
	browser := rod.New().ControlURL(address).NoDefaultDevice().MustConnect()
	b := &tab{Page: browser.MustPage().MustSetViewport(1280, 900, 1, false)}
	go b.EachEvent(func(e *proto.LogEntryAdded) {
		if e.Entry.Level == proto.LogLogEntryLevelError || e.Entry.Level == proto.LogLogEntryLevelWarning {
			b.note(e.Entry.Text + " " + e.Entry.URL)
		}
	}, func(e *proto.RuntimeExceptionThrown) { b.note(e.ExceptionDetails.Exception.Description) })()
	return b
}

func (b *tab) note(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.errors = append(b.errors, text)
}

func (b *tab) takeErrors() (errors []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	errors, b.errors = b.errors, nil
	return errors
}

// see waits, through any reloads, for an element that holds the text.
func (b *tab) see(t *testing.T, selector, text string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("%s with %q", selector, text), func() bool {
		found, err := b.Eval(`s => document.readyState == "complete"
			? [...document.querySelectorAll(s)].map(e => e.textContent).join()
			: ""`, selector)
		return err == nil && strings.Contains(found.Value.Str(), text)
	})
}

// click uses the mouse, at the place where the element is, since a live page may swap the element itself.
func (b *tab) click(t *testing.T, selector, text string) {
	t.Helper()
	b.see(t, selector, text)
	centre := b.MustEval(`(s, text) => {
		const element = [...document.querySelectorAll(s)].find(e => e.textContent.includes(text))
		element.scrollIntoView({block: "center"})
		const box = element.getBoundingClientRect()
		return [box.x + box.width / 2, box.y + box.height / 2]
	}`, selector, text).Arr()
	b.Mouse.MustMoveTo(centre[0].Num(), centre[1].Num()).MustClick(proto.InputMouseButtonLeft)
}

// unusableWithoutAMouse finds controls that have no name, and boxes that scroll but cannot take the focus.
const unusableWithoutAMouse = `() => [...document.querySelectorAll("body *")].filter(e => {
	if (e.matches("a, button, summary, input:not([type=hidden]), select, textarea")) {
		return !(e.labels?.length || e.getAttribute("aria-label") || e.textContent.trim())
	}
	const overflows = e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1
	return overflows && /auto|scroll/.test(getComputedStyle(e).overflow) && e.tabIndex < 0 && !e.querySelector("a")
}).map(e => e.outerHTML.slice(0, 200)).join("\n")`

// cramped finds links of the menu whose text touches the next one's, and names to compare that break although they
// would fit on a line.
const cramped = `() => [...document.querySelectorAll(".sections a, .offers bdi")].filter(e => {
	const linesOf = node => { const r = new Range(); r.selectNodeContents(node); return [...r.getClientRects()] }
	const lines = linesOf(e)
	if (e.matches("bdi")) return lines.length > 1 && e.textContent.length < 20
	const next = e.nextElementSibling && linesOf(e.nextElementSibling)[0]
	return next?.top === lines[0].top && next.left - lines[0].right < 6
}).map(e => e.textContent).join()`

// photograph checks the page, wide and narrow, light and dark. RECKON_SCREENSHOTS names a folder for pictures of it.
func (b *tab) photograph(t *testing.T, name string) {
	require.Empty(t, b.MustEval(unusableWithoutAMouse).Str(), name)
	for _, width := range []int{360, 720, 1280} {
		b.MustSetViewport(width, 900, 1, false)
		require.LessOrEqual(t, b.MustEval(`() => document.documentElement.scrollWidth`).Int(), width, name)
		require.Empty(t, b.MustEval(cramped).Str(), "%s at a width of %d", name, width)
		if folder := os.Getenv("RECKON_SCREENSHOTS"); folder != "" {
			for _, scheme := range []string{"dark", "light"} {
				features := []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
				require.NoError(t, proto.EmulationSetEmulatedMedia{Features: features}.Call(b))
				b.MustScreenshotFullPage(filepath.Join(folder, fmt.Sprintf("%s-%d-%s.png", name, width, scheme)))
			}
		}
	}
}

// stage is a browser on a console in this process, whose batches the test runs itself.
type stage struct {
	*tab
	*rig
	t   *testing.T
	url string
}

// rfc3339 finds a time in the form for machines, which no page may show.
var rfc3339 = regexp.MustCompile(`\d\dT\d\d:`)

// zurich is two hours ahead of UTC in summer.
var zurich, _ = time.LoadLocation("Europe/Zurich")

func newStage(t *testing.T, b *tab, settings string) *stage {
	r := newRigOn(t, storetest.New(t), testenv.Temporal(t), settings, "", func(c *config.Config) { c.Location = zurich })
	return stageAt(t, b, r, httptest.NewServer(r.handler))
}

func stageAt(t *testing.T, b *tab, r *rig, server *httptest.Server) *stage {
	t.Cleanup(func() {
		b.MustNavigate("about:blank")
		b.Mouse.MustMoveTo(0, 0)
		server.Close()
		// A refused form has the status 400, which Chromium logs.
		refused := func(e string) bool { return strings.Contains(e, "status of 400") }
		require.Empty(t, slices.DeleteFunc(b.takeErrors(), refused))
	})
	return &stage{b, r, t, server.URL}
}

func (s *stage) open(path string) { s.MustNavigate(s.url + path).MustWaitLoad() }

func (s *stage) see(selector, text string) { s.t.Helper(); s.tab.see(s.t, selector, text) }

// click also takes the mouse away again, since it would hold a list.
func (s *stage) click(selector, text string) {
	s.t.Helper()
	s.tab.click(s.t, selector, text)
	s.Mouse.MustMoveTo(0, 0)
}

// follow clicks, and waits until another page has loaded.
func (s *stage) follow(selector, text string) {
	s.t.Helper()
	s.MustEval(`() => { window.left = true }`)
	s.click(selector, text)
	testenv.Eventually(s.t, "the page after "+text, func() bool {
		loaded, err := s.Eval(`() => !window.left && document.readyState == "complete"`)
		return err == nil && loaded.Value.Bool()
	})
}

// fill waits for no animation frame, since none comes while JavaScript is off.
func (s *stage) fill(selector, text string) {
	s.MustEval(`s => { const field = document.querySelector(s); field.focus(); field.select() }`, selector)
	s.MustInsertText(text)
}

// renew does at once what a live page does every few seconds.
func (s *stage) renew() {
	s.t.Helper()
	require.Positive(s.t, s.MustEval(`() => interval()`).Int(), "the page is not live")
	s.MustEval(`() => refresh()`)
}

func (s *stage) text(selector string) string {
	return s.MustEval(`s => [...document.querySelectorAll(s)]
		.map(e => e.matches("input, textarea") ? e.value : e.innerText).join("|")`, selector).Str()
}

func (s *stage) count(selector string) int {
	return s.MustEval(`s => document.querySelectorAll(s).length`, selector).Int()
}

// countAll counts the rows on all pages of the list within an element.
func (s *stage) countAll(list, row string) (rows int) {
	for {
		if rows += s.count(list + " " + row); s.count(list+" [rel=next]") == 0 {
			return rows
		}
		s.follow(list+" [rel=next]", "")
	}
}

// apply makes these the stream's rules.
func (s *stage) apply(settings string) { s.Rig = pipelinetest.On(s.t, s.DB, settings) }

// finishReplay does a worker's part in the replay that has just been started.
func (s *stage) finishReplay() {
	s.t.Helper()
	s.see("h1", "Replay ")
	_, err := replay.Run(s.t.Context(), s.DB.DB, s.Int(`SELECT max(id) FROM reckon.replays`), time.Minute)
	require.NoError(s.t, err)
	s.see("#replay h2", "Done")
}
