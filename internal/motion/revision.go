package motion

import "time"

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
	if i > 0 {
		p.corrections.hasten(at, s.step(i-1))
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
