package console

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"reckon/internal/model"
	"reckon/internal/web/console/display"
)

const (
	largestForm = 4 << 20
	// allTime is the value of from that leaves a window open.
	allTime = "all"
)

// params reads the values of a request's URL and form.
type params struct {
	form url.Values
	// Now is when the request came, in the zone that pages show. Times such as 90m count back from it.
	Now time.Time
	// Complaint says which part of the URL was not understood, and so not applied.
	Complaint string
}

// parseForm refuses text that PostgreSQL would not take, so that no page has to check for it.
func (p *params) parseForm(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	err := r.ParseForm()
	if p.form = r.Form; err != nil {
		return model.Refuse("the form is garbled or above 4 MiB; send less")
	}
	texts := []string{r.URL.Path}
	for _, values := range r.Form {
		texts = append(texts, values...)
	}
	if text := strings.Join(texts, " "); !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return model.Refuse("the address or the form holds bytes that are not text; write it in UTF-8, without NUL")
	}
	return nil
}

// Param returns a value of the URL or the form, trimmed.
func (p *params) Param(name string) string { return strings.TrimSpace(p.form.Get(name)) }

// lines returns what was typed into a text area. Browsers send each of its line breaks as CR LF.
func (p *params) lines(name string) string { return strings.ReplaceAll(p.form.Get(name), "\r\n", "\n") }

func (p *params) complain(err error) { p.Complaint = display.Sentence(err) }

// number returns a whole number, or nil if the request has none.
func (p *params) number(name string) *int64 {
	text := p.Param(name)
	if text == "" {
		return nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < 0 {
		p.complain(fmt.Errorf("the %s %.40q was left out; write a whole number from 0, in digits only", name, text))
		return nil
	}
	return &number
}

// window reads from and to.
func (p *params) window() (model.Window, error) {
	return parseWindow(p.Param("from"), p.Param("to"), p.Now)
}
