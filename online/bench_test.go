//go:build unix

package online_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
	"github.com/netlerp/netlerp/wire"
)

type (
	plainBody struct{ X, Y, VX, VY, Aim float32 }
	roundBody struct {
		X, Y   float32 `wire:"round=1/16"`
		VX, VY float32 `wire:"round=1"`
		Aim    float32 `wire:"round=1/128"`
	}
	steering struct{ Aim float32 }
)

const (
	crowdEntities = 1000
	crowdSeen     = 21
	crowdColumns  = 40 // each entity circles in its own cell of a grid
)

// BenchmarkCrowd serves stub clients in memory, in real time. Each is sent its nearest 21 of 1,000
// moving entities 30 times a second, and sends 60 inputs a second, each in a report of its own.
// The time reported is that of the processor for one tick, and includes the stubs and the collector.
func BenchmarkCrowd(b *testing.B) {
	for _, clients := range []int{100, 1000} {
		b.Run(fmt.Sprint("plain/", clients), func(b *testing.B) { benchmarkCrowd[plainBody](b, clients) })
		b.Run(fmt.Sprint("rounded/", clients), func(b *testing.B) { benchmarkCrowd[roundBody](b, clients) })
	}
}

type body interface{ plainBody | roundBody }

func benchmarkCrowd[S body](b *testing.B, clients int) {
	b.Helper()
	before := memoryInUse()
	c := newCrowd[S](b, clients)
	c.run(b, 40)

	ticks, start, spent, stats := max(b.N, 120), time.Now(), processorTime(b), c.server.Stats()
	c.inputs = 0
	c.run(b, ticks)
	spent = processorTime(b) - spent
	seconds, after := time.Since(start).Seconds(), c.server.Stats()

	b.ReportMetric(float64(spent)/float64(ticks), "ns/op")
	b.ReportMetric(float64(spent)/float64(time.Duration(ticks)*tick), "cores")
	b.ReportMetric(float64(memoryInUse()-before)/1e6/float64(clients), "MB/client")
	b.ReportMetric(float64(after.Sent-stats.Sent)/seconds/float64(clients), "snapshots/s")
	b.ReportMetric(float64(c.inputs)/seconds/float64(clients), "inputs/s")
	runtime.KeepAlive(c)
}

