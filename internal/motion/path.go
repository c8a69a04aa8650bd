package motion

import (
	"math"
	"time"
)

const (
	// pathSamples is a guess's history, and room for samples that came out of order.
	pathSamples = history + 4

	forever = time.Duration(math.MaxInt64)
	// BeforeAll is a view time at which to add samples that need no correction.
	BeforeAll = -forever
)

// Path is the drawn position of one entity. The zero value is empty.
//
// New samples change the curve or the guess under an entity that is already
// drawn. The difference becomes a correction, which is added to the position
// and fades to nothing, so the entity never jumps.
type Path struct {
	revision    revision
	count       int
	resting     bool
	buffer      [pathSamples]Sample
	unbroken    bool // the samples are known to be one run
	corrections corrections

	// The piece last asked for:
	piece piece
	ends  time.Duration
	began time.Duration // its run, if the samples reach back further
}

// revision is the latest change to the samples: all those added at one view time.
type revision struct {
	at          time.Duration
	shown       bool          // the entity had a sample at or before that time
	before      Vec           // what the old samples gave for it
	base        time.Duration // the last of them at or before it
	began, ends time.Duration // of its run, and of its piece
	guessed     bool
	gap         time.Duration // from the sample before base, if they gave a guess
	crossed     time.Duration // when the other fields have left that guess behind
	pending     bool          // Settle has yet to see it
}

// Clear empties the path.
func (p *Path) Clear() { p.count, p.corrections.count = 0, 0 }

// Empty reports whether the path has no samples.
func (p *Path) Empty() bool { return p.count == 0 }

// HasHistory reports whether the path has all the samples that a guess can use.
func (p *Path) HasHistory() bool { return p.count >= history }

// Oldest is the time of the first sample of a path that is not empty.
func (p *Path) Oldest() time.Duration { return p.buffer[0].Time }

func (p *Path) samples() samples { return p.buffer[:p.count] }

// Add adds or replaces a sample. at is the [Tick] of the view time last drawn,
// and never decreases. Call [Path.Settle] before drawing.
func (p *Path) Add(at time.Duration, s Sample) (replaced bool) {
	i := p.samples().upTo(s.Time)
	known := i >= 0 && p.buffer[i].Time == s.Time
	if known && p.buffer[i].equals(&s) || i < 0 && p.count == pathSamples {
		return false
	}
	p.revise(at)
	if known || i < 2 || p.buffer[i-2].Time < p.piece.origin {
		p.ends = -forever // a piece depends on no more than the two samples after its own
	}
	switch {
	case known:
	case p.count == pathSamples:
		copy(p.buffer[:i], p.buffer[1:])
	default:
		i++
		p.count++
		copy(p.buffer[i+1:p.count], p.buffer[i:])
	}
	p.buffer[i], p.resting = s, false
	if all := p.samples(); p.unbroken && i >= 2 && i == len(all)-1 {
		p.unbroken = all.joined(i-1) && !all.wild(i-2)
	} else {
		p.unbroken = all.runStart(len(all)-1) == 0
	}
	return known
}

// Rest gives up guessing until the next sample, and eases back to the last. It needs no Settle.
func (p *Path) Rest(at time.Duration) {
	if !p.resting {
		p.revise(at)
		p.resting, p.ends = true, -forever
		p.Settle()
	}
}

// revise comes before each change.
func (p *Path) revise(at time.Duration) {
	if p.count == 0 || at != p.revision.at {
		p.beginRevision(at)
	}
	p.revision.pending = true
}

func (p *Path) beginRevision(at time.Duration) {
	s := p.samples()
	i := s.upTo(at)
	if p.revision = (revision{at: at, shown: i >= 0}); i < 0 {
		return
	}
	p.findPiece(at)
	r := &p.revision
	r.before, r.base, r.guessed = p.piece.at(at), s[i].Time, p.piece.guessed
	r.began, r.ends = p.began, p.ends
	if r.guessed && i > 0 && s.joined(i-1) {
		r.gap = s[i].Time - s[i-1].Time
	}
}

// Miss is how far new samples moved an entity from where it was drawn.
type Miss struct {
	Guessed  bool    // it was drawn by a guess, and not on a curve
	Distance float64 // in the game's units
	Travel   float64 // the seconds that the entity takes to go that far
}

