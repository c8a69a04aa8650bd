package motion

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// Sampler draws entities by one set of rules.
type Sampler[S any] struct {
	Rules[S]
	// Miss is that of the last guess that new samples replaced. Only its reader clears it.
	Miss Miss

	// States that the game's position function is given would escape from the stack.
	body, scratch S
	ends          [2]S
	parabolas     [Stepped]parabola // by estimator
	reading       reading[S]
}

// Moment is what the entities of a stream share in one frame.
type Moment struct {
	Time  time.Duration // the server time to draw
	Guess bool          // an entity may move on past its newest sample
	// MadeUp is the time of the latest sample that no server sent. None up to it tells a velocity.
	MadeUp time.Duration

	// These are for a state with a position.
	Model     Model
	Ahead     bool          // a curve may use the sample after the next. It stays as it is throughout a gap
	FieldsLag time.Duration // how much further back the other fields are drawn, so as not to guess them
	CorrectAt time.Duration // the time at which a guess that new samples replace is set against them
	Fade      time.Duration // the most that its correction lasts
	Waited    time.Duration // the local time for which the view has stood still, in all

	// These are for a state without.
	Now     time.Duration // local time
	Elapsed time.Duration // since the last frame
	Step    time.Duration // of the view since then, had it not skipped
}

// Clock is the time by which corrections fade. It is the view's, but goes on while that waits.
func (m *Moment) Clock() time.Duration { return m.Time + m.Waited }

// Memory is what drawing an entity keeps from one frame to the next. The zero value has not been drawn.
type Memory[S any] struct {
	drawn, news, refit bool
	piece              piece[S]
	corrections        corrections
	blended            blended[S]
}

// Forget makes the memory that of an entity which has not been drawn.
func (e *Memory[S]) Forget() {
	e.drawn, e.corrections.count = false, 0
	e.blended = blended[S]{}
}

// Changed notes that the ring has new samples. They are out of order if they are not all after the old ones.
func (e *Memory[S]) Changed(outOfOrder bool) {
	e.news = true
	e.refit = e.refit || outOfOrder
}

// Draw returns what an entity shows at a moment, or false if its ring is empty.
func (s *Sampler[S]) Draw(e *Memory[S], ring *components.InterpolationBuffer[S], m *Moment) (state S, ok bool) {
	switch {
	case ring.Len() == 0:
		e.Forget()
		return state, false
	case s.Position == nil:
		return s.drawBlended(e, ring, m), true
	}
	p := &e.piece
	if e.news || !e.drawn || !p.holds(m) {
		s.Follow(e, ring, m)
	}
	position := s.place(p, m.Time)
	if offset := e.corrections.offset(m.Clock()); offset != (Vec{}) {
		position = s.slide(&p.from, position, offset)
	}

	// Stepped fields are those of the view time. Blended ones are from further back, where they are known.
	if s.body = p.from; p.ends != forever {
		s.body, _ = ring.At(m.Time, s.Blend)
	}
	if m.FieldsLag > 0 {
		earlier, _ := ring.At(max(m.Time-m.FieldsLag, p.began), s.Blend)
		s.body = s.Blend(s.body, earlier, 1)
	}
	s.Position.Set(&s.body, position)
	return s.Blend(s.body, s.body, 0), true // which brings it back onto a map that wraps
}

// Follow is the part of Draw that changes the memory, for a state with a position
// and a ring that is not empty. A rewind repeats it for each frame that corrected a guess.
func (s *Sampler[S]) Follow(e *Memory[S], ring *components.InterpolationBuffer[S], m *Moment) {
	p := &e.piece
	if e.drawn && p.ends == forever && (e.news || p.guessed != m.Guess) {
		e.refit = !s.correct(e, ring, m)
	}
	if !e.drawn || e.refit || !p.holds(m) {
		teleports := p.teleports
		if s.fit(p, ring, m.Time, m.Ahead, m); p.teleports != teleports {
			e.corrections.count = 0
		}
	}
	e.drawn = true
	e.news, e.refit = false, false
}

// Try returns how far each model's guess from a ring is from a later sample. It uses e as scratch.
func (s *Sampler[S]) Try(e *Memory[S], ring *components.InterpolationBuffer[S], truth *components.Sample[S]) (off [Models]float64) {
	r, i := &s.reading, s.read(ring, truth.Time)
	points, start := s.runAround(i, 0, i)
	p, want := &e.piece, s.Position.Get(&truth.State)
	p.hold(r, i)
	p.measure(points)
	for model := range Model(Models) {
		switch {
		case model < Stepped:
			p.shape = shape{}
			points[max(0, model.oldest(i)-start):].guess(&p.shape, model, &s.parabolas[model])
		case s.Physics.Step != nil && s.guessByStep(p):
			p.shape = shape{}
		}
		off[model] = s.wayBetween(p, s.place(p, truth.Time), want).length()
	}
	return off
}
