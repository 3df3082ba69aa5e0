package report

import (
	_ "embed"
	"html/template"
	"io"
	"strconv"
	"time"
)

//go:embed report.html
var pageText string

var page = template.Must(template.New("report").Funcs(template.FuncMap{"isShort": isShort}).Parse(pageText))

// WriteHTML writes one page that loads nothing else.
func (d Document) WriteHTML(w io.Writer) error { return page.Execute(w, d) }

// isShort tells a time, a number or a code, which must stay on one line, from text that may be broken.
func isShort(cell string) bool { return len(cell) <= len(time.RFC3339) }

// IsNumeric reports whether a column starts with a number, and so is aligned to the right.
func (s Section) IsNumeric(column int) bool {
	_, err := strconv.ParseInt(s.Rows[0][column], 10, 64)
	return err == nil
}
