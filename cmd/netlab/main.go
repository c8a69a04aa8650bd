// Netlab plays network traces through the real client under a virtual clock,
// to show how much lag and hitch a player would get.
//
// Usage:
//
//	netlab replay  [flags] LINK      one policy on one link
//	netlab compare [flags] [LINK...] every policy, as a table, JSON or a chart
//	netlab compare -motion all       the picture, against blending and dead reckoning
//	netlab advise  [flags] LINK      the settings that suit a link
//
// A LINK is a preset, a CSV trace, the output of ping, a game's own log with
// -columns, or - for standard input.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/netlerp/netlerp/netclient/netsim"
)

var usage = `netlab plays network traces through the netlerp client.

  netlab replay  [flags] LINK       one policy on one link
  netlab compare [flags] [LINK...]  every policy, as a table, JSON or a chart
  netlab compare -motion all        the picture, against blending and dead reckoning
  netlab advise  [flags] LINK       the settings that suit a link

A LINK is a CSV file of send_ms,delay_ms, your game's own log (see -columns), the
output of ping -D (Linux) or ping --apple-time (macOS), - for standard input, or
a preset: ` + strings.Join(netsim.Presets(), ", ") + `.
Write ./wifi for a file with a preset's name.

Add -h to a command for its flags, which go before or after the links. What netlab
assumes about a file goes to standard error, as do errors, with exit status 1.
`

func main() {
	log.SetFlags(0)
	log.SetPrefix("netlab: ")
	if err := run(os.Args[1:], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, stdin io.Reader, stdout io.Writer) error {
	if len(args) == 0 {
		return errors.New("name a command\n\n" + strings.TrimSpace(usage))
	}
	out := bufio.NewWriter(stdout) // keeps the first write error for Flush
	l := newLab(args[0], stdin, out)
	var err error
	switch args[0] {
	case "replay":
		err = l.replay(args[1:])
	case "compare":
		err = l.compare(args[1:])
	case "advise":
		err = l.advise(args[1:])
	case "help", "-h", "-help", "--help":
		fmt.Fprint(out, usage)
	default:
		err = fmt.Errorf("unknown command %q: want replay, compare or advise", args[0])
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		return err
	}
	return out.Flush()
}
