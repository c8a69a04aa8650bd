package table

import (
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 64 << 20
	maxLineSize = 64 << 10
)

var (
	invisible = strings.NewReplacer("\x00", "", "\x1a", "", "\ufeff", "")
	lineEnds  = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
)

// ReadText returns all of r, decoded as its byte-order mark says, with Unix line
// ends. The input may be 64 MiB long, and a line 64 KiB.
func ReadText(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(data) > maxFileSize {
		return "", fmt.Errorf("the file is over the limit of %d MiB", maxFileSize>>20)
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return "", err
	}
	text := lineEnds.Replace(invisible.Replace(string(data)))
	n := 0
	for line := range strings.Lines(text) {
		if n++; len(line) > maxLineSize {
			return "", AtLine(n, fmt.Errorf("the line is over the limit of %d KiB", maxLineSize>>10))
		}
	}
	return text, nil
}

// AtLine adds a line number, counted from 1, to an error.
func AtLine(n int, err error) error { return fmt.Errorf("line %d: %w", n, err) }
