package netsim

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/netlerp/netlerp/internal/lab/table"
)

const (
	sendColumn  = "send_ms"
	delayColumn = "delay_ms"
)

// WriteCSV writes the trace in the form that [ReadTrace] reads back exactly.
// It writes nothing of a trace that is not valid.
func (t Trace) WriteCSV(w io.Writer) error {
	if err := t.validate(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s,%s\n", sendColumn, delayColumn)
	for _, p := range t {
		delay := ""
		if !p.Lost {
			delay = formatMillis(p.Delay)
		}
		fmt.Fprintf(out, "%s,%s\n", formatMillis(p.Sent), delay)
	}
	return out.Flush()
}

// formatMillis writes d in milliseconds, with just the decimals that it needs.
func formatMillis(d time.Duration) string {
	text := fmt.Sprintf("%d.%06d", d.Abs()/ms, d.Abs()%ms)
	text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	if d < 0 {
		return "-" + text
	}
	return text
}

func readCSV(text string) (Trace, error) {
	t, err := table.Find(text, []string{sendColumn, delayColumn})
	if err != nil {
		return nil, err
	}
	return table.Parse(t, func(before []Probe, row *table.Row) (p Probe, err error) {
		if p.Sent, err = row.Duration(sendColumn, ms); err != nil {
			return p, err
		}
		if p.Lost = row.Text(delayColumn) == ""; !p.Lost {
			if p.Delay, err = row.Duration(delayColumn, ms); err != nil {
				return p, fmt.Errorf("%w; for a lost packet, leave it empty", err)
			}
		}
		return p, Trace(before).checkNext(p)
	})
}
