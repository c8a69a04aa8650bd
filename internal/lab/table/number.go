package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxTime admits Unix times until 2096, and no sum of two overflows.
const MaxTime = 4e12 * time.Millisecond

// grouped matches a whole number with separators between its thousands.
var grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.,'’ \x{a0}\x{202f}]\d{3})+$`)

// ParseDuration reads a number of units whose decimal mark is mark, to the
// nearest nanosecond. Milliseconds may be followed by "ms".
func ParseDuration(cell string, unit time.Duration, mark byte) (time.Duration, error) {
	suffix := ""
	if unit == time.Millisecond {
		suffix = "ms"
	}
	number, value, err := parseDecimal(cell, suffix, mark)
	if err != nil {
		return 0, err
	}
	if math.Abs(value) > float64(MaxTime/unit) {
		return 0, fmt.Errorf("%.40q is beyond the limit of ±%d ms", cell, MaxTime.Milliseconds())
	}
	if strings.ContainsAny(number, "eE") {
		number = strconv.FormatFloat(value, 'f', -1, 64)
	}

	// The two halves are taken apart, since a float64 cannot hold a Unix time so finely.
	whole, fraction, _ := strings.Cut(strings.TrimLeft(number, "+-"), ".")
	units, _ := strconv.ParseInt("0"+whole, 10, 64)
	part, _ := strconv.ParseFloat("0."+fraction, 64)
	d := time.Duration(units*int64(unit)) + time.Duration(math.Round(part*float64(unit)))
	if number[0] == '-' {
		return -d, nil
	}
	return d, nil
}

// parseDecimal returns a cell's number in Go's spelling, and its value.
func parseDecimal(cell, suffix string, mark byte) (number string, value float64, err error) {
	bare := strings.TrimSpace(strings.TrimSuffix(cell, suffix))
	whole, fraction, _ := strings.Cut(strings.Replace(bare, "−", "-", 1), string(mark))
	if strings.Trim(whole, "+-0123456789") != "" && grouped.MatchString(whole) {
		whole = strings.Map(keepInteger, whole)
	}
	number = whole
	if fraction != "" {
		number += "." + fraction
	}
	value, err = strconv.ParseFloat(number, 64)
	if err != nil || strings.Contains(whole, ".") || strings.Trim(number, "+-.0123456789eE") != "" {
		return "", 0, fmt.Errorf("%.40q is not a number such as 12%c5", cell, mark)
	}
	return number, value, nil
}

func keepInteger(r rune) rune {
	if r == '-' || '0' <= r && r <= '9' {
		return r
	}
	return -1
}
