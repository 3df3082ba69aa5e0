//go:build extended

package console

import (
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"
)

func TestExtendedHistoryInChromium(t *testing.T) {
	r := newRig(t, coldRooms)
	server := httptest.NewServer(r.handler)
	t.Cleanup(server.Close)
	c := openTab(t)
	c.Page = c.Timeout(3 * time.Minute)
	// MustWaitLoad would wait for ever where JavaScript is off.
	open := func(path string) {
		c.MustNavigate(server.URL + path)
		c.see(t, "footer", "As of")
	}
	placeOf := func(selector, text string) (x, y float64) {
		place := c.MustEval(`(s, text) => {
			const box = [...document.querySelectorAll(s)].find(e => e.textContent.startsWith(text)).getBoundingClientRect()
			return [box.x + box.width / 2, box.y + box.height / 2]
		}`, selector, text).Arr()
		return place[0].Num(), place[1].Num()
	}
	scripts := func(on bool) { require.NoError(t, proto.EmulationSetScriptExecutionDisabled{Value: !on}.Call(c)) }

	open("/coverage?q=room")
	c.see(t, ".empty", "No device matches")
	c.photograph(t, "coverage-empty")

	for n := range 60 {
		r.Land("plant", fmt.Sprint("cold/shelf-", n), fmt.Sprintf(`{"log":[{"ts":%d,"temp":5}]}`, march.Unix()+int64(7000*n)))
	}
	r.log("room", 72, troubled)
	r.log("a-room-with-a-long-name-at-the-far-end-of-the-north-store", 10, func(n int) string { return troubled(n + 288) })
	for n := range 3000 {
		r.Land("plant", "press", fmt.Sprintf(`{"ts":%d,"force":%d,"on":%t,"strokes":%d}`,
			march.Unix()+int64(n), 600+n*37%50, n%700 < 400, 4_000_000_000+n))
	}
	r.Drain()
	r.RollUp()
	room := r.plotOf("room", "temp")

	t.Run("the keys lead from a cell to its hole and its plot", func(t *testing.T) {
		open("/coverage?day=2025-03-07")
		c.photograph(t, "coverage")
		c.MustElement(".days a[tabindex='0']").MustFocus()
		c.Keyboard.MustType(input.ArrowDown, input.ArrowDown, input.ArrowDown)
		c.Keyboard.MustType(input.ArrowLeft, input.ArrowLeft, input.ArrowLeft, input.ArrowLeft, input.Enter)
		c.see(t, ".flaws", "72 missing")
		c.photograph(t, "coverage-day")
		c.click(t, ".flaws a", "temp")
		c.see(t, ".key.hole", "Hole")
		c.photograph(t, "plot-hole")
		c.MustElement(".plot > svg").MustFocus()
		c.Keyboard.MustType(input.Home, input.ArrowRight)
		c.see(t, ".readout", "2025-03-02 23:55:00")
		c.Keyboard.MustType(input.Enter)
		c.see(t, ".payload", `"log"`)
		open("/coverage?day=2025-03-20&days=31")
		c.photograph(t, "coverage-month")
	})

	t.Run("a finger's first tap shows a point, and its second opens it", func(t *testing.T) {
		open(room + "?from=2025-03-05T13:00:00Z&to=2025-03-05T15:00:00Z")
		c.Touch.MustTap(placeOf(".plot > svg a", "9.4"))
		c.see(t, ".readout", "2025-03-05 14:00:00")
		c.Touch.MustTap(placeOf(".plot > svg a", "9.4"))
		c.see(t, ".payload", `"log"`)
	})

	t.Run("a drag zooms from rollups to readings, and keeps the comparison", func(t *testing.T) {
		open(room + "?from=2025-03-01&to=2025-05-12")
		c.see(t, "figcaption", "hourly rollups")
		c.click(t, "summary", "Compare")
		c.photograph(t, "plot-compare")
		c.click(t, ".offers a", "long-name")
		c.see(t, ".several", "Remove")
		c.photograph(t, "plot-long")
		box := c.MustElement(".plot > svg").MustShape().Box()
		c.Mouse.MustMoveTo(box.X+box.Width*6/72, box.Y+20).MustDown(proto.InputMouseButtonLeft).
			MustMoveTo(box.X+box.Width*1/72, box.Y+30)
		c.MustElement(".selection")
		c.Mouse.MustUp(proto.InputMouseButtonLeft)
		c.see(t, ".flaws", "Nothing arrived")
		c.see(t, ".several", "Remove")
		address, err := url.Parse(c.MustInfo().URL)
		require.NoError(t, err)
		for edge, days := range map[string]int{"from": 1, "to": 6} {
			got, err := time.Parse(time.RFC3339, address.Query().Get(edge))
			require.NoError(t, err)
			require.WithinDuration(t, march.AddDate(0, 0, days), got, 3*time.Hour)
		}
		c.photograph(t, "plot-zoomed")
	})

	t.Run("a click in a dense plot opens its own point, also without JavaScript", func(t *testing.T) {
		for _, on := range []bool{true, false} {
			scripts(on)
			for _, nth := range []int{100, 601, 902} {
				open(r.plotOf("press", "force"))
				point := c.MustEval(`n => { const a = document.querySelectorAll(".plot > svg a")[n]
					return [a.textContent, a.getAttribute("href")] }`, nth).Arr()
				c.Mouse.MustMoveTo(placeOf(".plot > svg a", point[0].Str())).MustClick(proto.InputMouseButtonLeft)
				c.see(t, ".payload", "force")
				require.Equal(t, server.URL+point[1].Str(), c.MustInfo().URL)
			}
		}
		scripts(true)
		others := strings.ReplaceAll(r.plotOf("press", "strokes")+","+r.plotOf("press", "force"), "/signals/", "")
		open(r.plotOf("press", "on") + "?with=" + others)
		c.see(t, ".axis", "falsetrue")
		c.see(t, ".plot header", "The axis counts from 4000000000.")
		c.photograph(t, "plot-kinds")
	})

	t.Run("a device's report prints on one page", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "report.html")
		require.NoError(t, os.WriteFile(file, []byte(r.get("/device/report?name=room&from=2025-03-01&to=2025-04-01")), 0o600))
		c.MustNavigate("file://" + file).MustWaitLoad()
		c.see(t, "figcaption", "8,856 usable readings of 8,928")
		pdf, err := proto.PagePrintToPDF{PaperWidth: new(8.27), PaperHeight: new(11.69)}.Call(c)
		require.NoError(t, err)
		require.Equal(t, 1, strings.Count(string(pdf.Data), "/Type /Page\n"))
		c.photograph(t, "report")
	})
	require.Empty(t, c.takeErrors())
}
