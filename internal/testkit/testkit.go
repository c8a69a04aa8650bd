// Package testkit holds what the tests of several packages share.
package testkit

import (
	"flag"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Check runs a property test from a fixed seed, unless -rapid.seed names another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Must(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}

// T is the part of a test that both [testing.T] and [rapid.T] offer.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must ends the test if err is not nil.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Error ends the test unless err's message contains want.
func Error(t T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error = %v, want one with %q", err, want)
	}
}

// Near ends the test unless got is within tolerance of want.
func Near[N ~int64 | ~float64](t T, what string, got, want, tolerance N) {
	t.Helper()
	if ok := got-want <= tolerance && want-got <= tolerance; !ok {
		t.Fatalf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// Equal ends the test unless got is want.
func Equal[V comparable](t T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// Clock is a virtual clock, which a test moves by setting Elapsed.
type Clock struct{ Elapsed time.Duration }

// Now is the clock's reading, for netclient.Config.
func (c *Clock) Now() time.Time { return time.Unix(0, 0).Add(c.Elapsed) }
