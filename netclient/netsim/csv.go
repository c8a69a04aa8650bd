package netsim

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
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

// table is the layout of a CSV trace.
type table struct {
	headerLine  int
	separator   rune
	names       []string // of the columns, as columnName spells them
	send, delay int      // indexes into names
}

// findHeader reports whether line n names both columns, and how.
func findHeader(line string, n int) (table, bool) {
	for _, separator := range ",;\t| " {
		t := table{headerLine: n, separator: separator}
		cells, err := t.reader(line).Read()
		if err != nil {
			continue
		}
		for _, cell := range tidy(cells) {
			t.names = append(t.names, columnName(cell))
		}
		t.send, t.delay = slices.Index(t.names, columnName(sendColumn)), slices.Index(t.names, columnName(delayColumn))
		if t.send >= 0 && t.delay >= 0 {
			return t, true
		}
	}
	return table{}, false
}

// columnName makes "Delay (ms)" and "delay_ms" the same name.
func columnName(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, cell)
}

// tidy trims the cells, and drops the empty ones at the end.
func tidy(cells []string) []string {
	width := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			width = i + 1
		}
	}
	return cells[:width]
}

func (t table) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = t.separator, -1, true
	r.TrimLeadingSpace = t.separator != '\t' // where it would swallow empty cells
	return r
}

// read parses the text below the header.
func (t table) read(body string) (Trace, error) {
	for _, i := range []int{t.send, t.delay} {
		if slices.Contains(t.names[i+1:], t.names[i]) {
			return nil, atLine(t.headerLine, fmt.Errorf("two columns are named %s or %s: remove one", sendColumn, delayColumn))
		}
	}
	rows, err := t.rows(body)
	if err != nil {
		return nil, err
	}
	if t.separator == ';' {
		return probesByEither(rows, ',', '.')
	}
	return probesByEither(rows, '.', ',')
}

// rows returns the rows that hold data.
func (t table) rows(body string) ([]row, error) {
	var rows []row
	r := t.reader(body)
	for {
		cells, err := r.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, atLine(t.headerLine+broken.StartLine, broken.Err)
		}
		if errors.Is(err, io.EOF) { // a string has no other error
			return rows, nil
		}
		line, _ := r.FieldPos(0)
		line += t.headerLine
		switch filled := len(tidy(cells)); {
		case t.isRemark(cells[:filled]):
		case filled > len(t.names):
			return nil, atLine(line, fmt.Errorf("%d cells under %d column names: name every column, and quote numbers that contain %q", filled, len(t.names), t.separator))
		case len(cells) <= max(t.send, t.delay):
			return nil, atLine(line, fmt.Errorf("the row is cut short: want a cell for %s and one for %s, empty if the packet was lost", sendColumn, delayColumn))
		case len(rows) == maxProbes:
			return nil, atLine(line, errTooManyRows)
		default:
			rows = append(rows, row{line, cells[t.send], cells[t.delay]})
		}
	}
}

// isRemark knows blank rows, comments, a row of units and a Markdown fence.
// A comment needs its space, or a spreadsheet's #N/A would pass for one.
func (t table) isRemark(cells []string) bool {
	return len(cells) == 0 || cells[0] == "#" || strings.HasPrefix(cells[0], "# ") || cells[0] == "```" ||
		t.send < len(cells) && strings.Trim(cells[t.send], "[]()") == "ms"
}
