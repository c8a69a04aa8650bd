package online_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

// ending reads a connection until it ends.
func ending(t *testing.T, c transport.Conn) error {
	t.Helper()
	for {
		if _, err := c.Receive(t.Context()); err != nil {
			return err
		}
	}
}

// joinByHand returns a connection that has said hello and nothing more. It also pins the
// fingerprints, which a server in another language must compute alike.
func (g *game) joinByHand() transport.Conn {
	hello := protocol.Hello{Version: protocol.Version1, Game: "test/1"}
	for _, declaration := range []string{
		"stream ships {X:f64,Y:f64,Name:str64}",
		"stream crates {Goods:[109]u64}",
		"events notes {N:i32,Text:str255}",
		"input moves {DX:f64,Say:str255} ships",
		"input second player {DX:f64,Say:str255} ships",
	} {
		hello.Channels = append(hello.Channels, protocol.Fingerprint(declaration))
	}
	c, err := g.dial(g.t.Context())
	testkit.Must(g.t, err)
	g.t.Cleanup(func() { c.Close("") })
	testkit.Must(g.t, c.Send(g.t.Context(), hello.Append(nil)))
	return c
}

func reportOf(channel int, value []byte) []byte {
	return protocol.Report{Batches: []protocol.Batch{{Channel: channel, Inputs: []protocol.Input{{Seq: 1, Value: value}}}}}.Append(nil)
}

func TestAMalformedMessageCostsOnlyItsOwnConnection(t *testing.T) {
	for want, message := range map[string][]byte{
		"message type is cut short":   {},
		"got message type 200":        {200},
		"packet 99 or frame 0 was":    protocol.Report{Seq: 99}.Append(nil),
		"frame 99 was never sent":     protocol.Report{Frame: 99}.Append(nil),
		"version 2 came before":       protocol.Report{Version: protocol.Version2}.Append(nil),
		"channel 0 is not an input":   reportOf(0, nil),
		"channel 31 is not an input":  reportOf(31, nil),
		"the data ends inside":        reportOf(3, []byte{1}),
		"move.DX is NaN":              reportOf(3, []byte("\xff\xff\xff\xff\xff\xff\xff\xff\x00")),
		"move.Say is not valid UTF-8": reportOf(3, []byte("00000000\x01\xff")),
	} {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			good := g.joinDirect()
			g.run(100 * ms)
			bad := g.joinByHand()
			g.run(100 * ms)
			testkit.Must(t, bad.Send(t.Context(), message))
			g.run(time.Second)

			wantError(t, ending(t, bad), nil, want)
			wantError(t, g.joined[1].Err(), online.ErrProtocol, want)
			testkit.Equal(t, "left", len(g.left), 1)
			within(t, "the other's snapshots", good.Status().Snapshots, 35, 37)
		})
	}
}

// pose plays a server that sends one message, and returns the client's status afterwards.
func pose(t *testing.T, message []byte) online.Status {
	t.Helper()
	g, impostor := newGame(t, online.ServerConfig{}), transport.NewMemory()
	defer impostor.Close()
	p := g.join(impostor.Dial, online.ClientConfig{})
	c, err := impostor.Accept(t.Context())
	testkit.Must(t, err)
	testkit.Must(t, c.Send(t.Context(), message))
	g.run(3 * tick)
	return p.Status()
}

func packetOf(f protocol.Frame) []byte {
	p := protocol.AppendFragments(nil, 1, f.Append(nil, nil, protocol.Format{Version: protocol.Version1}))[0]
	p.Seq = 1
	return p.Append(nil)
}

func TestAClientDropsAServerThatSendsNonsense(t *testing.T) {
	for want, message := range map[string][]byte{
		"got message type 2":          {2},
		"channel 2 is not a stream":   packetOf(protocol.Frame{Snapshots: protocol.Snapshots{2: {}}}),
		"channel 9 is not an input":   packetOf(protocol.Frame{Snapshots: protocol.Snapshots{{Owned: []protocol.Owned{{Channel: 9}}}}}),
		"channel 0 is not for events": packetOf(protocol.Frame{Events: []protocol.Event{{}}}),
		"events 0 to 4 are missing":   packetOf(protocol.Frame{FirstEvent: 5}),
		`events "notes": wire:`:       packetOf(protocol.Frame{Events: []protocol.Event{{Channel: 2}}}),
		`stream "ships": entity 7`:    packetOf(protocol.Frame{Snapshots: protocol.Snapshots{{Records: []protocol.Record{{ID: 7, Data: []byte{0, 0}}}}}}),
	} {
		synctest.Test(t, func(t *testing.T) { wantError(t, pose(t, message).Err, online.ErrProtocol, want) })
	}
}

