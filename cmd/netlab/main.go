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
//
// Where a recording leaves something open, netlab says what it assumed:
//
//   - A column with no unit is in milliseconds.
//   - Rows with one send time are copies of one snapshot, and the first to arrive
//     counts. So keep only one client's rows.
//   - Times that step back, in a log, are packets out of order. A send time over
//     10 s back is refused.
//   - Gaps in regular send times are losses. A server's pause looks the same.
//   - With uneven send times, and no row marked as lost, the loss is unknown.
//   - No arrival for 5 s, and for five intervals, is an outage. advise and compare
//     cut it out, if a second remains; replay gives both figures.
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
)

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
		fmt.Fprint(out, usage, reference)
	default:
		err = fmt.Errorf("unknown command %q: want replay, compare or advise", args[0])
	}
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		return err
	}
	return out.Flush()
}
