package motion

import "math"

const (
	// bendLimit is how many times what two accelerations agree on either may be.
	// More would round off a landing or a sharp turn.
	bendLimit = 1.5
	// steadyChange is the most that a steady acceleration changes from one sample to the next.
	steadyChange = 0.3
	// An acceleration that has only just begun may be a sudden turn, on which a
	// curve would jerk. It is left out of a gap too short for a corner to show,
	// and counts in full in a long one. These are in seconds.
	shortGap, longGap = 0.035, 0.13
)

// bend is how a curve leaves the straight line between two samples.
type bend struct {
	start, end   Vec  // the accelerations
	peakX, peakY bool // it may go beyond both samples along this axis
}

// curve makes p, which stands still, the cubic from point i to the next.
//
// Where motion is smooth, it leaves each sample along the parabola through that
// sample's neighbours, so there is no corner. Where neighbouring accelerations
// disagree, something sudden happened, and it straightens.
func (s run) curve(p *shape, i int) {
	mean, gap, perGap := s[i].velocity, s[i].gap, s[i].perGap
	p.velocity = mean
	var b bend
	switch {
	case i >= 1 && i+2 < len(s):
		b = s.bendBetween(i)
	case i >= 3:
		b = s.bendFromPast(i)
	default:
		return
	}
	leave, arrive := mean.sub(b.start.scale(gap/2)), mean.add(b.end.scale(gap/2))
	if !b.peakX {
		leave.X, arrive.X = monotone(leave.X, mean.X), monotone(arrive.X, mean.X)
	}
	if !b.peakY {
		leave.Y, arrive.Y = monotone(leave.Y, mean.Y), monotone(arrive.Y, mean.Y)
	}
	p.velocity = leave
	p.square = mean.scale(3).sub(leave.scale(2)).sub(arrive).scale(perGap)
	p.cube = leave.add(arrive).sub(mean.scale(2)).scale(perGap * perGap)
}

// bendBetween is for a gap that has a further sample on each side.
func (s run) bendBetween(i int) (b bend) {
	start, end := s.acceleration(i), s.acceleration(i+1)
	if i >= 2 {
		earlier, before, after := s.acceleration(i-1), s[i-1].step, s[i+1].step
		b.peakX = before.X*after.X < 0 && steady(earlier.X, start.X, end.X)
		b.peakY = before.Y*after.Y < 0 && steady(earlier.Y, start.Y, end.Y)
		lasting, _ := agreed(start, earlier, bendLimit)
		start = lasting.towards(start, s.trust(i))
	}
	b.start, b.end = agreed(start, end, bendLimit)
	return b
}

// bendFromPast is for the last gap of a run. With no later sample, only
// sideways speed tells the top of an arc from a stop.
func (s run) bendFromPast(i int) bend {
	latest, middle, earliest := s.acceleration(i), s.acceleration(i-1), s.acceleration(i-2)
	lasting, _ := agreed(latest, middle, 1)
	confirmed, _ := agreed(lasting, earliest, 1)
	// One sudden turn can show as two like accelerations, so a third must confirm them. A jump
	// is the exception: it shows as one acceleration upwards, and then a steady one downwards.
	if earliest.X*latest.X >= 0 || !steady(middle.X, middle.X, latest.X) {
		lasting.X = confirmed.X
	}
	if earliest.Y*latest.Y >= 0 || !steady(middle.Y, middle.Y, latest.Y) {
		lasting.Y = confirmed.Y
	}
	lasting = confirmed.towards(lasting, s.trust(i))
	mean, change := s[i].velocity, latest.scale(s[i].gap/2)
	return bend{
		start: lasting, end: lasting,
		peakX: math.Abs(mean.Y) > math.Abs(change.X) && steady(earliest.X, middle.X, latest.X),
		peakY: math.Abs(mean.X) > math.Abs(change.Y) && steady(earliest.Y, middle.Y, latest.Y),
	}
}

// trust is how much an acceleration that has only just begun counts in the gap after sample i.
func (s run) trust(i int) float64 { return clamp((s[i].gap-shortGap)*(1/(longGap-shortGap)), 0, 1) }

// agreed cuts each of two accelerations down to limit times what they agree on,
// either along one axis or, as in a turn, as vectors.
func agreed(a, b Vec, limit float64) (Vec, Vec) {
	apart := a.sub(b)
	if most := 4 * apart.dot(apart); most <= a.dot(a) && most <= b.dot(b) {
		return a, b // so alike that neither would be cut
	}
	shared := max(0, math.Sqrt(min(a.dot(a), b.dot(b)))-apart.length())
	x := limit * (math.Abs(minmod(a.X, b.X)) + shared)
	y := limit * (math.Abs(minmod(a.Y, b.Y)) + shared)
	return Vec{clamp(a.X, -x, x), clamp(a.Y, -y, y)}, Vec{clamp(b.X, -x, x), clamp(b.Y, -y, y)}
}

// steady reports whether three accelerations in a row are about the same, as in
// flight. Only then may a curve peak beyond its samples: a landing never is steady.
func steady(a, b, c float64) bool {
	most := steadyChange * math.Abs(b)
	return math.Abs(a-b) < most && math.Abs(c-b) < most
}

// monotone limits the velocity at one end of a cubic so that the cubic stays
// between its ends (Fritsch and Carlson's condition).
func monotone(velocity, mean float64) float64 { return minmod(velocity, 3*mean) }
