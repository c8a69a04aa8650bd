//go:build !js

// Server runs the arena with no window, until it is interrupted.
// -h lists its flags. On SIGINT or SIGTERM it tells its clients that it is stopping.
//
// It rounds the ships' fields, except for a peer that speaks only wire format 1.
// A server of that format rewinds in straight lines, so against one, turn
// guessing off for exact hits.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"syscall"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/transport"
)

func main() {
	address := flag.String("listen", cli.Address, "listen on this `address`, over TCP and UDP; port 0 picks a free one")
	web := flag.String("web", "", "serve the demo to browsers, from demo.wasm and wasm_exec.js in this `folder`")
	var config transport.ListenConfig
	cli.Parse(func() (err error) {
		if _, err := net.ResolveTCPAddr("tcp", *address); err != nil {
			return fmt.Errorf("-listen: %w", err)
		}
		if *web != "" {
			config.Handler, err = site(*web)
		}
		return err
	})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	listener, err := transport.Listen(*address, config)
	cli.Check(err)

	fmt.Println("listening on", listener.Addr())
	bound := netip.MustParseAddrPort(listener.Addr().String())
	if !bound.Addr().IsLoopback() {
		fmt.Println("from another machine, join with -pin", listener.CertificateHash())
	}
	if *web != "" {
		fmt.Printf("play at http://%s/\n", local(bound))
	}
	cli.Check(host.Run(ctx, listener))
}

// local is the address at which a browser on this machine finds the server.
func local(bound netip.AddrPort) string {
	if bound.Addr().IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", fmt.Sprint(bound.Port()))
	}
	return bound.String()
}
