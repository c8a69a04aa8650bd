// Package movement supplies the true paths of entities, simulated or recorded,
// against which netlab scores what is drawn.
package movement

import (
	"math"
	"sort"
	"time"

	"github.com/netlerp/netlerp/components/blend"
)

// Vec is a position or a displacement.
type Vec struct{ X, Y float64 }

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{k * v.X, k * v.Y} }

// Len returns the length of v.
func (v Vec) Len() float64 { return math.Sqrt(v.X*v.X + v.Y*v.Y) }

// State is where an entity is.
type State struct {
	Vec
	Teleports int // so far
}

// Blend goes straight from a at t = 0 to b at t = 1, and on beyond. It stays at
// a if b has teleported.
func Blend(a, b State, t float64) State {
	if a.Teleports == b.Teleports {
		a.Vec = blend.Vec(a.Vec, b.Vec, t)
	}
	return a
}

// Track is one entity's path: straight between its ticks, and repeated for ever
// with a teleport back to the start.
type Track struct {
	times  []time.Duration // two or more, rising from 0
	states []State
}

func (t *Track) add(at time.Duration, position Vec, teleported bool) {
	s := State{Vec: position}
	if n := len(t.states); n > 0 {
		if s.Teleports = t.states[n-1].Teleports; teleported {
			s.Teleports++
		}
	}
	t.times, t.states = append(t.times, at), append(t.states, s)
}

// Span is the time after which the track repeats.
func (t Track) Span() time.Duration { return t.times[len(t.times)-1] }

// At returns the state at a time from the track's start.
func (t Track) At(at time.Duration) State {
	at = max(at, 0)
	laps, at := int(at/t.Span()), at%t.Span()
	i := sort.Search(len(t.times), func(i int) bool { return t.times[i] > at }) - 1
	s := Blend(t.states[i], t.states[i+1], float64(at-t.times[i])/float64(t.times[i+1]-t.times[i]))
	s.Teleports += laps * (t.states[len(t.states)-1].Teleports + 1)
	return s
}

// steps lists the distance covered in each tick that is not a teleport.
func (t Track) steps() (steps []float64) {
	for i, s := range t.states[1:] {
		if before := t.states[i]; before.Teleports == s.Teleports {
			steps = append(steps, s.Sub(before.Vec).Len())
		}
	}
	return steps
}
