package netserver

import (
	"cmp"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/netclient"
)

// SetPosition gives a compensator the function that the clients' stream has
// from [netclient.SetPosition], so that a rewind draws the same curves and
// guesses. Clients that draw straight are still rewound straight.
//
// The compensator then keeps frames for 2 s beyond its History, because a
// picture is made from many snapshots. That does not extend MaxRewind.
func SetPosition[S any, F ~float32 | ~float64](c *Compensator[S], position func(s *S) (x, y *F)) {
	c.position, c.redrawing = playback.NewPosition(position), new(redrawing[S])
}

// SetPhysics gives a compensator the value that the clients' stream has from
// [netclient.Stream.SetPhysics].
func (c *Compensator[S]) SetPhysics(physics netclient.Physics[S]) { c.physics = physics }

// extraHistory is how long frames are kept for the sake of curves and guesses.
func (c *Compensator[S]) extraHistory() time.Duration {
	if c.position == nil {
		return 0
	}
	return 2 * time.Second
}

// replay is the snapshots that a client's picture was made from.
type replay struct {
	steps  [motion.LogEntries]step  // in time order
	order  [motion.LogEntries]uint8 // in which the client took them in
	count  int
	faded  int // how many of that order, from the first, left no correction that still shows
	anchor int // the step that says who exists
}

type step struct {
	frame int           // in the compensator
	at    time.Duration // the view time at which the client took it in
	model motion.Model
}

// replay readies a rewind to draw what a claim's detail tells of, and lowers its verdict if it cannot.
func (c *Compensator[S]) replay(r *Rewind[S], claim netclient.View, sent *SentLog[S]) {
	if claim.Detail == (motion.Detail{}) || c.position == nil && motion.Borrowed(&claim.Detail) {
		return
	}
	r.Verdict = Approximate
	log, ok := motion.Decode(&claim.Detail, claim.Time)
	if !ok || c.position == nil {
		return
	}
	var frames [motion.LogEntries]int
	known := c.identify(&log, &frames, sent)
	if !c.guessesAllowed(&log, known, claim.Time) {
		return
	}
	p := replay{count: len(known), faded: log.Faded(claim.Time)}
	for i, e := range log.Entries() {
		p.steps[i] = step{known[i], e.At, log.Model(e.Stamp)}
	}
	steps := p.steps[:p.count]
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.frame, b.frame) })
	for i, frame := range known {
		j := slices.IndexFunc(steps, func(s step) bool { return s.frame == frame })
		if j+1 < len(steps) && steps[j+1].frame == frame {
			return
		}
		p.order[i] = uint8(j) //nolint:gosec // there are few steps
	}
	// The detail must agree with the pair, which has been checked against the limits.
	p.anchor = slices.IndexFunc(steps, func(s step) bool { return c.frames[s.frame].time == r.current.time })
	if p.anchor < 0 || claim.Time != r.current.time && c.frames[steps[min(p.anchor+1, p.count-1)].frame].time != claim.To {
		return
	}
	if r.replay = p; log.Complete(claim.Time) {
		r.Verdict = Exact
	}
}

// identify finds the frame of each entry. It drops the entries up to the last
// that names no frame sent, or could name two.
func (c *Compensator[S]) identify(log *motion.Log, frames *[motion.LogEntries]int, sent *SentLog[S]) []int {
	entries, first := log.Entries(), 0
	for i, e := range entries {
		matches := 0
		for n := c.upTo(e.Stamp - 1); n < len(c.frames) && c.frames[n].time < e.Stamp+motion.TickLength; n++ {
			if sent == nil || sent.sent(c.frames[n].time) {
				frames[i] = n
				matches++
			}
		}
		if matches != 1 {
			first = i + 1
		}
	}
	log.Drop(first)
	return frames[first:len(entries)]
}

// guessesAllowed reports whether each guess whose correction still shows kept within MaxGuess.
func (c *Compensator[S]) guessesAllowed(log *motion.Log, frames []int, view time.Duration) bool {
	entries, faded, newest := log.Entries(), log.Faded(view), 0
	for i, e := range entries {
		if i > 0 && i >= faded && e.At != entries[i-1].At && e.At-c.frames[newest].time > motion.MaxGuess(c.config.MaxGuess) {
			return false
		}
		newest = max(newest, frames[i])
	}
	return true
}
