package online_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
)

var chaosSeeds = flag.Int("chaos", 3, "how many seeds the chaos test tries")

// A chaos is three fans in three rooms, with something going wrong for one of them every second or so.
type chaos struct {
	*venue
	luck    *rand.Rand
	rooms   []*online.Room
	tracks  map[*online.Room]track
	tallies []*tally
}

// A tally is what has passed between the server and one fan.
type tally struct {
	*fan
	token    string
	commands int
	heard    []int

	events     int
	firstEvent []int // of each connection

	applied []int
	excuses []int // the inputs being given at each outage, reconnect and change of room
	resyncs []int // the inputs that the predictor has marked as following those it gave up
}

func TestChaos(t *testing.T) {
	for seed := range uint64(*chaosSeeds) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				v := newVenue(t, online.ServerConfig{})
				c := newChaos(v, seed)
				for range 30 {
					c.strike(c.tallies[c.luck.IntN(len(c.tallies))])
					v.run(time.Duration(c.luck.Int64N(int64(2*time.Second))), func() { c.serve(true) })
				}
				for _, f := range c.tallies {
					f.setLink(rtt100)
				}
				v.run(8*time.Second, func() { c.serve(true) })
				for _, f := range c.tallies {
					f.input = nil
				}
				v.run(4*time.Second, func() { c.serve(false) })
				for _, f := range c.tallies {
					wantCounting(t, "commands", f.heard, f.commands)
					f.checkEvents(t)
					f.checkInputs(t)
					c.checkPicture(t, f)
				}
			})
		})
	}
}

func newChaos(v *venue, seed uint64) *chaos {
	c := &chaos{venue: v, luck: rand.New(rand.NewPCG(seed, 0)), tracks: map[*online.Room]track{}}
	c.rooms = []*online.Room{v.Lobby(), v.NewRoom(), v.NewRoom()}
	for i, room := range c.rooms {
		c.tracks[room] = track{}
		f := &tally{fan: v.join(fmt.Sprint(i), c.link(), c.luck.Uint64()), token: fmt.Sprint(i)}
		f.input = func() pedal { return pedal{DX: 1, N: f.inputs + 1} }
		c.tallies = append(c.tallies, f)
	}
	return c
}

func (c *chaos) link() netsim.Profile {
	return netsim.Profile{
		Latency: time.Duration(c.luck.IntN(120)) * ms, Jitter: time.Duration(c.luck.IntN(40)) * ms,
		Loss: 0.15 * c.luck.Float64(), Reorder: 0.1 * c.luck.Float64(), Duplicate: 0.1 * c.luck.Float64(),
	}
}

func (c *chaos) strike(f *tally) {
	f.excuses = append(f.excuses, f.inputs)
	switch p := c.peers[f.token]; c.luck.IntN(3) {
	case 0:
		f.setLink(outage)
		c.run(time.Duration(c.luck.Int64N(int64(3*time.Second))), func() {
			c.serve(true)
			f.excuses = append(f.excuses, f.inputs)
		})
		f.setLink(c.link())
	case 1:
		f.setLink(c.link())
		f.hangUp()
	case 2:
		if p != nil {
			p.MoveTo(c.rooms[c.luck.IntN(len(c.rooms))])
		}
	}
}

// serve is the server's tick. While busy, entities move, come and go, and events and commands are sent.
func (c *chaos) serve(busy bool) {
	for _, f := range c.tallies {
		p := c.peers[f.token]
		if slices.Contains(c.joined, p) {
			f.firstEvent = append(f.firstEvent, f.events)
		}
		if pending := f.me.Pending(); len(pending) > 0 && pending[0].Resync {
			f.resyncs = append(f.resyncs, pending[0].Value.N)
		}
		if busy && c.luck.IntN(10) == 0 {
			f.command(f.commands)
			f.commands++
		}
		if p != nil && p.Err() == nil && busy && c.luck.IntN(5) == 0 {
			testkit.Must(c.t, whistles.Send(p, f.events))
			f.events++
		}
	}
	for p := range c.Peers() {
		f := c.tallies[p.Token()[0]-'0']
		for l := range chat.Received(p) {
			f.heard = append(f.heard, l.N)
		}
		f.heard = slices.AppendSeq(f.heard, purchases.Received(p))
	}
	for _, room := range c.rooms {
		if id := 1000 + netclient.ID(c.luck.IntN(20)); busy && c.luck.IntN(3) == 0 {
			delete(c.tracks[room], id)
		} else if busy {
			c.tracks[room][id] = kart{X: float64(c.luck.IntN(1000))}
		}
	}
	for p, numbers := range c.race(c.tracks) {
		f := c.tallies[p.Token()[0]-'0']
		f.applied = append(f.applied, numbers...)
	}
}

// checkEvents allows a gap only at the end of a connection, which events do not outlive.
func (f *tally) checkEvents(t *testing.T) {
	t.Helper()
	next := 0
	for _, n := range append(f.whistles, f.events) {
		if n != next && (n < next || !slices.Contains(f.firstEvent, n)) {
			t.Fatalf("event %d fired in place of %d; connections began at %v", n, next, f.firstEvent)
		}
		next = n + 1
	}
}

// checkInputs allows a gap only within half a second of a strike, where a predictor gives inputs up.
// After an outage it goes on doing so until an acknowledgement gets through, which on these links
// can take longer. So a gap that the predictor has announced is allowed for two seconds.
func (f *tally) checkInputs(t *testing.T) {
	t.Helper()
	next := 1
	for _, n := range append(f.applied, f.inputs+1) {
		recovery := 30
		if slices.Contains(f.resyncs, n) {
			recovery = 120
		}
		excused := slices.ContainsFunc(f.excuses, func(at int) bool { return at > next-recovery && at < n+30 })
		if n < next || n > next && !excused {
			t.Fatalf("input %d was applied in place of %d", n, next)
		}
		next = n + 1
	}
	within(t, "inputs applied", len(f.applied), f.inputs/2, f.inputs)
}

func (c *chaos) checkPicture(t *testing.T, f *tally) {
	t.Helper()
	p := c.peers[f.token]
	want, got := c.tracks[p.Room()], maps.Collect(f.karts.All())
	got[p.ID()], _ = f.me.State()
	testkit.Equal(t, "the prediction", got[p.ID()], want[p.ID()])
	testkit.Equal(t, "entities", fmt.Sprint(slices.Sorted(maps.Keys(got))), fmt.Sprint(slices.Sorted(maps.Keys(want))))
	for id, k := range want {
		testkit.Near(t, "x", got[id].X, k.X, 0.0501)
	}
}