func FuzzClient(f *testing.F) {
	f.Add(packetOf(protocol.Frame{
		Snapshots: protocol.Snapshots{{Owned: []protocol.Owned{{Channel: 3, ID: 7}}, Records: []protocol.Record{{ID: 7, Data: make([]byte, 19)}}}},
		Events:    []protocol.Event{{Channel: 2, Value: make([]byte, 5)}},
	}))
	f.Add(protocol.Packet{Version: protocol.Version2, Seq: 1, Copies: 1, Commands: &protocol.CommandAck{}, Frame: 1, Chunk: make([]byte, 5)}.Append(nil))
	f.Fuzz(func(t *testing.T, message []byte) {
		synctest.Test(t, func(t *testing.T) {
			if s := pose(t, message[:min(len(message), transport.MaxMessage)]); s.State != online.Connected {
				wantError(t, s.Err, online.ErrProtocol, "")
			}
		})
	})
}

func FuzzServer(f *testing.F) {
	f.Add(reportOf(3, make([]byte, 9)), protocol.Report{Seq: 2, Frame: 1, Received: 2}.Append(nil))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			c := g.joinByHand()
			for _, message := range [][]byte{first, second} {
				g.run(200 * ms)
				_ = c.Send(t.Context(), message) // it may be too large, or come too late
			}
			g.run(200 * ms)
			if err := g.joined[0].Err(); err != nil {
				wantError(t, err, online.ErrProtocol, "")
			}
		})
	})
}

func TestAFloodIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		c := g.joinByHand()
		sent := 0
		for ; sent < 5000 && c.Send(t.Context(), protocol.Report{}.Append(nil)) == nil; sent++ {
			time.Sleep(ms)
		}
		testkit.Near(t, "messages let through at 1,000 a second", int64(sent), 2000, 5)
		wantError(t, ending(t, c), nil, "over the limit of 500 messages a second")
	})
}

func TestAnOversizedMessageIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		p := g.join(tapped(g.dial, func(c *tap) {
			c.receive = func() ([]byte, error) { return make([]byte, transport.MaxMessage+1), nil }
		}), online.ClientConfig{})
		synctest.Wait()
		wantError(t, p.Status().Err, online.ErrProtocol, "1101 bytes, over the limit of 1100")
	})
}

func TestASilentConnectionIsDroppedAfterFiveSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		c, err := g.dial(t.Context())
		testkit.Must(t, err)
		defer c.Close("")
		wantError(t, ending(t, c), nil, "timed out: no handshake within 5s")
		testkit.Equal(t, "time taken", time.Since(g.start), 5*time.Second)
	})
}

func TestAFullServerRefusesUntilThereIsRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{MaxClients: 1})
		first := g.joinDirect()
		g.run(tick)
		second := g.joinDirect()
		g.run(tick)
		wantError(t, second.Status().Err, online.ErrFull, "its limit is 1")
		first.Close()
		g.run(time.Second)
		testkit.Equal(t, "state", second.Status().State, online.Connected)
	})
}

func TestTooLargeAPictureIsHeldBackFromThatClientAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		greedy := g.joinDirect()
		g.run(100 * ms)
		modest := g.joinDirect()
		g.run(time.Second)
		g.every = 0
		g.circle(protocol.MaxEntities)
		g.run(tick)
		visible := func(p *online.Peer, e netclient.Entity[ship]) bool { return p.ID() == 1 || e.ID == 1000 }
		wantError(t, g.Publish(ships.Update(g.snapshot().Entities, visible)), nil, "peer 1: 4098 entities")
		g.run(time.Second)
		testkit.Equal(t, "seen", fmt.Sprint(greedy.sees(), modest.sees()), "[1 2] [2 1000]")
	})
}

func TestAClientTooFarBehindOnEventsIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		_, sim := g.joinOver(netsim.Profile{}, 1)
		healthy := g.joinDirect()
		g.run(time.Second)
		testkit.Must(t, sim.SetProfile(netsim.Profile{Loss: 1}))
		for range 200 {
			for range 5 {
				testkit.Must(t, notes.Broadcast(g.Server, note{Text: strings.Repeat("x", 255)}))
			}
			g.run(tick)
		}
		g.run(time.Second)
		testkit.Equal(t, "left", len(g.left), 1)
		wantError(t, g.left[0].Err(), online.ErrProtocol, "unacknowledged events")
		testkit.Equal(t, "the other's events", len(healthy.notes), 1000)
	})
}

// answer has a connection acknowledge each packet with the report that reply makes.
func answer(c transport.Conn, reply func(protocol.Packet) protocol.Report) {
	go func() {
		for {
			message, err := c.Receive(context.Background())
			if err != nil {
				return
			}
			p, _ := protocol.ParsePacket(message)
			_ = c.Send(context.Background(), reply(p).Append(nil))
		}
	}()
}

