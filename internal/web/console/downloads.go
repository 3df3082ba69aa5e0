package console

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"reckon/internal/model"
	"reckon/internal/report"
	"reckon/internal/report/export"
	"reckon/internal/store/pg"
	"reckon/internal/store/series"
)

const reportPath = "/device/report"

// downloadReadings writes what a plot shows: the readings of its signals, or with `hourly` their rollups.
func downloadReadings(v *visit) error {
	signals, err := loadSignals(v)
	if err != nil {
		return err
	}
	if v.Complaint != "" {
		return model.Refuse("%s", v.Complaint)
	}
	request := export.Request{
		Selection: v.DB.Series().Of(signals...), Format: export.CSV, ByteOrderMark: true, Zone: v.zone,
	}
	if request.Window, err = v.window(); err != nil {
		return err
	}
	what := "readings"
	if v.Param("hourly") != "" {
		recorded, err := v.DB.Readings().TimeRange(v.ctx, signals[0].ID)
		if err != nil {
			return err
		}
		what, request.Step = "hours", time.Hour
		request.Window = wholeHours(plotWindow(request.Window, true, recorded, v.Now))
		// A range that is refused must get its page before the download starts.
		if _, err := request.Steps(request.Window, request.Step, series.Position{}); err != nil {
			return err
		}
	}
	v.startDownload("text/csv; charset=utf-8", fileName("csv", what, signals[0].Device, signals[0].Name))
	// A download may take longer than a page is allowed to.
	if _, err = export.Write(v.r.Context(), patientWriter{v.w}, request); err != nil {
		v.Log.Warn("a download of readings broke off", "stream", v.Stream, "error", err)
		// Breaking the connection keeps a part of the file from passing for the whole.
		panic(http.ErrAbortHandler)
	}
	return nil
}

// downloadReport writes the page that `reckon report --device --html` prints.
func downloadReport(v *visit) error {
	device := v.form.Get("name")
	window, err := v.window()
	if err != nil {
		return err
	}
	if known, err := v.DB.Coverage(v.Stream).Knows(v.ctx, device); err != nil || !known || device == "" {
		return cmp.Or(err, pg.ErrNotFound)
	}
	// The recount may take longer than a page is allowed to. The write gets its own time afterwards.
	_ = http.NewResponseController(v.w).SetWriteDeadline(time.Time{})
	scope := report.Scope{
		Streams: []string{v.Stream}, Window: window, Device: device, Zone: v.zone, ReadOnly: !v.MayOperate(),
	}
	gathered, err := report.Gather(v.r.Context(), v.DB, scope)
	if err != nil {
		_ = http.NewResponseController(v.w).SetWriteDeadline(time.Now().Add(pageTimeout))
		return err
	}
	v.startDownload("text/html; charset=utf-8", fileName("html", "report", device, v.Now.Format(time.DateOnly)))
	if gathered.Document().WriteHTML(patientWriter{v.w}) != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}

// wholeHours widens a closed window to the hours of UTC that it touches.
func wholeHours(w model.Window) model.Window {
	return model.Window{From: w.From.Truncate(time.Hour), To: w.To.Add(time.Hour - 1).Truncate(time.Hour)}
}

func fileName(extension string, words ...string) string {
	name := strings.Trim(notFileName.ReplaceAllString(strings.Join(words, " "), "-"), "-")
	return fmt.Sprintf("%.100s.%s", name, extension)
}

var notFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// patientWriter gives each write its own time, so that a download goes on for as long as the client takes it.
type patientWriter struct{ w http.ResponseWriter }

func (p patientWriter) Write(data []byte) (int, error) {
	_ = http.NewResponseController(p.w).SetWriteDeadline(time.Now().Add(2 * time.Minute))
	return p.w.Write(data)
}
