package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/scene"
)

// Stream carries the entities of one state type. It lasts as long as its client.
//
// Streams of one client share a playhead. One that is sent less often than the
// others is drawn further back by the difference, and costs them no lag.
type Stream[S any] struct {
	client *Client

	// Under the client's lock:
	queue    scene.Queue[S]
	suspects []scene.Update[S]
	pace     pace
	units    unitsCheck
	locals   []scene.Local

	// Written under the lock by the game's goroutine, which alone may read them without:
	window scene.Window[S]
	view   View
}

// NewStream adds a stream to c. Package components has the rules for blend; if
// it is nil, the state steps from one snapshot to the next.
func NewStream[S any](c *Client, blend func(a, b S, t float64) S) *Stream[S] {
	s := &Stream[S]{
		client: c,
		queue:  scene.Queue[S]{MaxEntities: c.config.MaxEntities},
		window: scene.Window[S]{
			Blend: scene.Blender(blend), ReturnHalfLife: c.config.ReturnHalfLife,
			Current: -1, View: -scene.Never,
		},
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.streams = append(c.streams, s)
	return s
}

// Client returns the client that s belongs to.
func (s *Stream[S]) Client() *Client { return s.client }

// View returns what the last frame drew of this stream, or zero if nothing.
func (s *Stream[S]) View() View { return s.view }

// Window is the side of s that package systems reads. What it returns is
// internal, of no use to a game, and may change in any release.
func (s *Stream[S]) Window() *scene.Window[S] { return &s.window }

// SetLocal says whether the game itself moves an entity. A local entity gets
// no samples, is never written to, and is spawned and despawned with no delay.
// When it turns remote again, it waits at the server's newest word on it until
// the playhead gets there. [Predictor.Control] calls SetLocal by itself.
func (s *Stream[S]) SetLocal(id ID, local bool) {
	s.client.mu.Lock()
	defer s.client.mu.Unlock()
	i := slices.IndexFunc(s.locals, func(l scene.Local) bool { return l.ID == id })
	switch {
	case local == (i >= 0 && s.locals[i].Until == scene.Never):
		return
	case !local:
		s.locals[i].Until = max(s.newest(), s.locals[i].After+1)
	case i >= 0:
		s.locals[i].After, s.locals[i].Until = s.newest(), scene.Never
	default:
		s.locals = append(s.locals, scene.Local{ID: id, After: s.newest(), Until: scene.Never})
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
	s.window.Now, s.view = f.now, View{}
	if !f.playing || len(s.queue.Scenes()) == 0 {
		return
	}
	view := s.pace.view(f.view, s.newest()+s.client.config.Extrapolation)
	s.window.View = view
	s.queue.Trim(view)

	scenes := s.queue.Scenes()
	n := scene.UpTo(scenes, view)
	if n == 0 {
		return
	}
	current := scenes[n-1].Time
	switch {
	case view > current && n < len(scenes):
		s.view = View{view, current, scenes[n].Time}
	case view > current && n > 1:
		s.view = View{view, scenes[n-2].Time, current}
	default:
		s.view = View{current, current, current}
	}
	s.locals = slices.DeleteFunc(s.locals, func(l scene.Local) bool { return l.Until <= scenes[0].Time })
}

func (s *Stream[S]) collect() {
	s.followEpoch()
	s.queue.Lend(&s.window)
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
	for i := range s.locals {
		s.locals[i].After = -scene.Never
	}
}

func (s *Stream[S]) entities() int {
	if s.window.Current < 0 {
		return 0
	}
	return len(s.window.Scenes[s.window.Current].Entities)
}
