package sheet

import (
	"time"

	"reckon/internal/importer/csvfile"
)

// When summer time ends, the clocks show one hour twice. A run is consecutive rows whose times lie in
// such an hour. Its turn is how many of them belong to the showing that comes first in the file.

// turns holds each run's turn, by the line of its first row.
type turns map[int]int

// runCursor tells where in a run each row is.
type runCursor struct {
	// start is 0 outside a run.
	start, index int
	previous     int64
}

func (c *runCursor) advance(line int, early, late int64) {
	const longestRun = int64(3 * time.Hour / time.Microsecond)
	switch {
	case early == late:
		c.start = 0
	case c.start == 0 || max(early-c.previous, c.previous-early) > longestRun:
		c.start, c.index = line, 0
	default:
		c.index++
	}
	c.previous = early
}

// run is what the rows of one run, and their neighbours, tell.
type run struct {
	first sighting
	rows  int
	// setback is the largest step against the file's direction, which row number turn took.
	setback int64
	turn    int
	moves   bool
	// before is how many rows share the time just before the run.
	before int
}

// turnFinder reads the rows once to find every turn.
type turnFinder struct {
	*timing
	cursor runCursor
	run    run
	// alike is how many rows in a row have had the latest time.
	alike    int
	doubtful sighting
}

func (f *turnFinder) see(row csvfile.Row) error {
	early, late, err := f.instants(row)
	if err != nil {
		return err
	}
	step := early - f.cursor.previous
	if f.cursor.advance(row.Line, early, late); f.cursor.start != f.run.first.line {
		f.endRun(true)
	}
	switch {
	case f.cursor.start == row.Line:
		f.run.first, f.run.rows, f.run.before = sighting{line: row.Line, text: f.text(row)}, 1, f.alike
	case f.cursor.start != 0:
		f.run.step(step, f.falling)
	}
	if f.alike++; step != 0 {
		f.alike = 1
	}
	return nil
}

func (r *run) step(by int64, falling bool) {
	if !falling {
		by = -by
	}
	if by > r.setback {
		r.setback, r.turn = by, r.rows
	}
	r.moves = r.moves || by != 0
	r.rows++
}

func (f *turnFinder) endRun(rowsFollow bool) {
	// Rows from several sources may be a little out of order without any change of the clocks.
	const jitter = int64(time.Minute / time.Microsecond)
	r := f.run
	f.run = run{}
	switch {
	case r.rows == 0:
		return
	case r.setback > jitter:
	case !r.moves && r.rows == 2*max(r.before, 1):
		r.turn = r.rows / 2 // Hourly rows: the clocks stand still and do not step back.
	case r.before == 0 && rowsFollow:
		r.turn = 0
	case r.before > 0 && !rowsFollow:
		r.turn = r.rows
	default:
		if r.turn = r.rows; f.falling {
			r.turn = 0
		}
		f.doubtful.see(r.first.line, r.first.text)
	}
	f.turns[r.first.line] = r.turn
}

// findTurns settles the repeated hours by the order of the rows.
func (t *Table) findTurns() error {
	rows, err := t.body.read("settling daylight saving")
	if err != nil {
		return err
	}
	t.timing.turns = turns{}
	finder := turnFinder{timing: &t.timing}
	if err := rows.each(finder.see); err != nil {
		return err
	}
	if finder.endRun(false); finder.doubtful.count > 0 {
		t.warn("the clocks in %s show %s twice, but the rows pass that hour only once; they are read as the earlier one, in summer time",
			t.timing.zone, finder.doubtful)
	}
	return nil
}

// choose returns the instant that the row at the cursor means.
func (t *timing) choose(cursor runCursor, early, late int64) int64 {
	if cursor.start == 0 || cursor.index < t.turns[cursor.start] != t.falling {
		return early
	}
	return late
}
