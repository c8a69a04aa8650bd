// Bots joins an arena with many headless clients, and then prints one line of
// JSON, which report.go describes.
//
// A bot draws 30 frames a second, predicts its own ship, and shoots every two
// thirds of a second at the nearest ship as it drew it. So that one machine can
// run hundreds, only the first 16 draw as the demo does. The rest blend straight,
// and only in the frame before a shot. A bot whose frames start late draws 12 a
// second for 2 s.
//
// If some bots never connect, the figures are followed by the reason and status 1.
// If every bot has been turned away after 3 s, they print only the reason.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/transport"
)

const mostBots = 1000

func main() {
	n := flag.Int("n", 8, "the number of bots, up to 1000")
	flags := cli.Flags{Server: cli.Address, Link: "perfect", Duration: 20 * time.Second}
	flags.Parse()
	if *n < 1 || *n > mostBots {
		cli.Misuse(fmt.Errorf("-n is %d; it must be from 1 to %d", *n, mostBots))
	}
	if flags.Duration == 0 {
		cli.Misuse(errors.New("-duration must be more than 0"))
	}
	dial, err := player.Dialer(flags)
	if err != nil {
		cli.Misuse(err)
	}
	if flags.Link != "perfect" { // simulating that one would only cost time
		link, err := transport.NewSimulator(flags.Profile, 1)
		cli.Check(err)
		dial = link.WrapDialer(dial)
	}

	debug.SetGCPercent(400) // memory is spare, and the processors may be shared with the server
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	bots, err := join(dial, *n)
	cli.Check(err)
	report, err := play(ctx, bots, flags.Duration)
	if report.Connected > 0 {
		cli.Check(json.NewEncoder(os.Stdout).Encode(report))
	}
	cli.Check(err)
}
