package prediction

import "time"

// leastGap keeps a handover gentle on a link so short that the timelines nearly meet.
const leastGap = 100 * time.Millisecond

// handover fades an entity from the delayed timeline to the predicted one, or
// back. The zero value is wholly delayed.
type handover struct {
	progress float64
	at       time.Duration // local time
	started  bool
}

// finish jumps to one timeline.
func (h *handover) finish(predicted bool) {
	if h.progress = 0; predicted {
		h.progress = 1
	}
}

// delayed reports whether nothing of the prediction is drawn.
func (h *handover) delayed() bool { return h.progress == 0 }

// move goes on towards one timeline, and returns the share of the predicted one
// in the frame at local time now. gap is how far apart the two are in time.
//
// The way back takes three gaps. An entity then never has less than half its
// speed, where a quicker fade would make it retrace its path.
func (h *handover) move(now, gap time.Duration, predicted bool) float64 {
	if !h.started {
		h.at, h.started = now, true
	}
	change := float64(now-h.at) / float64(max(gap, leastGap))
	if !predicted {
		change /= -3
	}
	h.at, h.progress = now, max(0, min(h.progress+change, 1))
	return h.progress * h.progress * (3 - 2*h.progress)
}
