package main

import (
	"context"
	"log"
	"time"

	"github.com/netlerp/netlerp/transport"
)

// main goes with a listen function from the manual. It tells each client its
// address, again and again, since a datagram may be lost.
func main() {
	listener, err := listen()
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	for {
		conn, err := listener.Accept(ctx)
		if err != nil {
			log.Fatal(err)
		}
		go func() {
			defer conn.Close("")
			for conn.Send(ctx, []byte(transport.RemoteAddr(conn).String())) == nil {
				time.Sleep(100 * time.Millisecond)
			}
		}()
	}
}
