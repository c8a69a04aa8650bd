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
	// The piece last asked for:
	piece piece
	ends  time.Duration
	began time.Duration // its run, if the samples reach back further

	revision    revision
	count       int
	resting     bool
	unbroken    bool // the samples are known to be one run
	buffer      [pathSamples]Sample
	corrections corrections // last, for most of it is seldom read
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

// Cut makes segment what is drawn from server time t on. The path must not be empty.
func (p *Path) Cut(segment *Segment, t time.Duration) {
	p.findPiece(t)
	segment.line.from, segment.line.until = t, p.ends
	p.corrections.sum(&segment.line, p.began)
	segment.piece, segment.crossFade = p.piece, crossFade{}
	if r := &p.revision; r.shown && t < r.crossed {
		segment.crossFade = crossFade{r.base - r.gap, r.base, r.at, r.crossed}
	}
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
