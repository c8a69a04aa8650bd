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
type eventSource struct{}

func newEventSource(func(key string) bool) *eventSource { return new(eventSource) }

func hasTouchScreen() bool { return false }

// take returns the events since the last tick.
func (*eventSource) take() (events []controls.Event) {
	if !slices.ContainsFunc([]ebiten.Key{ebiten.KeyControl, ebiten.KeyAlt, ebiten.KeyMeta}, ebiten.IsKeyPressed) {
		for _, key := range inpututil.AppendJustPressedKeys(nil) {
			events = append(events, controls.Event{Kind: controls.KeyDown, Key: key.String()})
		}
	}
	for _, key := range inpututil.AppendJustReleasedKeys(nil) {
		events = append(events, controls.Event{Kind: controls.KeyUp, Key: key.String()})
	}

	x, y := ebiten.CursorPosition()
	mouse := controls.Event{Kind: controls.PointerMove, At: arena.Vec{X: float32(x), Y: float32(y)}.Times(1 / density())}
	switch {
	case inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft):
		mouse.Kind = controls.PointerDown
	case inpututil.IsMouseButtonJustReleased(ebiten.MouseButtonLeft):
		mouse.Kind = controls.PointerUp
	}
	return append(events, mouse)
}

func (*eventSource) close() {}
