package online_test

import (
	"bytes"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

// countingCodec is a codec of empty values that counts its decodes.
type countingCodec struct{ decodes *atomic.Int64 }

func (countingCodec) Append(dst []byte, _ struct{}) ([]byte, error) { return dst, nil }
func (countingCodec) Layout() string                                { return "empty" }

func (c countingCodec) Decode([]byte) (struct{}, error) {
	c.decodes.Add(1)
	return struct{}{}, nil
}

// The channels of a rawGame.
const (
	rawInputs = 1 + iota
	rawCommands
)

// A rawGame is a server and one client whose reports the test writes.
type rawGame struct {
	t        testing.TB
	server   *online.Server
	inputs   *online.Input[struct{}]
	commands *online.Commands[struct{}]
	conn     transport.Conn
	now      time.Duration

	decodes  atomic.Int64
	uploaded atomic.Uint64 // as the server's newest packet has it
	applied  []uint32
	coder    protocol.ItemCoder
}

func newRawGame(tb testing.TB) *rawGame {
	tb.Helper()
	g, schema := &rawGame{t: tb}, online.NewSchema("raw")
	codec := countingCodec{&g.decodes}
	g.inputs = online.DeclareInput(online.DeclareStream(schema, "s", codec), "i", codec)
	g.commands = online.DeclareCommands(schema, "c", codec)
	hello := protocol.Hello{Version: protocol.Version2, Game: "raw"}
	for _, declaration := range []string{"stream s empty", "input i empty s", "commands c empty"} {
		hello.Channels = append(hello.Channels, protocol.Fingerprint(declaration))
	}

	network := transport.NewMemory()
	var err error
	g.server, err = online.Serve(schema, network, online.ServerConfig{})
	testkit.Must(tb, err)
	tb.Cleanup(func() { g.server.Close() })
	g.conn, err = network.Dial(tb.Context())
	testkit.Must(tb, err)
	tb.Cleanup(func() { g.conn.Close("") })
	testkit.Must(tb, g.conn.Send(tb.Context(), hello.Append(nil)))
	answer(g.conn, func(p protocol.Packet) protocol.Report {
		g.uploaded.Store(p.Uploaded)
		return honestly(p)
	})
	g.run(tick, nil)
	return g
}

// run ticks the server, and calls client before each tick unless that is nil.
func (g *rawGame) run(d time.Duration, client func()) {
	for range d / tick {
		if client != nil {
			client()
		}
		time.Sleep(tick)
		synctest.Wait()
		g.now += tick
		g.server.Tick(g.now)
		for p := range g.server.Peers() {
			g.inputs.Assign(p, 1)
			for in := range g.inputs.Due(p) {
				g.applied = append(g.applied, in.Seq)
			}
			for range g.commands.Received(p) {
				continue
			}
		}
		testkit.Must(g.t, g.server.Publish())
	}
}

func (g *rawGame) send(r protocol.Report) {
	testkit.Must(g.t, g.conn.Send(g.t.Context(), r.Append(nil)))
}

func (g *rawGame) upload(offset int, segment []byte) {
	g.send(protocol.Report{Version: protocol.Version2, Offset: uint64(offset), Segment: segment})
}

func inputItem(seq int) protocol.Item {
	return protocol.Item{Channel: rawInputs, Input: protocol.Input{Seq: uint32(seq)}}
}

// Each flood stays just within the limit on messages. It carries on from wherever the server has got to.
func TestAFloodInTheUploadIsMostlyLeftUnread(t *testing.T) {
	for name, item := range map[string]func(n int) protocol.Item{
		"new inputs":            func(n int) protocol.Item { return inputItem(n + 1) },
		"one input again":       func(int) protocol.Item { return inputItem(1) },
		"inputs far ahead":      func(n int) protocol.Item { return inputItem(1000 + n%100) },
		"resyncs":               func(n int) protocol.Item { i := inputItem(n + 1); i.Resync = true; return i },
		"inputs for other room": func(n int) protocol.Item { i := inputItem(n + 1); i.Moves = 1; return i },
		"one command again":     func(int) protocol.Item { return protocol.Item{Command: true, Channel: rawCommands} },
		"restarts":              func(int) protocol.Item { return protocol.Item{Restart: true} },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newRawGame(t)
				var stream []byte
				itemsBefore := map[int]int{0: 0} // by offset
				var ends []int                   // of the segments
				for n, start := 0, 0; n < 100_000; n++ {
					if stream = g.coder.Append(stream, item(n)); len(stream)-start > 900 {
						start = len(stream)
						itemsBefore[start], ends = n+1, append(ends, start)
					}
				}
				g.run(5*time.Second, func() {
					from, sent := int(g.uploaded.Load()), 0
					for _, end := range ends {
						if end > from && sent < 7 {
							g.upload(from, stream[from:end])
							from = end
							sent++
						}
					}
				})
				const burst, perSecond = 8000, 8000 // for one input channel, and commands
				within(t, "items parsed", itemsBefore[int(g.uploaded.Load())], 4*perSecond, burst+5*perSecond+7*900)
				within(t, "values decoded", g.decodes.Load(), 0, 1024+5*8*60)
			})
		})
	}
}

