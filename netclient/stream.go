package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/backstage"
	"github.com/netlerp/netlerp/internal/scene"
)

// Stream carries the entities of one state type. It lasts as long as its client.
//
// Streams of one client share a playhead. One that is sent less often than the
// others is drawn further back by the difference, and costs them no lag.
type Stream[S any] struct {
	windowDoor[S] //nolint:unused // backstage.Open calls its method

	client      *Client
	blend       func(a, b S, t float64) S
	controllers map[ID]int // how many predictors have each entity
	picture     picture[S]

	// Under the client's lock:
	queue    scene.Queue[S]
	suspects []Snapshot[S]
	pace     pace
	units    unitsCheck
	locals   []scene.Local

	// Written under the lock by the game's goroutine, which alone may read them without:
	window *scene.Window[S]
	view   View
}

// windowDoor gives the systems their side of a stream.
type windowDoor[S any] = backstage.Door[scene.Window[S]] //nolint:unused // backstage.Open calls its method

// NewStream adds a stream to c. Package components has the rules for blend; if
// it is nil, the state steps from one snapshot to the next.
func NewStream[S any](c *Client, blend func(a, b S, t float64) S) *Stream[S] {
	c.lock()
	defer c.mu.Unlock()
	s := &Stream[S]{client: c, blend: scene.Blender(blend), controllers: map[ID]int{}, queue: scene.Queue[S]{MaxEntities: c.config.MaxEntities}}
	s.window = backstage.Open(s)
	*s.window = scene.Window[S]{
		Blend: s.blend, ReturnHalfLife: c.config.ReturnHalfLife, Collect: s.collect,
		Current: -1, View: -scene.Never,
	}
	c.streams = append(c.streams, s)
	return s
}

// Client returns the client that s belongs to.
func (s *Stream[S]) Client() *Client { return s.client }

// View returns what the last frame drew of this stream, or zero if nothing.
func (s *Stream[S]) View() View { return s.view }

// Latest returns an entity as the newest snapshot has it, local or not, with no
// delay and no smoothing, and that snapshot's time.
func (s *Stream[S]) Latest(id ID) (e Entity[S], at time.Duration, ok bool) {
	s.client.lock()
	defer s.client.mu.Unlock()
	return s.latest(id)
}

func (s *Stream[S]) latest(id ID) (e Entity[S], at time.Duration, ok bool) {
	if scenes := s.queue.Scenes(); len(scenes) > 0 {
		if found, _ := scenes[len(scenes)-1].Find(id, 0); found != nil {
			return Entity[S](*found), s.newest(), true
		}
	}
	return e, 0, false
}

// SetLocal says whether the game itself moves an entity. A local entity gets
// no samples, is not written to once spawned, and comes and goes with no delay.
// When it turns remote again, it waits at the server's newest word on it until
// the playhead gets there. [Predictor.Control] calls SetLocal by itself.
func (s *Stream[S]) SetLocal(id ID, local bool) {
	s.client.lock()
	defer s.client.mu.Unlock()
	i := slices.IndexFunc(s.locals, func(l scene.Local) bool { return l.ID == id })
	switch {
	case local == (i >= 0 && s.locals[i].Until == scene.Never):
		return
	case !local:
		s.locals[i].Until = s.newest()
	case i >= 0:
		s.locals[i].Until = scene.Never
	default:
		s.locals = append(s.locals, scene.Local{ID: id, Until: scene.Never})
	}
	s.queue.Revise()
}

// newest is the time of the newest scene, or before any server time if there is none.
func (s *Stream[S]) newest() time.Duration {
	if scenes := s.queue.Scenes(); len(scenes) > 0 {
		return scenes[len(scenes)-1].Time
	}
	return -scene.Never
}

func (s *Stream[S]) advance(f frame) {
	s.followEpoch()
	defer s.lend()
	s.window.Now, s.view = f.now, View{}
	if !f.playing || len(s.queue.Scenes()) == 0 {
		return
	}
	view := s.pace.view(f.view, s.newest()+s.client.config.Extrapolation)
	s.queue.Trim(max(s.window.View, view-scene.ReplayLimit))
	s.window.View = view

	scenes := s.queue.Scenes()
	n := scene.UpTo(scenes, view)
	if n == 0 {
		return
	}
	current := scenes[n-1].Time
	switch {
	case view > current && n < len(scenes):
		s.view = View{Time: view, From: current, To: scenes[n].Time}
	case view > current && n > 1:
		s.view = View{Time: view, From: scenes[n-2].Time, To: current}
	default:
		s.view = View{Time: current, From: current, To: current}
	}
	s.locals = slices.DeleteFunc(s.locals, func(l scene.Local) bool { return l.Until <= scenes[0].Time })
}

// collect hands what has arrived to the game's goroutine, and leaves the playhead alone.
func (s *Stream[S]) collect() {
	s.client.lock()
	defer s.client.mu.Unlock()
	s.followEpoch()
	s.lend()
}

func (s *Stream[S]) lend() {
	s.queue.Lend(s.window)
	s.window.Current = scene.UpTo(s.window.Scenes, s.window.View) - 1
	s.window.Locals = append(s.window.Locals[:0], s.locals...)
}

// followEpoch takes the playhead off a timeline that has ended.
func (s *Stream[S]) followEpoch() {
	if s.window.Epoch != s.client.epoch {
		s.window.Epoch, s.window.View, s.view = s.client.epoch, -scene.Never, View{}
	}
}

func (s *Stream[S]) clear() {
	s.queue.Clear()
	s.pace = pace{}
	s.locals = slices.DeleteFunc(s.locals, func(l scene.Local) bool { return l.Until != scene.Never })
}

func (s *Stream[S]) entities() int {
	if s.window.Current < 0 {
		return 0
	}
	return len(s.window.Scenes[s.window.Current].Entities)
}
