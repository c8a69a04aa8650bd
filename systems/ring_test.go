package systems_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

func TestCurvesAndGuessesAreDrawnFromTheEntitysOwnRing(t *testing.T) {
	for _, maxGuess := range []time.Duration{-1, 0} {
		r, e := rig.New(t, 0, netclient.Config{MaxGuess: maxGuess}), new(thing)
		stream := netclient.NewStream(r.Client, blendVec)
		netclient.SetPosition(stream, func(v *vec) (x, y *float64) { return &v.X, &v.Y })
		systems.Bind(r.Sys, stream, pointers{}, func(e *thing) *components.InterpolationBuffer[vec] { return &e.buffer },
			func(netclient.Entity[vec]) *thing { return e }, func(e *thing, v vec) { e.drawn = v }, func(*thing) {})
		for now := range rig.Every(refresh, 0, 5*time.Second) {
			if r.Wait(now); now%(3*refresh) == 0 {
				snapshot := netclient.Snapshot[vec]{Time: now}
				snapshot.Add(1, vec{X: rig.Walk(now)})
				testkit.Must(t, stream.Push(snapshot))
			}
			r.Sys.Network()
			was := e.buffer
			e.buffer.Clear()
			for s := range was.All() { // the game moves every sample
				s.State.Y = 77
				e.buffer.Insert(s)
			}
			r.Sys.Render()
		}
		testkit.Near(t, "x", e.drawn.X, rig.Walk(stream.View().Time), 1e-6)
		testkit.Equal(t, "y", e.drawn.Y, 77)
	}
}

func TestATeleportStaysDoneWhileTheViewWaits(t *testing.T) {
	const pause, length = 4 * time.Second, 900 * ms
	g, arrived := newGuesser(t, netclient.Config{}), false
	for at := range rig.Every(rig.Interval, 0, 7*time.Second) {
		s, sent := rig.Snapshot{Time: at, Entities: course(orbit).world(at)}, at
		if at > pause {
			sent += length
		}
		if at > pause+100*ms {
			s.Entities[0].Teleports, s.Entities[0].State.Y = 1, s.Entities[0].State.Y+5000
		}
		g.Deliver(sent+rig.Latency, s)
	}
	g.until(7*time.Second, func(view time.Duration, drawn rig.Body) {
		if arrived = arrived || drawn.Y > 2500; arrived {
			testkit.Near(t, fmt.Sprint("y at ", view), drawn.Y, 5000, 500)
		}
	})
	testkit.Equal(t, "it arrived", arrived, true)
}

func TestARestThatTheLibraryMadeUpGivesNoVelocityAndIsNotClaimed(t *testing.T) {
	for _, position := range []func(*rig.Body) (x, y *float64){nil, rig.Position} {
		g, sent := guesser{rig.New(t, 0, netclient.Config{SilentWhenIdle: true, Extrapolation: 150 * ms})}, map[time.Duration]bool{}
		netclient.SetPosition(g.Stream, position)
		// It walks, rests, is shoved once by 50 px, and rests again.
		for _, at := range append(gap(0, 3*time.Second), 5003*ms) {
			s := one(at, rig.Walk(min(at, 3*time.Second))+50*float64(at/(5*time.Second)))
			g.Send(s)
			sent[at] = true
		}
		g.until(4500*ms, nil)
		g.until(7*time.Second, func(_ time.Duration, drawn rig.Body) {
			testkit.Near(t, "x", drawn.X, 325, 25+1e-9)
			if v := g.Stream.View(); !sent[v.From] || !sent[v.To] {
				t.Fatalf("the view names %v and %v", v.From, v.To)
			}
		})
		g.WantX(1, 350)
	}
}

func TestAnEntityReturnsWhenALatePieceListsIt(t *testing.T) {
	r := rig.New(t, 50*ms, netclient.Config{})
	r.Serve(2*time.Second, rig.Walker, 1000*ms, 1050*ms, 1100*ms, 1150*ms)
	r.Send(rig.Snapshot{Time: 1000 * ms})
	r.Deliver(1200*ms, partial(1000*ms, rig.Walker(1000*ms)...))
	r.PlayTo(1500 * ms)
	r.WantX(1, rig.Walk(r.Stream.View().Time))
}

func TestASparseEntityForgetsATurnThatItMissed(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Stream.SetSparse(true)
	for at := range rig.Every(rig.Interval, 0, 16*time.Second) {
		if at == time.Second {
			r.Send(partial(at))
		} else {
			r.Send(partial(at, rig.Walker(at)...))
		}
	}
	r.PlayTo(6 * time.Second)
	r.WantX(1, rig.Walk(6*time.Second-rig.Interval))
	r.PlayTo(15 * time.Second)
	r.WantX(1, rig.Walk(15*time.Second))
}

func TestTheMemoryOfABacklogReturns(t *testing.T) {
	r, sent := rig.New(t, 0, netclient.Config{}), 0
	push := func() {
		sent++
		s := rig.Snapshot{Time: time.Duration(sent) * rig.Interval}
		for i := range 300 {
			s.Add(netclient.ID(3*sent+i), rig.Body{})
		}
		testkit.Must(t, r.Stream.Push(s))
	}
	heapAfter := func(snapshots int) float64 {
		for range snapshots {
			r.Wait(time.Duration(sent+1) * rig.Interval)
			push()
			r.Frame(r.Clock.Elapsed)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	empty := heapAfter(0)
	usual := heapAfter(100) - empty
	for r.Wait(time.Duration(sent+600) * rig.Interval); sent < 700; {
		push()
	}
	testkit.Near(t, "the memory in a backlog of 30 s, against the usual", (heapAfter(0)-empty)/usual, 0, 8)
	testkit.Near(t, "and afterwards", math.Max(1, (heapAfter(100)-empty)/usual), 1, 0.7)
	runtime.KeepAlive(r)
}
