package netsim

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// grouped matches a whole number with separators between its thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,'’ \x{a0}\x{202f}]\d{3})+$`)

// formatMillis writes d in milliseconds, with just the decimals that it needs.
func formatMillis(d time.Duration) string {
	text := fmt.Sprintf("%d.%06d", d.Abs()/ms, d.Abs()%ms)
	text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	if d < 0 {
		return "-" + text
	}
	return text
}

// parseMillis reads a number of milliseconds whose decimal mark is mark.
func parseMillis(cell string, mark byte) (time.Duration, error) {
	bare := strings.TrimSpace(strings.TrimSuffix(cell, "ms"))
	whole, fraction, _ := strings.Cut(strings.Replace(bare, "−", "-", 1), string(mark))
	if strings.Trim(whole, "+-0123456789") != "" && grouped.MatchString(whole) {
		whole = strings.Map(keepInteger, whole)
	}
	number := whole
	if fraction != "" {
		number += "." + fraction
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.Contains(whole, ".") || strings.Trim(number, "+-.0123456789eE") != "" {
		return 0, fmt.Errorf("%.40q is not a number such as 12%c5", cell, mark)
	}
	if math.Abs(value) > float64(maxTime/ms) {
		return 0, fmt.Errorf("%.40q is beyond the limit of ±%d ms", cell, maxTime/ms)
	}
	if strings.ContainsAny(number, "eE") {
		number = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return exactMillis(number), nil
}

// exactMillis converts a valid decimal to the nearest nanosecond. It takes the
// two halves apart, since a float64 cannot hold a Unix time that finely.
func exactMillis(number string) time.Duration {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(number, "+-"), ".")
	millis, _ := strconv.ParseInt("0"+whole, 10, 64)
	part, _ := strconv.ParseFloat("0."+fraction, 64)
	d := time.Duration(millis)*ms + time.Duration(math.Round(part*float64(ms)))
	if number[0] == '-' {
		return -d
	}
	return d
}

func keepInteger(r rune) rune {
	if r == '-' || '0' <= r && r <= '9' {
		return r
	}
	return -1
}
