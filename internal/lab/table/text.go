package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
)

const (
	maxFileSize = 64 << 20
	maxLineSize = 64 << 10
)

// ReadText returns all of r as UTF-8, with Unix line ends. The input may be
// 64 MiB long, and a line 64 KiB.
func ReadText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileSize {
		return "", fmt.Errorf("the file is over the limit of %d MiB", maxFileSize>>20)
	}
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "").Replace(decode(data))
	n := 0
	for line := range strings.Lines(text) {
		if n++; len(line) > maxLineSize {
			return "", AtLine(n, fmt.Errorf("the line is over the limit of %d KiB", maxLineSize>>10))
		}
	}
	return text, nil
}

// decode knows UTF-16 by its byte-order mark, or by the zero in its first letter.
// Any other encoding is left alone, since numbers are ASCII in all of them.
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

// AtLine adds a line number, counted from 1, to an error.
func AtLine(n int, err error) error { return fmt.Errorf("line %d: %w", n, err) }
