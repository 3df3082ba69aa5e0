package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// passProgress shows how far each pass over a file has come: as a bar on a terminal, and else as a line now and then.
type passProgress struct {
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
}

func newPassProgress(out io.Writer) *passProgress {
	return &passProgress{out: out, terminal: writesToTerminal(out)}
}

func (p *passProgress) begin(purpose string, size int64) io.Writer {
	if p.clear(); !p.terminal || size == 0 {
		return &progressLines{out: p.out, purpose: purpose, size: size, shown: time.Now()}
	}
	p.bar = progressbar.NewOptions64(size, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(purpose),
		progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	return p.bar
}

func (p *passProgress) clear() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Clear()
	}
	p.bar = nil
}

// progressLines suits a log file.
type progressLines struct {
	out        io.Writer
	purpose    string
	size, done int64
	shown      time.Time
}

func (p *progressLines) Write(read []byte) (int, error) {
	const interval = 5 * time.Second
	if p.done += int64(len(read)); time.Since(p.shown) >= interval {
		p.shown = time.Now()
		fmt.Fprintf(p.out, "%s: %d%%\n", p.purpose, 100*p.done/p.size)
	}
	return len(read), nil
}
