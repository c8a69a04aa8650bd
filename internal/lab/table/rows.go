package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	// MaxRows is the most rows of data in a table.
	MaxRows = 1_000_000
	// maxCells is as many as one line can hold. Quoted line ends could join
	// lines into a row of millions, each of which costs the CSV reader memory.
	maxCells = maxLineSize
)

// Row is one row of data. It is valid only during the call that it is passed to.
type Row struct {
	table Table
	line  int
	cells []string

	mark, otherMark byte  // the decimal mark being tried, and its alternative
	doubt           error // about the first number that had otherMark in it
}

// Text returns a cell, trimmed. It is empty if the table or the row lacks the column.
func (r *Row) Text(column string) string {
	if i, ok := r.table.columns[column]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// Float returns a cell as a finite number.
func (r *Row) Float(column string) (float64, error) {
	_, value, err := parseDecimal(r.number(column), "", r.mark)
	return value, inColumn(column, err)
}

// Duration returns a cell that counts in unit, to the nearest nanosecond.
func (r *Row) Duration(column string, unit time.Duration) (time.Duration, error) {
	d, err := ParseDuration(r.number(column), unit, r.mark)
	return d, inColumn(column, err)
}

func (r *Row) number(column string) string {
	cell := r.Text(column)
	if r.doubt == nil && strings.IndexByte(cell, r.otherMark) >= 0 {
		r.doubt = AtLine(r.line, fmt.Errorf("%q could have decimals or thousands: save it without thousands separators, or with another number of decimals", cell))
	}
	return cell
}

func inColumn(column string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", column, err)
}

// Parse converts each row, given the values of the rows before it, and adds the
// line number to the first error.
//
// It uses whichever decimal mark lets every row convert, so it may go through
// the rows twice. Where both do, as with 1,234, the file must use the usual mark
// for its separator.
func Parse[T any](t Table, convert func(before []T, r *Row) (T, error)) ([]T, error) {
	if err := t.checkWidth(); err != nil {
		return nil, err
	}
	usual := Row{table: t, mark: '.', otherMark: ','}
	other := Row{table: t, mark: ',', otherMark: '.'}
	if t.separator == ';' {
		usual, other = other, usual
	}
	values, err := convertRows(&usual, convert)
	if err == nil && usual.doubt == nil {
		return values, err
	}
	otherValues, otherErr := convertRows(&other, convert)
	switch {
	case len(otherValues) > len(values):
		return otherValues, otherErr
	case err == nil && otherErr == nil:
		return nil, usual.doubt
	}
	return values, err
}

// convertRows moves row through its table, up to the first error.
func convertRows[T any](row *Row, convert func([]T, *Row) (T, error)) ([]T, error) {
	t := row.table
	const shortestRow = len("0,\n")
	values := make([]T, 0, min(strings.Count(t.body, "\n")+1, len(t.body)/shortestRow, MaxRows))
	for reader := t.reader(t.body); ; {
		cells, err := reader.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return values, AtLine(t.headerLine+broken.StartLine, broken.Err)
		}
		if errors.Is(err, io.EOF) { // a string has no other error
			return values, nil
		}
		line, _ := reader.FieldPos(0)
		row.line, row.cells = t.headerLine+line, trimCells(cells)
		if row.isRemark() {
			continue
		}
		if err := row.check(len(cells), len(values)); err != nil {
			return values, AtLine(row.line, err)
		}
		value, err := convert(values, row)
		if err != nil {
			return values, AtLine(row.line, err)
		}
		values = append(values, value)
	}
}

// isRemark knows blank rows, comments, a row of units and a Markdown fence.
// A comment needs its space, or a spreadsheet's #N/A would pass for one.
func (r *Row) isRemark() bool {
	if len(r.cells) == 0 || r.cells[0] == "#" || strings.HasPrefix(r.cells[0], "# ") || r.cells[0] == "```" {
		return true
	}
	first := cmp.Or(r.Text(r.table.required[0]), r.Text(r.table.required[1]))
	return strings.Trim(first, "[]()") == "ms"
}

// check takes the row's width with its empty cells, and how many rows came before it.
func (r *Row) check(width, before int) error {
	t := r.table
	if len(r.cells) > len(t.header) {
		return fmt.Errorf("%d cells under %d column names: name every column, and quote numbers that contain %q", len(r.cells), len(t.header), t.separator)
	}
	for _, column := range t.required {
		if t.columns[column] >= width {
			return fmt.Errorf("the row is cut short: want a cell, even if empty, for each of %s", list(t.required))
		}
	}
	if before == MaxRows {
		return fmt.Errorf("the trace is over the limit of %d rows", MaxRows)
	}
	return nil
}

// checkWidth refuses a row of over maxCells before the CSV reader meets it.
func (t Table) checkWidth() error {
	line, quoted := t.headerLine+1, false
	start, cells := line, 1
	for _, c := range []byte(t.body) {
		switch {
		case c == '"':
			quoted = !quoted
		case c == '\n':
			if line++; !quoted {
				start, cells = line, 1
			}
		case rune(c) == t.separator && !quoted:
			if cells++; cells > maxCells+1 {
				return AtLine(start, fmt.Errorf("the row is over the limit of %d cells: look for a stray quote", maxCells))
			}
		}
	}
	return nil
}
