package netsim

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

const (
	maxFileSize = 64 << 20
	maxLineSize = 64 << 10
	maxPreamble = 100 // lines in which the header or ping's first line must come
)

// ReadTrace reads the output of Linux's ping -D, or CSV of this form:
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
	text, err := readText(r)
	if err != nil {
		return nil, err
	}
	trace, err := parse(text)
	if err != nil {
		return nil, err
	}
	return trace, trace.usable()
}

// parse finds the line that tells the text's format, and reads on from there.
func parse(text string) (Trace, error) {
	n, rest := 0, text
	for line := range strings.Lines(text) {
		if n++; n > maxPreamble {
			break
		}
		rest = rest[len(line):]
		if isPing(line) {
			return readPing(text)
		}
		if t, ok := findHeader(line, n); ok {
			return t.read(rest)
		}
	}
	rest = strings.TrimLeft(text, " \t\n")
	first, _, _ := strings.Cut(rest, "\n")
	if first == "" {
		return nil, errors.New("the trace is empty")
	}
	n = 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	return nil, atLine(n, fmt.Errorf("want a header with the columns %s and %s, or the output of ping -D; found %.40q", sendColumn, delayColumn, first))
}

// readText returns all of r as UTF-8, with Unix line ends.
func readText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileSize {
		return "", fmt.Errorf("the trace is over the limit of %d MiB", maxFileSize>>20)
	}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "").Replace(decode(data))
	n := 0
	for line := range strings.Lines(text) {
		if n++; len(line) > maxLineSize {
			return "", atLine(n, fmt.Errorf("the line is over the limit of %d KiB", maxLineSize>>10))
		}
	}
	return text, nil
}

// decode knows UTF-16 by its byte-order mark, or by the zero in its first letter.
// Any other encoding is left alone, since all that matters in a trace is ASCII.
func decode(data []byte) string {
	var order binary.ByteOrder
	switch {
	case len(data) < 2:
		return string(data)
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}) || data[1] == 0:
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}) || data[0] == 0:
		order = binary.BigEndian
	default:
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func atLine(n int, err error) error { return fmt.Errorf("line %d: %w", n, err) }
