// Package table reads named columns of numbers from CSV as people and
// spreadsheets save it: in UTF-8 or UTF-16, with any common separator or
// decimal mark, and with titles, comments and blank rows.
package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// MaxPreamble is the number of lines within which the header must come.
const MaxPreamble = 100

// ErrNoHeader is wrapped by the error for a text that lacks the wanted columns.
var ErrNoHeader = errors.New("want a header")

// Table is a text whose header has been found.
type Table struct {
	headerLine int
	separator  rune
	header     []string       // the names of all columns, normalized
	columns    map[string]int // indexes into header, by the names given to Find
	required   []string
	body       string
}

// Find looks for the first line that names all the required columns, two or more. Case,
// spaces and punctuation do not matter: "Delay (ms)" is "delay_ms".
func Find(text string, required []string, optional ...string) (Table, error) {
	n, rest := 0, text
	for line := range strings.Lines(text) {
		if n++; n > MaxPreamble {
			break
		}
		rest = rest[len(line):]
		if t, ok := asHeader(line, required); ok {
			t.headerLine, t.body = n, rest
			return t, t.locate(slices.Concat(required, optional))
		}
	}
	rest = strings.TrimLeft(text, " \t\n")
	first, _, _ := strings.Cut(rest, "\n")
	n = 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	return Table{}, AtLine(n, fmt.Errorf("%w with the columns %s; found %.80q", ErrNoHeader, list(required), first))
}

func asHeader(line string, required []string) (Table, bool) {
	// Splitting a wide line is costly, so first see whether the names are in it at all.
	letters := normalize(line)
	if slices.ContainsFunc(required, func(name string) bool { return !strings.Contains(letters, normalize(name)) }) {
		return Table{}, false
	}
	for _, separator := range ",;\t| " {
		t := Table{separator: separator, required: required}
		cells, err := t.reader(line).Read()
		if err != nil {
			continue
		}
		for _, cell := range trimCells(cells) {
			t.header = append(t.header, normalize(cell))
		}
		if !slices.ContainsFunc(required, func(name string) bool { return !slices.Contains(t.header, normalize(name)) }) {
			return t, true
		}
	}
	return Table{}, false
}

func (t *Table) locate(names []string) error {
	t.columns = map[string]int{}
	for _, name := range names {
		i := slices.Index(t.header, normalize(name))
		if i < 0 {
			continue
		}
		if slices.Contains(t.header[i+1:], t.header[i]) {
			return AtLine(t.headerLine, fmt.Errorf("two columns are named %s: remove one", name))
		}
		t.columns[name] = i
	}
	return nil
}

func (t Table) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = t.separator, -1, true
	r.TrimLeadingSpace = t.separator != '\t' // where it would swallow empty cells
	return r
}

// normalize keeps a name's letters and digits, in lower case.
func normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// trimCells trims each cell in place, and drops the empty ones at the end.
func trimCells(cells []string) []string {
	width := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			width = i + 1
		}
	}
	return cells[:width]
}

// list writes two or more names as "a, b and c".
func list(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
