// Package progress shows how far a long job is: as a bar on a terminal, and as one line anywhere else.
package progress

import (
	"fmt"
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"ocrsweep/internal/display"
)

// With the counts and the time left, these fit 80 columns.
const labelWidth, barWidth = 30, 22

// Bar counts finished steps. Its methods may be called from several goroutines.
type Bar struct {
	screen *mpb.Progress
	bar    *mpb.Bar
}

// Start shows a job of total steps, of which done are behind it already.
func Start(out io.Writer, label string, done, total int, unit string) *Bar {
	label = display.Text(label)
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		fmt.Fprintf(out, "%s: %d of %d %s to do\n", label, total-done, total, unit)
		return &Bar{}
	}
	if done > 0 {
		unit += fmt.Sprintf(" (+%d before)", done)
	}
	screen := mpb.New(mpb.WithOutput(out), mpb.WithWidth(barWidth))
	return &Bar{screen, screen.AddBar(int64(total-done),
		mpb.PrependDecorators(decor.Name(shortened(label), decor.WC{W: labelWidth + 1, C: decor.DindentRight})),
		mpb.AppendDecorators(
			decor.CountersNoUnit("%d/%d "+unit+"  "),
			decor.OnComplete(decor.AverageETA(decor.ET_STYLE_GO), "done"),
		),
	)}
}

// shortened keeps both ends of a long label, since arms of one engine differ only in their tails.
func shortened(label string) string {
	const head = labelWidth / 3
	runes := []rune(label)
	if len(runes) <= labelWidth {
		return label
	}
	return string(runes[:head]) + "…" + string(runes[len(runes)-(labelWidth-head-1):])
}

// Step counts one more.
func (b *Bar) Step() {
	if b.bar != nil {
		b.bar.Increment()
	}
}

// Stop leaves the bar as it stands.
func (b *Bar) Stop() {
	if b.bar != nil {
		b.bar.Abort(false)
		b.screen.Wait()
	}
}
