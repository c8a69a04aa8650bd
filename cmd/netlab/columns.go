package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	exampleColumns = "send=server_time_ms,delay=latency_ms"
	columnsHelp    = "A log has send, and delay or arrival. Positions have time, x, y, id and teleport.\n" +
		"Times are in ms, unless the name ends in s, us or ns as a word of its own, or is given\n" +
		"a unit, as in send=stamp:s, or the rate of its ticks, as in send=tick:60hz"
)

var (
	roles = []string{"send", "delay", "arrival", "time", "x", "y", "id", "teleport"}
	units = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "secs": time.Second, "seconds": time.Second,
		"ms": time.Millisecond, "msec": time.Millisecond, "millis": time.Millisecond, "milliseconds": time.Millisecond,
		"us": time.Microsecond, "µs": time.Microsecond, "usec": time.Microsecond, "micros": time.Microsecond, "microseconds": time.Microsecond,
		"ns": time.Nanosecond, "nsec": time.Nanosecond, "nanos": time.Nanosecond, "nanoseconds": time.Nanosecond,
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

// A timeColumn is a column of times, in a unit.
type timeColumn struct {
	name    string
	unit    time.Duration
	assumed bool // nothing gave the unit, so it is ms
}

// parseTimeColumn reads "stamp:s" or "tick:60hz". Otherwise the unit is the
// name's last word, as in rtt_us, rttUs or "RTT (us)", or else ms.
func parseTimeColumn(text string) timeColumn {
	if i := strings.LastIndexByte(text, ':'); i >= 0 {
		if unit := parseUnit(text[i+1:]); unit != 0 {
			return timeColumn{name: text[:i], unit: unit}
		}
	}
	unit := units[lastWord(text)]
	return timeColumn{name: text, unit: cmp.Or(unit, time.Millisecond), assumed: unit == 0}
}

// parseUnit returns 0 for what is neither a unit nor a rate of ticks.
func parseUnit(text string) time.Duration {
	number, isRate := strings.CutSuffix(strings.ToLower(text), "hz")
	if rate, err := strconv.ParseFloat(number, 64); isRate && err == nil && rate >= 1e-3 && rate <= 1e9 {
		return time.Duration(math.Round(float64(time.Second) / rate))
	}
	return units[text]
}

// assumptions says if the unit was assumed. The role is the column's in -columns.
func (c timeColumn) assumptions(role string) []string {
	if !c.assumed {
		return nil
	}
	return []string{fmt.Sprintf("%s names no unit, and was taken for ms. If it is not, give one, as in %s=%[1]s:s, or :us, :ns or, for ticks, :60hz.", c.name, role)}
}

// lastWord splits a name at punctuation and at capitals. It returns the word in lower case.
func lastWord(column string) string {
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
	return words[len(words)-1]
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
