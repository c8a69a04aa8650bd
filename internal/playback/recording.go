package playback

import (
	"time"

	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/store"
)

// sparseFade is how long a correction may last where each entity is guessed for a time of its own.
const sparseFade = 200 * time.Millisecond

// recording is the log of a stream with a position, and what it needs of the frame before.
type recording struct {
	log       claim.Log
	frame     int          // the last one recorded
	model     motion.Model // for the snapshots to come
	logged    motion.Model // that of the last to have come
	fields    store.Lag
	wantedLag time.Duration

	// In the frame before:
	previous time.Duration // the view
	current  time.Duration // the stamp at or before it
	newest   time.Duration
}

// settle completes the moment from the snapshots that a reader has found, and records it.
func (p *Player[S]) settle(w *store.Window) {
	m, r := &p.moment, &p.recording
	wasStill := p.still
	p.still = p.isStill(w)
	m.Guess, m.MadeUp = w.View > w.Newest && !p.still, w.MadeUp
	if p.sampler.Position == nil || w.Current < 0 {
		return
	}
	if r.frame == p.frames { // for another reader of the stream, which a snapshot may have come just before
		if w.Newest != r.newest || p.logStamps(w) {
			r.log.Forget(w.Newest)
		}
		return
	}
	p.planCorrection(w)
	if w.Sparse {
		m.CorrectAt, m.Fade = r.previous, sparseFade
		m.Model, m.Ahead = r.model, true
		r.log.Forget(w.Newest)
	} else if p.logStamps(w); w.Stamps[w.Current] != r.current || r.current == r.newest {
		// A curve keeps its shape until its gap ends, so that it needs no correction.
		m.Model, m.Ahead = r.logged, w.Current+2 < len(w.Stamps)
	}
	fields := r.fields.Follow(w.View, m.Elapsed, r.wantedLag, never, fieldsWarp)
	fields = max(fields, w.Stamps[max(0, w.Current-motion.History)])
	m.FieldsLag = min(w.View-fields, claim.LongestLag).Truncate(claim.LagGrain)

	if r.log.Forget(w.Altered); w.View == r.previous && m.Elapsed > 0 || w.Coasting {
		r.log.DoubtCorrections() // they have faded on while the view waits, or some are of a coasting entity
	}
	if p.still || wasStill {
		r.log.Doubt(w.View + claim.LongestFade + motion.Grain)
	}
	r.frame = p.frames
	r.current, r.newest = w.Stamps[w.Current], w.Newest
}

// planCorrection sets where, and over how long, a guess that the last frame drew is to be corrected.
func (p *Player[S]) planCorrection(w *store.Window) {
	m, r := &p.moment, &p.recording
	if m.CorrectAt, m.Fade = motion.Round(r.previous), 0; m.CorrectAt <= r.newest {
		return
	}
	lead, interval := r.previous-r.newest, p.frame.Interval+w.Gap
	m.Fade = claim.Fade(lead, interval)
	// Where the guess had nearly reached a sample that the view has now passed,
	// a correction from that sample on saves fitting the gap before it.
	passed := motion.Round(w.Stamps[w.Current] + motion.Grain - 1)
	if passed-r.newest <= min(lead*3/2, interval+motion.Grain, p.maxGuess) {
		m.CorrectAt = max(m.CorrectAt, passed)
	}
}

// logStamps adds the snapshots that the rings have been given, and reports whether any was new.
func (p *Player[S]) logStamps(w *store.Window) (added bool) {
	r, fade := &p.recording, p.moment.Fade
	for _, stamp := range w.Stamps[max(0, len(w.Stamps)-claim.Entries):] {
		if stamp <= w.MadeUp || !r.log.Lacks(stamp) {
			continue
		}
		e := claim.Entry{Stamp: stamp, Model: r.model, SameFrame: added && fade > 0}
		if !added && fade > 0 {
			e.At, e.Fade = p.moment.CorrectAt, fade
		}
		r.log.Add(e)
		r.logged, added = r.model, true
	}
	return added
}
