// Package cli is what the demo's commands have in common.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/netlerp/netlerp/netclient/netsim"
)

// Address is where demo/server listens, unless told otherwise.
const Address = "127.0.0.1:7667"

// Flags are those of a client: the demo, or the bots.
type Flags struct {
	Server, Pin string
	Transport   string // a transport.Kind, or empty for either
	Link        string
	Profile     netsim.Profile // that Link names
	Duration    time.Duration
}

// Parse reads the command line into f, whose values are the defaults. If it is
// wrong, the program ends.
func (f *Flags) Parse() {
	flag.StringVar(&f.Server, "server", f.Server, "join the server at this `address`, as host:port; without one, the demo starts its own")
	flag.StringVar(&f.Pin, "pin", "", "trust the certificate with this `hash`, which a server on another machine prints")
	flag.StringVar(&f.Transport, "transport", "", "use only this `kind`: websocket or webtransport. The default tries webtransport first,\nexcept to the demo's own server")
	flag.StringVar(&f.Link, "link", f.Link, "simulate this `link` in each direction: a trace in CSV or from ping -D,\nor one of "+strings.Join(netsim.Presets(), ", "))
	flag.DurationVar(&f.Duration, "duration", f.Duration, "stop after this long, and print one line of JSON")
	Parse(f.check)
}

func (f *Flags) check() (err error) {
	switch {
	case f.Transport != "" && f.Transport != "websocket" && f.Transport != "webtransport":
		return fmt.Errorf("-transport is %q; it must be websocket or webtransport", f.Transport)
	case f.Duration < 0:
		return fmt.Errorf("-duration is %v; it cannot be negative", f.Duration)
	case f.Pin != "" && f.Server == "":
		return errors.New("-pin needs -server")
	}
	if f.Profile, err = netsim.Load(f.Link); err != nil {
		return fmt.Errorf("-link: %w", err)
	}
	return nil
}

// Parse reads the command line's flags, and checks them. If it is wrong, the program ends.
func Parse(check func() error) {
	flag.Parse()
	if flag.NArg() > 0 {
		Misuse(fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0)))
	}
	if err := check(); err != nil {
		Misuse(err)
	}
}

// Misuse ends the program for a mistake in the command line, as package flag does.
func Misuse(err error) { exit(2, err) }

// Check ends the program if err is not nil.
func Check(err error) {
	if err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "error:", err)
	os.Exit(status)
}
