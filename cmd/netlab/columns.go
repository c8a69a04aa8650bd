package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	exampleColumns = "send=server_time_ms,delay=latency_ms"
	columnsHelp    = "A log has send, and delay or arrival. Positions have time, x, y, id and teleport.\n" +
		"Times are in ms, unless the name ends in another unit or is given one, as in send=stamp:s"
)

var (
	roles = []string{"send", "delay", "arrival", "time", "x", "y", "id", "teleport"}
	units = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "secs": time.Second, "seconds": time.Second,
		"ms": time.Millisecond,
		"us": time.Microsecond, "µs": time.Microsecond, "usec": time.Microsecond, "micros": time.Microsecond,
		"ns": time.Nanosecond, "nsec": time.Nanosecond, "nanos": time.Nanosecond,
	}
)

// columns is the -columns flag: the name of the column that plays each role.
type columns map[string]string

// Set takes "role=name" pairs, or two bare names for send and delay.
func (c columns) Set(text string) error {
	pairs := strings.Split(text, ",")
	if len(pairs) == 2 && !strings.Contains(text, "=") {
		pairs = []string{"send=" + pairs[0], "delay=" + pairs[1]}
	}
	for _, pair := range pairs {
		role, name, _ := strings.Cut(pair, "=")
		role, name = strings.TrimSpace(role), strings.TrimSpace(name)
		if !slices.Contains(roles, role) || !strings.ContainsFunc(name, isAlphanumeric) {
			return fmt.Errorf("want pairs such as %s, where the roles are %s", exampleColumns, strings.Join(roles, ", "))
		}
		c[role] = name
	}
	return nil
}

func (c columns) String() string { return "" }

func (c columns) check() error {
	hasSend, hasDelay, hasArrival := c["send"] != "", c["delay"] != "", c["arrival"] != ""
	if hasDelay && hasArrival || hasSend != (hasDelay || hasArrival) {
		return errors.New("-columns: a log needs send, and one of delay and arrival")
	}
	if hasSend && c["send"] == cmp.Or(c["delay"], c["arrival"]) {
		return fmt.Errorf("-columns: %s is named twice", c["send"])
	}
	return nil
}

// withUnit splits "stamp:s" into the column's name and its unit. Otherwise the
// unit is the name's last word, as in rtt_us, rttUs or "RTT (us)", or else ms.
func withUnit(column string) (name string, unit time.Duration) {
	if i := strings.LastIndexByte(column, ':'); i >= 0 && units[column[i+1:]] != 0 {
		return column[:i], units[column[i+1:]]
	}
	var spaced strings.Builder
	previous := ' '
	for _, r := range column {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !isAlphanumeric(r) })
	return column, cmp.Or(units[words[len(words)-1]], time.Millisecond)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
