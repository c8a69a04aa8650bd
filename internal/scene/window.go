package scene

import (
	"math"
	"time"
)

// Never is later than any server time.
const Never = time.Duration(math.MaxInt64)

// ReplayLimit is how far back a frame looks for entities that came and went
// since the last one. They are spawned so that their events find them; after
// a longer pause that would be a replay.
const ReplayLimit = 250 * time.Millisecond

// Window is a stream as the systems see it. It belongs to the game's
// goroutine, and changes only in Collect and when the client advances.
type Window[S any] struct {
	Blend          func(a, b S, t float64) S
	ReturnHalfLife time.Duration
	Collect        func() // takes in what has arrived since the last frame

	Scenes   []Scene[S]    // around the playhead, oldest first
	Current  int           // the last scene at or before View, or -1
	View     time.Duration // the server time to draw
	Now      time.Duration // the frame's local time
	Epoch    int           // changes when the timeline begins again
	Revision int           // changes when scenes already lent are no longer right

	Locals []Local
}

// Local is an entity that the game moves itself, or did until lately.
type Local struct {
	ID ID
	// Until is the first server time that may be drawn of it; Never while it is local.
	Until time.Duration
}

// Withheld reports whether the entity's state at t is not to be drawn, because it is or was local.
func (w *Window[S]) Withheld(id ID, t time.Duration) bool {
	return len(w.Locals) > 0 && t < drawnFrom(w.Locals, id)
}

// Anchor returns the scene that says whether an entity exists, or -1 if none
// does yet. For a remote entity that is the current one. A local entity is
// never delayed, and one just released waits for the playhead where it is.
func (w *Window[S]) Anchor(id ID) int {
	from := drawnFrom(w.Locals, id)
	if from == -Never {
		return w.Current
	}
	return max(w.Current, min(UpTo(w.Scenes, from-1), len(w.Scenes)-1))
}

func drawnFrom(locals []Local, id ID) time.Duration {
	for i := range locals { // there are a handful at most
		if locals[i].ID == id {
			return locals[i].Until
		}
	}
	return -Never
}

// Extrapolating reports whether the playhead has run past the newest scene.
func (w *Window[S]) Extrapolating() bool {
	return w.Current >= 0 && w.Current == len(w.Scenes)-1 && w.View > w.Scenes[w.Current].Time
}
