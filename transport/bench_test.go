//go:build !js

package transport_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/transport"
)

// liveBytes is what the heap and the goroutines' stacks hold.
func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // for what sync.Pool kept
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// An operation is a 200-byte snapshot to one of 500 clients on loopback, and its
// 50-byte answer. Every figure counts both ends.
func BenchmarkExchange(b *testing.B) {
	const clients = 500
	ctx := context.Background() // as package online does
	for _, kind := range networkKinds {
		b.Run(string(kind), func(b *testing.B) {
			var running sync.WaitGroup
			defer running.Wait()
			l, err := transport.Listen("127.0.0.1:0", transport.ListenConfig{})
			testkit.Must(b, err)
			defer l.Close()
			dial, err := transport.NewDialer(l.Addr().String(), transport.DialConfig{Kind: kind})
			testkit.Must(b, err)

			answered := make(chan struct{}, clients)
			onMessage := func(c transport.Conn, handle func()) {
				defer c.Close("")
				for _, err := c.Receive(ctx); err == nil; _, err = c.Receive(ctx) {
					handle()
				}
			}
			snapshot, answer, before, goroutines := make([]byte, 200), make([]byte, 50), liveBytes(), runtime.NumGoroutine()
			var servers []transport.Conn
			for range clients {
				client, err := dial(ctx)
				testkit.Must(b, err)
				server, err := l.Accept(ctx)
				testkit.Must(b, err)
				servers = append(servers, server)
				running.Go(func() { onMessage(client, func() { _ = client.Send(ctx, answer) }) })
				running.Go(func() { onMessage(server, func() { answered <- struct{}{} }) })
			}

			b.ReportAllocs()
			const atOnce = 50                   // few enough for the system's UDP buffer
			lost := time.NewTicker(time.Second) // makes up for a datagram that never comes
			defer lost.Stop()
			for i := 0; b.Loop(); i++ {
				testkit.Must(b, servers[i%clients].Send(ctx, snapshot))
				if i >= atOnce {
					select {
					case <-answered:
					case <-lost.C:
					}
				}
			}
			b.ReportMetric((liveBytes()-before)/clients, "B/conn")
			b.ReportMetric(float64(runtime.NumGoroutine()-goroutines)/clients-2, "goroutines/conn")
		})
	}
}
