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
	// The position is a piece plus a line, which is the sum of the corrections.
	// Each is kept for as long as it holds.
	line  line
	piece piece
	ends  time.Duration // the piece
	began time.Duration // the run that the piece is part of

	revision    revision
	count       int
	resting     bool
	buffer      [pathSamples]Sample
	corrections corrections
}

// revision is the latest change to the samples: all those added at one view time.
type revision struct {
	at      time.Duration
	shown   bool          // the entity had a sample at or before that time
	before  Vec           // what the old samples gave for it
	base    time.Duration // the last of them at or before it
	guessed bool
	gap     time.Duration // from the sample before base, if they gave a guess
	crossed time.Duration // when the other fields have left that guess behind
	pending bool          // Settle has yet to see it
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
	p.resting = false
	switch {
	case known:
	case p.count == pathSamples:
		copy(p.buffer[:i], p.buffer[1:])
	default:
		i++
		p.count++
		copy(p.buffer[i+1:p.count], p.buffer[i:])
	}
	p.buffer[i] = s
	return known
}

// Rest gives up guessing until the next sample, and eases back to the last. It needs no Settle.
func (p *Path) Rest(at time.Duration) {
	if !p.resting {
		p.revise(at)
		p.resting = true
		p.Settle()
	}
}

// revise comes before each change.
func (p *Path) revise(at time.Duration) {
	if p.count == 0 || at != p.revision.at {
		p.beginRevision(at)
	}
	p.revision.pending, p.ends, p.line.until = true, -forever, -forever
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
	if i < 0 || r.base < p.began || !offset.usable() { // there is no easing across a teleport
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
	p.corrections.add(r.at, offset, travel, s[i].Model.fade())
	return miss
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

// At returns the position to draw at server time t. The path must not be empty.
func (p *Path) At(t time.Duration) Vec {
	if t < p.line.from || t >= p.line.until {
		p.findPiece(t)
		p.line = p.corrections.sum(p.began, t, p.ends)
	}
	return p.piece.at(t).add(p.line.at(t))
}

// Guessing reports whether the position at server time t is a guess.
func (p *Path) Guessing(t time.Duration) bool {
	if p.count == 0 {
		return false
	}
	p.findPiece(t)
	return p.piece.guessed
}

// Replaced tells of the guess that the latest samples replaced, so that the
// other fields of a state can fade across from theirs. It continued the samples
// of two times, and has this weight at time t.
func (p *Path) Replaced(t time.Duration) (earlier, later time.Duration, weight float64) {
	r := &p.revision
	if !r.shown || t >= r.crossed {
		return 0, 0, 0
	}
	return r.base - r.gap, r.base, float64(r.crossed-t) / float64(r.crossed-r.at)
}

// findPiece makes p.piece the one for time t.
func (p *Path) findPiece(t time.Duration) {
	if t >= p.piece.origin && t < p.ends {
		return
	}
	s := p.samples()
	i := s.upTo(t)
	p.line.until, p.began, p.ends = -forever, -forever, forever
	if i+1 < len(s) {
		p.ends = s[i+1].Time
	}
	if i < 0 {
		p.piece = piece{origin: t, position: s[0].Position}
		return
	}
	start := s.runStart(i)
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
