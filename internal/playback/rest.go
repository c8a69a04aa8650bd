package playback

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// restTime is how long the picture takes to come to rest, or to leave it.
const restTime = 200 * time.Millisecond

// rest takes a guess back when the server pauses, or a stream falls silent. A
// correction cannot, for it fades with the view time, which then stands still.
type rest struct {
	weight float64 // of the newest snapshot, against the path
	now    time.Duration
}

func (r *rest) follow(now time.Duration, still bool) {
	change := float64(now-r.now) / float64(restTime)
	if r.now = now; !still {
		change = -change
	}
	r.weight = min(max(r.weight+change, 0), 1)
}

// comeToRest moves the state just drawn towards its newest sample.
func (s *sampler[S]) comeToRest(buffer *components.InterpolationBuffer[S], view time.Duration) {
	guessed, from := s.state, s.position.Get(&s.state)
	s.state, _ = buffer.At(view, s.blend)
	to := s.position.Get(&s.state)
	s.state = s.blend(s.state, guessed, 1-s.rest)
	s.position.Set(&s.state, to.Towards(from, 1-s.rest))
}

// restOverdue returns to its last sample each entity of a sparse stream whose turn has not come.
func (r *Reader[S]) restOverdue() {
	q := r.queue
	for i := range r.cursors {
		c := &r.cursors[i]
		if view := min(q.playhead.view, q.stamps.newest()) - c.motion.lag.behind; c.path != nil && !c.path.Empty() && view-c.appended > min(maxOverdue, q.config.MaxGuess) {
			c.path.Rest(q.drawnAt(c))
		}
	}
}
