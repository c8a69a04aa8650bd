package netsim

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/netlerp/netlerp/internal/lab/table"
)

// ReadTrace reads the output of Linux's ping -D, in any language, or of macOS's
// ping --apple-time, or CSV of this form:
//
//	send_ms,delay_ms
//	0,21.5
//	33.3,
//	66.7,19
//
// An empty delay is a loss. The CSV may be as a spreadsheet saves it: in UTF-16,
// with semicolons or tabs, decimal commas, other columns, blank rows or a title.
// What is broken or ambiguous gets an error that names the line. The input may
// be 64 MiB long, and a line 64 KiB; see [Trace] for the other limits.
func ReadTrace(r io.Reader) (Trace, error) {
	trace, err := readTrace(r)
	if err != nil {
		return nil, fmt.Errorf("netsim: %w", err)
	}
	return trace, nil
}

func readTrace(r io.Reader) (Trace, error) {
	text, err := table.ReadText(r)
	if err != nil {
		return nil, err
	}
	trace, err := parse(text)
	if err != nil {
		return nil, err
	}
	return trace, trace.usable()
}

// parse reads text as CSV if it has the header, and otherwise as ping's output.
func parse(text string) (Trace, error) {
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the trace is empty")
	}
	trace, err := readCSV(text)
	if !errors.Is(err, table.ErrNoHeader) {
		return trace, err
	}
	n := 0
	for line := range strings.Lines(text) {
		if n++; n > table.MaxPreamble {
			break
		}
		if windowsReply.MatchString(line) {
			return nil, table.AtLine(n, errWindowsPing)
		}
		if isPing(line) {
			return readPing(text)
		}
	}
	return nil, fmt.Errorf("%w, which is not the output of ping either", err)
}
