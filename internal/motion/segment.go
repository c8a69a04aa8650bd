package motion

import "time"

// Segment is what a [Path] draws for a while: one piece, plus the sum of its
// corrections. It is about an eighth of the size of a path, and all that most frames
// read. It is good until the path is next changed, and the zero value covers no time.
type Segment struct {
	line      line
	piece     piece
	crossFade crossFade
}

// crossFade is a guess from two samples, which loses its weight between two view times.
type crossFade struct{ earlier, later, start, end time.Duration }

// Covers reports whether the segment holds at server time t.
func (s *Segment) Covers(t time.Duration) bool { return t >= s.line.from && t < s.line.until }

// At returns the position to draw at a time that the segment covers.
func (s *Segment) At(t time.Duration) Vec { return s.piece.at(t).add(s.line.at(t)) }

// Guess returns the time of the sample that the segment is guessed from, or false if it is no guess.
func (s *Segment) Guess() (from time.Duration, ok bool) { return s.piece.origin, s.piece.guessed }

// Replaced tells of the guess that the latest samples replaced, so that the
// other fields of a state can fade across from theirs. It continued the samples
// of two times, and has this weight at time t.
func (s *Segment) Replaced(t time.Duration) (earlier, later time.Duration, weight float64) {
	if f := &s.crossFade; t < f.end && f.start < f.end {
		return f.earlier, f.later, float64(f.end-t) / float64(f.end-f.start)
	}
	return 0, 0, 0
}