func batchOf(first, n int) protocol.Report {
	batch := protocol.Batch{Channel: rawInputs}
	for i := range n {
		batch.Inputs = append(batch.Inputs, inputItem(first+i).Input)
	}
	return protocol.Report{Batches: []protocol.Batch{batch}}
}

func TestAFloodOfBatchesIsMostlyLeftUndecoded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, next := newRawGame(t), 1
		g.run(5*time.Second, func() {
			for range 7 {
				g.send(batchOf(next, protocol.MaxBatch))
				next += protocol.MaxBatch
			}
		})
		within(t, "values decoded", g.decodes.Load(), 1024, 1024+5*8*60)
	})
}

// Wire format 1 repeats an input until it is acknowledged, here for most of a second.
func TestARepeatedInputIsDecodedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, newest := newRawGame(t), 0
		g.run(300*tick, func() {
			newest++
			g.send(batchOf(max(1, newest-49), min(newest, 50)))
		})
		testkit.Equal(t, "inputs applied", len(g.applied), 300)
		testkit.Equal(t, "values decoded", g.decodes.Load(), 300)
	})
}

func TestAnInputThatCameTooEarlyIsTakenWhenItComesAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRawGame(t)
		g.run(time.Second, nil)
		g.run(2*time.Second, func() { g.send(batchOf(1, protocol.MaxBatch)) }) // the queue holds 120
		testkit.Equal(t, "the last input applied", g.applied[len(g.applied)-1], protocol.MaxBatch)
	})
}

func TestOnlySoManySegmentsWaitBehindAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRawGame(t)
		first := g.coder.Append(nil, inputItem(1))
		for n := range 100 {
			g.upload(len(first)+n, g.coder.Append(nil, inputItem(n+2))) // one byte each
		}
		g.upload(0, first)
		g.run(time.Second, nil)
		testkit.Equal(t, "segments taken after the gap", int(g.uploaded.Load())-len(first), 64)
	})
}

// A restart of the upload repeats commands that the server has, and that may still be waiting their turn.
func TestARepeatedCommandIsGivenToTheGameOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var heard []int
		upload := v.joinLeagueByHand()
		v.run(tick, nil)
		var coder protocol.ItemCoder
		var commands []byte
		for n := range byte(3) {
			value := append([]byte{n}, bytes.Repeat([]byte{0}, 7)...)
			commands = coder.Append(commands, protocol.Item{Command: true, Channel: 5, Number: uint64(n), Input: protocol.Input{Value: value}})
		}
		upload(commands)
		upload(coder.Append(nil, protocol.Item{Restart: true}))
		upload(commands)
		v.run(time.Second, v.listen(&heard))
		wantCounting(t, "commands", heard, 3)
	})
}

// A full buffer on the way drops the end of each burst. If a repeat had the same order, it would lose the same fragments.
func TestALargeSnapshotCrossesALinkThatCutsEveryBurstShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		g.cargo = g.churn(10)
		link, err := transport.NewSimulator(netsim.Profile{Latency: 10 * ms}, 1)
		testkit.Must(t, err)
		p := g.join(tapped(link.WrapDialer(g.dial), func(c *tap) {
			var burstAt time.Time
			inBurst := 0
			c.receive = func() ([]byte, error) {
				for {
					message, err := c.Conn.Receive(t.Context())
					if inBurst++; time.Since(burstAt) > ms {
						burstAt, inBurst = time.Now(), 1
					}
					if err != nil || inBurst <= 7 {
						return message, err
					}
				}
			}
		}), online.ClientConfig{})
		g.run(5 * time.Second)
		within(t, "snapshots in the last 2 s", len(p.between(3*time.Second, 5*time.Second)), 10, 60)
	})
}
