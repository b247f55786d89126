package run

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/assay/assay"
	"github.com/assay/assay/internal/terminal"
)

// A Console is where a verb reads and writes. It is not safe for concurrent use.
type Console struct {
	In       io.Reader
	Out, Err io.Writer

	// OutWidth and ErrWidth are the number of columns of a terminal, or 0 for a file or a pipe.
	OutWidth, ErrWidth int

	shown   time.Time
	stage   string
	barIsUp bool
}

// Note prints a line for the user, apart from the results.
func (c *Console) Note(format string, args ...any) {
	c.EndProgress()
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(c.Err, terminal.Escape(line))
	}
}

// Progress redraws a bar on a terminal, and writes an occasional line to a log.
func (c *Console) Progress(p assay.Progress) {
	if p.Note != "" {
		c.Note("%s", p.Note)
		return
	}
	pause := 15 * time.Second
	if c.ErrWidth > 0 {
		pause = 100 * time.Millisecond
	}
	if p.Stage == c.stage && time.Since(c.shown) < pause {
		return
	}
	c.stage, c.shown = p.Stage, time.Now()

	figures := fmt.Sprintf("%3.0f%%", 100*p.Done)
	if p.Step > 0 {
		figures += fmt.Sprintf("  step %d  loss %.3f  %.0f tokens/s  %v left", p.Step, p.Loss, p.TokensPerSecond, p.Left.Round(time.Second))
	}
	if c.ErrWidth == 0 {
		fmt.Fprintln(c.Err, p.Stage, figures)
		return
	}
	const width = 10
	filled := min(width, int(p.Done*width))
	line := []rune(fmt.Sprintf("%s %s%s %s", p.Stage, strings.Repeat("█", filled), strings.Repeat("░", width-filled), figures))
	fmt.Fprint(c.Err, "\r", string(line[:min(len(line), c.ErrWidth-1)]), "\x1b[K")
	c.barIsUp = true
}

// EndProgress wipes the bar, if one is showing.
func (c *Console) EndProgress() {
	if c.barIsUp {
		fmt.Fprint(c.Err, "\r\x1b[K")
		c.barIsUp = false
	}
}
