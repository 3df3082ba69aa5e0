package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"reckon/internal/importer/csvfile"
)

// body is where a table's rows of data are, and how wide they must be.
type body struct {
	open      Opener
	encoding  csvfile.Encoding
	separator string
	header    header
	// last is 0 for the end of the file.
	first, last int
	// A row has from least to most cells, besides empty ones at its end.
	least, most int
}

func newBody(open Opener, encoding csvfile.Encoding, separator string, h header, o Options) body {
	b := body{open: open, encoding: encoding, separator: separator, header: h, first: max(h.line, o.FirstLine, 1), last: o.LastLine, most: len(h.names)}
	if !o.ShortRows {
		b.least = len(trimEmpty(h.names))
	}
	return b
}

func trimEmpty(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// skipped describes the lines that are neither the header nor data.
func (b body) skipped() (lines []string) {
	if b.header.line > 1 {
		lines = append(lines, span(1, b.header.line-1)+" (above the header)")
	}
	for _, row := range b.header.labels[min(1, len(b.header.labels)):] {
		lines = append(lines, span(row.Line, row.Line)+" (units)")
	}
	if b.first > b.header.line+1 {
		lines = append(lines, span(b.header.line+1, b.first-1)+" (before --first-line)")
	}
	if b.last > 0 {
		lines = append(lines, fmt.Sprintf("all after line %d", b.last))
	}
	return lines
}

func span(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d to %d", first, last)
}

// dataRows reads the rows of a body, each with exactly one cell per column.
type dataRows struct {
	*body
	rows *csvfile.Rows
	// repeats counts the copies of the header, which loggers write when they restart.
	repeats sighting
	started bool
}

func (b *body) read(purpose string) (*dataRows, error) {
	rows, err := csvfile.NewRows(b.open(purpose), b.encoding, b.separator)
	if err != nil {
		return nil, err
	}
	return &dataRows{body: b, rows: rows}, rows.SkipTo(b.first)
}

// each calls visit for every row.
func (r *dataRows) each(visit func(csvfile.Row) error) error {
	for {
		row, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
}

func (r *dataRows) next() (csvfile.Row, error) {
	for {
		row, err := r.rows.Read()
		if r.last > 0 && max(row.Line, csvfile.LineOf(err)) > r.last {
			return row, io.EOF
		} else if err != nil {
			return row, err
		}
		filled := trimEmpty(row.Cells)
		isLabel := func(label sampleRow) bool { return slices.Equal(trimEmpty(label.Cells), filled) }
		if !slices.ContainsFunc(r.header.labels, isLabel) {
			r.started = true
			return r.fit(row, len(filled))
		}
		if r.started {
			r.repeats.see(row.Line, filled[0])
		}
	}
}

func (r *dataRows) fit(row csvfile.Row, filled int) (csvfile.Row, error) {
	if filled > r.most {
		return row, csvfile.Faultf(row.Line, "the row has %d cells and the header has %d; put quotes around a cell that holds %q, "+
			"or check --separator and --header-row", filled, r.most, r.separator)
	}
	if len(row.Cells) < r.least {
		return row, csvfile.Faultf(row.Line, "the row has %d of the header's %d cells; mend it, or add --short-rows if the rest are empty, or %s",
			len(row.Cells), r.least, r.skipAdvice(row.Line))
	}
	for len(row.Cells) < r.most {
		row.Cells = append(row.Cells, "")
	}
	return row, nil
}

// skipAdvice names the flag that leaves out a row at the start or the end, such as a total.
func (b *body) skipAdvice(line int) string {
	if line <= b.header.data[0].Line {
		return fmt.Sprintf("--first-line %d if the data starts below it", line+1)
	}
	return fmt.Sprintf("--last-line %d if the data ends above it", line-1)
}
