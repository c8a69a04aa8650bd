package controls

import "github.com/netlerp/netlerp/demo/internal/arena"

// Kind is what an [Event] tells of.
type Kind int

// The kinds of event. A pointer is the mouse, with its left button, or a finger.
const (
	KeyDown Kind = iota // but not its repeats
	KeyUp
	PointerDown
	PointerMove
	PointerUp
	Interrupted // releases may have been missed, as when the window loses the focus
)

// Event is one change of the keyboard or of a pointer.
type Event struct {
	Kind    Kind
	Key     string // as Ebitengine names it: "W", "Digit1", "ArrowUp"
	Pointer int
	Finger  bool
	At      arena.Vec
	OnHUD   bool // a finger has come down there
}
