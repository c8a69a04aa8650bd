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
// An empty delay is a loss. What is broken or ambiguous gets an error that names
// the line: NaN or n/a for a loss, a row with no delay cell, a send time that
// goes back.
//
// The CSV may be as a person or a spreadsheet saves it:
//   - in UTF-8 or UTF-16, with LF, CRLF or CR;
//   - separated by commas, semicolons, tabs, | or spaces;
//   - with its columns in any order, case and punctuation, such as "Delay (ms)",
//     and with other named columns;
//   - with numbers such as 21,5 or 1.234,5 or 1 234 or 2.15E+01 or 21.5 ms;
//   - with a title above the header, blank rows, a row of units and "# comments".
//
// One decimal mark holds for a whole file. Where either would make a valid
// trace, as with 1.234 alone, it must be the comma between semicolons and the
// point elsewhere.
//
// In ping's output, the round trip is the delay. An unanswered request is a loss,
// except at the end if all such were sent within twice the longest round trip:
// those were still in flight. Duplicate and corrupt replies are ignored, and
// sequence numbers may wrap. The output of Windows' ping is known by written
// samples only, and refused.
//
// The input may be 64 MiB long, a line 64 KiB and a row 65,536 cells. The header
// must be within the first 100 lines, and each time within ±4e12 ms, which admits
// Unix times. See [Trace] for the other limits.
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
