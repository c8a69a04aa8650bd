// Package rig runs a real client and its systems in virtual time, for tests.
// The server's clock and the local one agree, and messages take Latency.
package rig

import (
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
	"github.com/netlerp/netlerp/systems"
)

// The link and the server, unless a test says otherwise.
const (
	Latency  = 40 * time.Millisecond
	Interval = 50 * time.Millisecond
)

// Body is a state with two fields that blend and one that steps.
type Body struct {
	X, Y  float64
	Frame int
}

// Blend is Body's blend function.
func Blend(a, b Body, t float64) Body {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

// Position is where a Body keeps its position.
func Position(b *Body) (x, y *float64) { return &b.X, &b.Y }

// Entity is an entity that is a Body.
type Entity = netclient.Entity[Body]

// Snapshot is a snapshot of bodies.
type Snapshot = netclient.Snapshot[Body]

// At is an entity at x.
func At(id netclient.ID, x float64) Entity { return Entity{ID: id, State: Body{X: x}} }

// Walk is where something that moves at 100 px/s is at time t.
func Walk(t time.Duration) float64 { return 100 * t.Seconds() }

// Walker is a world of entity 1, walking.
func Walker(t time.Duration) []Entity { return []Entity{At(1, Walk(t))} }

// Every yields the times from first to last, step apart.
func Every(step, first, last time.Duration) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		for t := first; t <= last; t += step {
			if !yield(t) {
				return
			}
		}
	}
}

// Rig is a client with one stream in a store.
type Rig struct {
	T      testkit.T
	Clock  testkit.Clock
	Client *netclient.Client
	Stream *netclient.Stream[Body]
	Sys    *systems.Systems
	Store  *systems.Store[Body]

	delay   time.Duration
	pending []action
}

type action struct {
	at time.Duration
	do func()
}

// New returns a rig. If fixed is not zero, it is the delay.
func New(t testkit.T, fixed time.Duration, config netclient.Config) *Rig {
	t.Helper()
	r := &Rig{T: t, delay: fixed}
	var err error
	if fixed != 0 {
		config.Policy, err = delay.NewFixed(delay.FixedConfig{Duration: fixed})
		testkit.Must(t, err)
	}
	config.Now = r.Clock.Now
	r.Client, err = netclient.New(config)
	testkit.Must(t, err)
	r.Stream = netclient.NewStream(r.Client, Blend)
	r.Sys = systems.New(r.Client)
	r.Store = systems.NewStore(r.Sys, r.Stream)
	return r
}

// Schedule runs do when the clock reaches at.
func (r *Rig) Schedule(at time.Duration, do func()) {
	i := sort.Search(len(r.pending), func(i int) bool { return r.pending[i].at > at })
	r.pending = slices.Insert(r.pending, i, action{at, do})
}

// Deliver pushes s when the clock reaches at.
func (r *Rig) Deliver(at time.Duration, s Snapshot) {
	r.Schedule(at, func() { testkit.Must(r.T, r.Stream.Push(s)) })
}

// Send delivers s on time.
func (r *Rig) Send(s Snapshot) { r.Deliver(s.Time+Latency, s) }

// Serve sends a full snapshot of world every Interval from 0 to last, except those lost.
func (r *Rig) Serve(last time.Duration, world func(time.Duration) []Entity, lost ...time.Duration) {
	for t := range Every(Interval, 0, last) {
		if !slices.Contains(lost, t) {
			r.Send(Snapshot{Time: t, Entities: world(t)})
		}
	}
}

// Wait moves the clock to now, with no frame.
func (r *Rig) Wait(now time.Duration) {
	for len(r.pending) > 0 && r.pending[0].at <= now {
		next := r.pending[0]
		r.Clock.Elapsed, r.pending = max(r.Clock.Elapsed, next.at), r.pending[1:]
		next.do()
	}
	r.Clock.Elapsed = now
}

// Frame runs one Update and one Draw at local time now.
func (r *Rig) Frame(now time.Duration) {
	r.Wait(now)
	r.Sys.Network()
	r.Sys.Render()
}

// Show runs the frame in which a fixed delay draws server time view.
func (r *Rig) Show(view time.Duration) { r.Frame(view + Latency + r.delay) }

// Play shows each view from first to last, 10 ms apart, and yields it once drawn.
func (r *Rig) Play(first, last time.Duration) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		for view := range Every(10*time.Millisecond, first, last) {
			if r.Show(view); !yield(view) {
				return
			}
		}
	}
}

// PlayTo is Play with nothing to check on the way.
func (r *Rig) PlayTo(last time.Duration) {
	for range r.Play(r.Clock.Elapsed-Latency-r.delay, last) {
		continue
	}
}

// X is where the store has an entity. It ends the test if the entity is absent.
func (r *Rig) X(id netclient.ID) float64 {
	r.T.Helper()
	body, ok := r.Store.Get(id)
	if !ok {
		r.T.Fatalf("entity %d is absent at local time %v", id, r.Clock.Elapsed)
	}
	return body.X
}

// Has reports whether the store has an entity.
func (r *Rig) Has(id netclient.ID) bool {
	_, ok := r.Store.Get(id)
	return ok
}

// WantX ends the test unless the store has the entity at x.
func (r *Rig) WantX(id netclient.ID, x float64) {
	r.T.Helper()
	testkit.Near(r.T, "x at view "+r.Stream.View().Time.String(), r.X(id), x, 1e-9)
}
