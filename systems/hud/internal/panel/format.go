package panel

import (
	"math"
	"strconv"
	"time"
)

// span writes a duration in at most seven characters.
func span(d time.Duration) string {
	switch {
	case d.Abs() < 999*time.Millisecond:
		return strconv.FormatInt(d.Round(time.Millisecond).Milliseconds(), 10) + " ms"
	case d.Abs() < 999*time.Second:
		return number(d.Seconds()) + " s"
	}
	return number(d.Hours()) + " h"
}

// percent writes a fraction in at most four characters.
func percent(fraction float64) string {
	if fraction < 0.0995 {
		return strconv.FormatFloat(100*fraction, 'f', 1, 64) + "%"
	}
	return number(100*fraction) + "%"
}

// times writes a ratio in at most six characters.
func times(ratio float64) string { return strconv.FormatFloat(min(ratio, 99), 'f', 2, 64) + "x" }

func count(n int) string { return number(float64(min(n, 99e6))) }

// number writes two or three figures, in at most four characters and a sign.
func number(x float64) string {
	switch {
	case math.IsNaN(x):
		return unknown
	case x < 0:
		return "-" + number(-x)
	}
	for _, suffix := range []string{"", "k", "M", "G"} {
		switch {
		case x < 0.995 && suffix == "":
			return strconv.FormatFloat(math.Round(100*x)/100, 'f', -1, 64)
		case x < 9.95:
			return strconv.FormatFloat(math.Round(10*x)/10, 'f', -1, 64) + suffix
		case x < 999.5:
			return strconv.FormatFloat(x, 'f', 0, 64) + suffix
		}
		x /= 1000
	}
	return "999G"
}