func processorTime(b *testing.B) time.Duration {
	b.Helper()
	var usage syscall.Rusage
	testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type crowd[S body] struct {
	server *online.Server
	bodies *online.Stream[S]
	steers *online.Input[steering]
	stubs  []*stub

	ticks, inputs int
	entities      []netclient.Entity[S]
	nearest       [][]netclient.ID // by entity; a tenth are found again for each snapshot
}

func newCrowd[S body](b *testing.B, clients int) *crowd[S] {
	b.Helper()
	schema, network := online.NewSchema("crowd"), transport.NewMemory()
	c := &crowd[S]{entities: make([]netclient.Entity[S], crowdEntities), nearest: make([][]netclient.ID, crowdEntities)}
	c.bodies = online.DeclareStream[S](schema, "bodies", nil)
	c.steers = online.DeclareInput[steering](c.bodies, "steers", nil)
	codec, err := wire.Struct[S]()
	testkit.Must(b, err)
	c.server, err = online.Serve(schema, network, online.ServerConfig{MaxClients: clients})
	testkit.Must(b, err)
	b.Cleanup(func() { c.server.Close() })

	hello := protocol.Hello{Version: protocol.Version2, Game: "crowd", Channels: []uint32{
		protocol.Fingerprint("stream bodies " + codec.Layout()), protocol.Fingerprint("input steers {Aim:f32} bodies"),
	}}
	for range clients {
		conn, err := network.Dial(b.Context())
		testkit.Must(b, err)
		testkit.Must(b, conn.Send(b.Context(), hello.Append(nil)))
		c.stubs = append(c.stubs, newStub(conn))
	}
	return c
}

func (c *crowd[S]) run(b *testing.B, ticks int) {
	b.Helper()
	start := time.Now()
	for i := range ticks {
		time.Sleep(time.Until(start.Add(time.Duration(i+1) * tick)))
		c.ticks++
		now := time.Duration(c.ticks) * tick
		joined, left := c.server.Tick(now)
		testkit.Equal(b, "clients dropped", len(left), 0)
		for _, p := range joined {
			c.steers.Assign(p, p.ID()-1)
		}
		for p := range c.server.Peers() {
			for range c.steers.Due(p) {
				c.inputs++
			}
		}
		if c.ticks%2 == 0 {
			c.move(now)
			testkit.Must(b, c.server.Publish(c.bodies.UpdateEach(c.entities, c.seenBy)))
		}
		for _, s := range c.stubs {
			if err := s.steer(now); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func (c *crowd[S]) move(now time.Duration) {
	for i := range c.entities {
		sin, cos := math.Sincos(3*now.Seconds() + float64(i))
		x, y := float32(i%crowdColumns*200), float32(i/crowdColumns*200)
		state := plainBody{x + 80*float32(cos), y + 80*float32(sin), -240 * float32(sin), 240 * float32(cos), float32(sin)}
		c.entities[i] = netclient.Entity[S]{ID: netclient.ID(i), State: S(state)}
	}
}

// seenBy finds the nearest among the cells around a peer's own, as a game with a grid would.
func (c *crowd[S]) seenBy(p *online.Peer) []netclient.ID {
	const reach = 4 // cells
	i := int(p.ID() - 1)
	if c.nearest[i] != nil && (i+c.ticks/2)%10 != 0 {
		return c.nearest[i]
	}
	own, ids, distances := plainBody(c.entities[i].State), c.nearest[i][:0], make([]float32, 0, crowdSeen+1)
	for y := max(0, i/crowdColumns-reach); y <= min(i/crowdColumns+reach, crowdEntities/crowdColumns-1); y++ {
		for x := max(0, i%crowdColumns-reach); x <= min(i%crowdColumns+reach, crowdColumns-1); x++ {
			e := c.entities[y*crowdColumns+x]
			dx, dy := plainBody(e.State).X-own.X, plainBody(e.State).Y-own.Y
			at, _ := slices.BinarySearch(distances, dx*dx+dy*dy)
			n := min(len(ids)+1, crowdSeen)
			ids, distances = slices.Insert(ids, at, e.ID)[:n], slices.Insert(distances, at, dx*dx+dy*dy)[:n]
		}
	}
	c.nearest[i] = ids
	return ids
}

// A stub is a client that acknowledges every packet and decodes no frame.
type stub struct {
	conn transport.Conn

	coder            protocol.ItemCoder
	seq              uint32
	segment, message []byte

	mu     sync.Mutex
	report protocol.Report
	at     time.Time // when the last packet came
}

func newStub(conn transport.Conn) *stub {
	s := &stub{conn: conn, report: protocol.Report{Version: protocol.Version2}}
	go func() {
		for start := time.Now(); ; {
			message, err := conn.Receive(context.Background())
			if err != nil {
				return
			}
			p, _ := protocol.ParsePacket(message)
			s.mu.Lock()
			s.at = time.Now()
			s.report.Seq, s.report.Received, s.report.Arrived = p.Seq, p.Seq, s.at.Sub(start)
			s.report.Frame = max(s.report.Frame, p.Frame)
			s.mu.Unlock()
		}
	}()
	return s
}

func (s *stub) steer(now time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.report.Seq == 0 {
		return nil
	}
	s.seq++
	from := now.Truncate(2 * tick)
	value := binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(now.Seconds())))
	s.segment = s.coder.Append(s.segment[:0], protocol.Item{Channel: 1, Input: protocol.Input{
		Seq: s.seq, View: [3]time.Duration{now, from, from + 2*tick}, Value: value,
	}})
	s.report.Held, s.report.Segment = time.Since(s.at), s.segment
	s.message = s.report.Append(s.message[:0])
	s.report.Number, s.report.Offset = s.report.Number+1, s.report.Offset+uint64(len(s.segment))
	return s.conn.Send(context.Background(), s.message)
}
