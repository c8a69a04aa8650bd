package main

import (
	"strings"
	"syscall/js"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/controls"
)

// mostEvents is how many may wait for a tick. More than that count as an interruption.
const mostEvents = 1024

// An eventSource takes a page's events before Ebitengine can. In a browser,
// Ebitengine misses a press shorter than a frame and a release outside the
// canvas, and cancels every key, the browser's own included.
type eventSource struct {
	uses    func(key string) bool
	waiting []controls.Event
	abort   js.Value // removes the listeners
}

// newEventSource leaves to the browser each key that the game does not use.
func newEventSource(uses func(key string) bool) *eventSource {
	s := &eventSource{uses: uses, abort: js.Global().Get("AbortController").New()}
	interrupt := func(js.Value) { s.add(controls.Event{Kind: controls.Interrupted}) }
	ignore := func(js.Value) {}
	for name, handle := range map[string]func(event js.Value){
		"keydown": s.keyDown, "keyup": s.keyUp,
		"pointerdown": s.pointerDown, "pointermove": s.pointerMove, "pointerup": s.pointerMove,
		"pointercancel": interrupt, "blur": interrupt,
		"mousedown": ignore, "mouseup": ignore, "wheel": ignore, // so that the mouse can go back, and zoom
	} {
		listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
			args[0].Call("stopPropagation")
			handle(args[0])
			return nil
		})
		js.Global().Call("addEventListener", name, listener, map[string]any{"capture": true, "signal": s.abort.Get("signal")})
	}
	return s
}

func keyName(event js.Value) string { return strings.TrimPrefix(event.Get("code").String(), "Key") }

func (s *eventSource) keyDown(event js.Value) {
	switch key := keyName(event); {
	case event.Get("metaKey").Truthy(): // macOS sends no releases while it is down
		s.add(controls.Event{Kind: controls.Interrupted})
	case event.Get("ctrlKey").Truthy(), event.Get("altKey").Truthy(), !s.uses(key):
	case event.Get("repeat").Truthy():
		event.Call("preventDefault")
	default:
		event.Call("preventDefault")
		s.add(controls.Event{Kind: controls.KeyDown, Key: key})
	}
}

func (s *eventSource) keyUp(event js.Value) {
	s.add(controls.Event{Kind: controls.KeyUp, Key: keyName(event)})
}

func (s *eventSource) pointerDown(event js.Value) {
	if event.Get("button").Int() == 0 {
		s.addPointer(controls.PointerDown, event)
	}
}

// pointerMove takes any event that finds the button up as its release, which
// may have come while another button was down, or in another window.
func (s *eventSource) pointerMove(event js.Value) {
	s.addPointer(controls.PointerMove, event)
	if event.Get("buttons").Int()&1 == 0 {
		s.addPointer(controls.PointerUp, event)
	}
}

func (s *eventSource) addPointer(kind controls.Kind, event js.Value) {
	s.add(controls.Event{
		Kind: kind, Pointer: event.Get("pointerId").Int(), Finger: event.Get("pointerType").String() != "mouse",
		At: arena.Vec{X: float32(event.Get("clientX").Float()), Y: float32(event.Get("clientY").Float())},
	})
}

func (s *eventSource) add(e controls.Event) {
	if len(s.waiting) == mostEvents {
		s.waiting = []controls.Event{{Kind: controls.Interrupted}}
	}
	s.waiting = append(s.waiting, e)
}

// take returns the events since the last tick. It needs no lock, as a page has one thread.
func (s *eventSource) take() (events []controls.Event) {
	events, s.waiting = s.waiting, nil
	return events
}

func (s *eventSource) close() { s.abort.Call("abort") }
