package motion

import "math"

var (
	// bendLimit is how many times the acceleration that its two ends agree on
	// a curve may have at either. More would round off a landing or a sharp turn.
	bendLimit = 3.0
	agreeK    = 1.0
	// steadyChange is the most that a steady acceleration changes from one sample to the next.
	steadyChange = 0.3
)

// curve returns the cubic from sample i to the next. The samples are one run.
//
// Where motion is smooth, it leaves each sample along the parabola through that
// sample's neighbours, so there is no corner. Where neighbouring accelerations
// disagree, something sudden happened, and it straightens.
func (s samples) curve(i int) piece {
	mean, gap := s.velocity(i), s.gap(i)
	p := piece{origin: s[i].Time, position: s[i].Position, velocity: mean}
	var start, end Vec // accelerations
	var peakX, peakY bool
	switch last := i+2 == len(s); {
	case i >= 1 && !last:
		start, end = s.acceleration(i), s.acceleration(i+1)
		if before, after := s.step(i-1), s.step(i+1); i >= 2 {
			earlier := s.acceleration(i - 1)
			peakX = before.X*after.X < 0 && steady(earlier.X, start.X, end.X)
			peakY = before.Y*after.Y < 0 && steady(earlier.Y, start.Y, end.Y)
		}
		start, end = agreed(start, end, bendLimit)
	case i >= 2:
		start, end = s.acceleration(i), s.acceleration(i-1)
		if i >= 3 { // with no later sample, only sideways speed tells a turn from a stop
			earlier := s.acceleration(i - 2)
			peakX = math.Abs(mean.Y) > math.Abs(start.X)*gap/2 && steady(earlier.X, end.X, start.X)
			peakY = math.Abs(mean.X) > math.Abs(start.Y)*gap/2 && steady(earlier.Y, end.Y, start.Y)
		}
		start, _ = agreed(start, end, 1)
		end = start
	default:
		return p
	}

	leave, arrive := mean.sub(start.scale(gap/2)), mean.add(end.scale(gap/2))
	if !peakX {
		leave.X, arrive.X = monotone(leave.X, mean.X), monotone(arrive.X, mean.X)
	}
	if !peakY {
		leave.Y, arrive.Y = monotone(leave.Y, mean.Y), monotone(arrive.Y, mean.Y)
	}
	p.velocity = leave
	p.square = mean.scale(3).sub(leave.scale(2)).sub(arrive).scale(1 / gap)
	p.cube = leave.add(arrive).sub(mean.scale(2)).scale(1 / (gap * gap))
	return p
}

// agreed cuts each of two accelerations down to limit times what they agree on,
// either along one axis or, as in a turn, as vectors.
func agreed(a, b Vec, limit float64) (Vec, Vec) {
	change := a.sub(b).length()
	shared := agreeK * max(0, math.Sqrt(min(a.dot(a), b.dot(b)))-change)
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
