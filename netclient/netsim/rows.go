package netsim

import (
	"fmt"
	"strings"
)

// row is the two cells that matter on a line.
type row struct {
	line        int
	send, delay string
}

// probesByEither reads the rows by whichever decimal mark makes a trace of them.
// Where both do, as with 1,234, the file must use the usual one for its separator.
func probesByEither(rows []row, usual, other byte) (Trace, error) {
	trace, err := probes(rows, usual)
	rival, rivalErr := probes(rows, other)
	if len(rival) > len(trace) {
		return rival, rivalErr
	}
	if err != nil || rivalErr != nil {
		return trace, err
	}
	for _, r := range rows {
		for _, cell := range []string{r.send, r.delay} {
			if strings.IndexByte(cell, other) >= 0 {
				return nil, atLine(r.line, fmt.Errorf("%q could have decimals or thousands: save it without thousands separators, or with another number of decimals", cell))
			}
		}
	}
	return trace, nil
}

// probes converts the rows up to the first bad one.
func probes(rows []row, mark byte) (Trace, error) {
	trace := make(Trace, 0, len(rows))
	for _, r := range rows {
		p, err := r.probe(mark)
		if err == nil {
			err = trace.admits(p)
		}
		if err != nil {
			return trace, atLine(r.line, err)
		}
		trace = append(trace, p)
	}
	return trace, nil
}

func (r row) probe(mark byte) (p Probe, err error) {
	if p.Sent, err = parseMillis(r.send, mark); err != nil {
		return p, fmt.Errorf("%s %w", sendColumn, err)
	}
	if p.Lost = r.delay == ""; p.Lost {
		return p, nil
	}
	if p.Delay, err = parseMillis(r.delay, mark); err != nil {
		return p, fmt.Errorf("%s %w; for a lost packet, leave it empty", delayColumn, err)
	}
	return p, nil
}