// Settle works out the correction for the samples just added.
func (p *Path) Settle() Miss {
	r, s := &p.revision, p.samples()
	if !r.pending || !r.shown {
		return Miss{}
	}
	r.pending, r.crossed = false, r.at
	p.findPiece(r.at)
	p.corrections.keepBetween(p.began, r.at)
	i, offset := s.upTo(r.at), r.before.sub(p.piece.at(r.at))
	if i < 0 || p.began > r.began || !offset.usable() { // there is no easing across a teleport, or from a wild position
		p.corrections.count = 0
		return Miss{}
	}
	r.crossed = p.crossFadeEnd(i)
	if offset == (Vec{}) {
		return Miss{Guessed: r.guessed}
	}
	first, last := max(s.upTo(p.began), i+2-history, 0), i
	if i+1 < len(s) && s.joined(i) {
		last++
	}
	miss := Miss{Guessed: r.guessed, Distance: offset.length()}
	miss.Travel = miss.Distance / s[first:last+1].speed()
	travel := miss.Travel
	if r.guessed && r.gap == 0 { // it has just appeared, and stood still for want of a second sample
		travel = 0
	}
	p.corrections.add(r.at, offset, travel, min(s[i].Model.fade(), p.fadeRoom(i, offset)))
	return miss
}

// fadeRoom is how long a correction at sample i may last.
func (p *Path) fadeRoom(i int, offset Vec) time.Duration {
	r, s := &p.revision, p.samples()
	if r.guessed || r.ends == forever {
		// A guess that ran past a stop leaves the entity in a floor or a wall, where a slow return shows.
		if n := min(i+1, len(s)-1); n > 0 {
			if step := s.step(n - 1); step.Y == 0 && math.Abs(offset.Y) > math.Abs(offset.X) || step.X == 0 && math.Abs(offset.X) > math.Abs(offset.Y) {
				return fadeAtRest
			}
		}
		return forever
	}
	// One curve gives way to a better by the sample where they meet. Towards a stop it must
	// be sooner, not to overshoot: a monotone cubic is at most four times as steep as its chord.
	if i+2 < len(s) {
		step, next := s.step(i), s.step(i+1)
		if offset.X*step.X > 0 && step.X*next.X <= 0 || offset.Y*step.Y > 0 && step.Y*next.Y <= 0 {
			return (r.ends-r.at)/4 + 1
		}
	}
	return r.ends - r.at
}

// crossFadeEnd is one gap after the revision, which is at sample i, or the next teleport.
func (p *Path) crossFadeEnd(i int) time.Duration {
	r, s := &p.revision, p.samples()
	if len(s)-s.upTo(r.base) >= history { // the old samples have left the ring
		return r.at
	}
	end := r.at + min(r.gap, s[i].Model.fade())
	for ; i+1 < len(s); i++ {
		if !s.joined(i) {
			return min(end, s[i+1].Time)
		}
	}
	return end
}

// Segment returns what is drawn from server time t on. The path must not be empty.
func (p *Path) Segment(t time.Duration) Segment {
	p.findPiece(t)
	segment := Segment{piece: p.piece}
	segment.line = p.corrections.sum(p.began, t, p.ends)
	if r := &p.revision; r.shown && t < r.crossed {
		segment.crossFade = crossFade{r.base - r.gap, r.base, r.at, r.crossed}
	}
	return segment
}

// findPiece makes p.piece the one for time t.
func (p *Path) findPiece(t time.Duration) {
	if t >= p.piece.origin && t < p.ends {
		return
	}
	s := p.samples()
	i := s.upTo(t)
	p.began, p.ends = -forever, forever
	if i+1 < len(s) {
		p.ends = s[i+1].Time
	}
	if i < 0 {
		p.piece = piece{origin: t, position: s[0].Position}
		return
	}
	start := 0
	if !p.unbroken {
		start = s.runStart(i)
	}
	if start > 0 {
		p.began = s[start].Time
	}
	switch {
	case i+1 == len(s) && !p.resting:
		p.piece = s[max(start, len(s)-history):].guess()
	case i+1 == len(s) || !s.joined(i):
		p.piece = piece{origin: s[i].Time, position: s[i].Position}
	case i+2 < len(s) && s.joined(i+1):
		p.piece = s[start : i+3].curve(i - start)
	default:
		p.piece = s[start : i+2].curve(i - start)
	}
}