func honestly(p protocol.Packet) protocol.Report {
	if p.Index < p.Count-1 {
		p.Frame = 0
	}
	return protocol.Report{Seq: p.Seq, Received: p.Seq, Frame: p.Frame}
}

func TestAClientThatAcknowledgesNoFrameCostsNoMoreThanAnHonestOne(t *testing.T) {
	cost := func(reply func(protocol.Packet) protocol.Report) (first, steady uint64) {
		synctest.Test(t, func(t *testing.T) {
			g := newGame(t, online.ServerConfig{})
			g.circle(300)
			answer(g.joinByHand(), reply)
			g.run(2 * time.Second)
			first = g.Stats().BytesSent
			g.run(time.Minute)
			steady = g.Stats().BytesSent - first
		})
		return first, steady
	}
	first, steady := cost(honestly)
	liarFirst, liarSteady := cost(func(p protocol.Packet) protocol.Report { return protocol.Report{Seq: p.Seq, Received: p.Seq} })
	within(t, "bytes in the first 2 s", liarFirst, 1, first)
	within(t, "bytes in the next minute", liarSteady, 1, steady)

	liarFirst, liarSteady = cost(func(p protocol.Packet) protocol.Report { return protocol.Report{Seq: p.Seq, Received: p.Seq/2 + 1} })
	within(t, "bytes in the first 2 s, if it pleads loss", liarFirst, 1, 25*first)
	within(t, "bytes in the next minute, if it pleads loss", liarSteady, 1, steady)
}

func memoryInUse() int {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}

func TestAClientOfAStillWorldTakesLittleMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const clients = 20
		g := newGame(t, online.ServerConfig{})
		g.every = 1
		g.circle(1000)
		before := memoryInUse()
		for range clients {
			answer(g.joinByHand(), honestly)
		}
		g.run(270 * tick)
		within(t, "bytes for each", (memoryInUse()-before)/clients, 1, 150_000)
	})
}

// joinLeagueByHand says hello, and returns a function that sends the next segment of the upload.
func (v *venue) joinLeagueByHand() func([]byte) {
	hello := protocol.Hello{Version: protocol.Version2, Game: "league/1"}
	for _, declaration := range []string{
		"stream karts {X:f64~1/10,Y:f64~1/10,Name:str8}", "stream scores {Goals:i64}", "events whistles i64",
		"input pedals {DX:f64~1/8,N:i64} karts", "commands chat {N:i64,Text:[4]str255}", "commands purchases i64",
	} {
		hello.Channels = append(hello.Channels, protocol.Fingerprint(declaration))
	}
	c, err := v.network.Load().Dial(v.t.Context())
	testkit.Must(v.t, err)
	v.t.Cleanup(func() { c.Close("") })
	testkit.Must(v.t, c.Send(v.t.Context(), hello.Append(nil)))
	var offset uint64
	return func(segment []byte) {
		// It may be too large, or come too late.
		_ = c.Send(v.t.Context(), protocol.Report{Version: protocol.Version2, Offset: offset, Segment: segment}.Append(nil))
		offset += uint64(len(segment))
	}
}

func commandsOf(channel, count int, value []byte) (segment []byte) {
	var coder protocol.ItemCoder
	for n := range uint64(count) {
		segment = coder.Append(segment, protocol.Item{Command: true, Channel: channel, Number: n, Input: protocol.Input{Value: value}})
	}
	return segment
}

func TestAMalformedOrGreedyUploadCostsOnlyItsOwnConnection(t *testing.T) {
	for want, segment := range map[string][]byte{
		"names no channel":                        {0},
		"channel 4 is not an input":               {0x40, 4, 0, 1},
		"channel 3 is not for commands":           commandsOf(3, 1, nil),
		`commands "purchases": wire: the data en`: commandsOf(5, 1, []byte{1}),
		"limit of 64 unacknowledged commands":     commandsOf(5, 65, make([]byte, 8)),
	} {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			v.join("good", rtt100, 1)
			upload := v.joinLeagueByHand()
			v.run(time.Second, nil)
			upload(segment)
			v.run(time.Second, nil)
			wantError(t, v.peers[""].Err(), online.ErrProtocol, want)
			testkit.Must(t, v.peers["good"].Err())
		})
	}
}

func FuzzServerUpload(f *testing.F) {
	f.Add(commandsOf(5, 2, make([]byte, 8)), []byte{0x50, 3, 0, 1, 2, 8, 2, 0x08, 0x0d, 0xff})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			upload := v.joinLeagueByHand()
			for _, segment := range [][]byte{nil, first, second} {
				upload(segment)
				v.run(3*tick, func() { v.race(map[*online.Room]track{v.Lobby(): {}}) })
			}
			if err := v.peers[""].Err(); err != nil {
				wantError(t, err, online.ErrProtocol, "")
			}
		})
	})
}
