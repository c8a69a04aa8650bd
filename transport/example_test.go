//go:build !js

package transport_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

func Example() {
	ctx := context.Background()
	listener, err := transport.Listen("127.0.0.1:0", transport.ListenConfig{})
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		conn, err := listener.Accept(ctx)
		if err != nil {
			return
		}
		name, _ := conn.Receive(ctx)
		conn.Close("no room for " + string(name))
	}()

	dial, err := transport.NewDialer(listener.Addr().String(), transport.DialConfig{})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := dial(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()
	defer conn.Close("")
	if err := conn.Send(ctx, []byte("Ada")); err == nil {
		_, err = conn.Receive(ctx)
		fmt.Println(err)
	}
	// Output: closed by the peer: "no room for Ada"
}

func ExampleSimulator() {
	ctx := context.Background()
	sim, err := transport.NewSimulator(netsim.Profile{Latency: 20 * time.Millisecond, Duplicate: 1}, 1)
	if err != nil {
		log.Fatal(err)
	}
	listener := transport.NewMemory()
	defer listener.Close()

	client, _ := sim.WrapDialer(listener.Dial)(ctx)
	defer client.Close("")
	server, _ := listener.Accept(ctx)
	_ = client.Send(ctx, []byte("echo"))
	for range 2 {
		msg, _ := server.Receive(ctx)
		fmt.Println(string(msg))
	}
	// Output:
	// echo
	// echo
}
