//go:build !js

package main

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/controls"
)

// An eventSource reads a window's keyboard and mouse. There, Ebitengine keeps
// even the shortest press for a frame, and sees a release outside the window.
type eventSource struct{ poller controls.Poller }

func newEventSource(func(key string) bool) *eventSource { return new(eventSource) }

// take returns the events since the last tick.
func (s *eventSource) take() []controls.Event {
	x, y := ebiten.CursorPosition()
	poll := controls.Poll{
		Held:    keyNames(inpututil.AppendPressedKeys(nil)),
		Clicked: inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft),
		Holding: ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
		Cursor:  arena.Vec{X: float32(x), Y: float32(y)}.Times(1 / density()),
	}
	if !slices.ContainsFunc([]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt, ebiten.KeyMeta}, ebiten.IsKeyPressed) {
		poll.Struck = keyNames(inpututil.AppendJustPressedKeys(nil))
	}
	return s.poller.Events(poll)
}

func keyNames(keys []ebiten.Key) (names []string) {
	for _, key := range keys {
		names = append(names, key.String())
	}
	return names
}

func (*eventSource) close() {}
