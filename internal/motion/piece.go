package motion

import "time"

// piece is a stretch of movement: a hold, a curve or a guess.
type piece struct {
	origin                 time.Duration
	position               Vec
	velocity, square, cube Vec // the coefficients of the seconds since origin

	// A guess slows down, and its acceleration wears off. Both are rates, for each second.
	guessed bool
	drag    Vec
	wear    float64
}

func (p *piece) at(t time.Duration) Vec {
	d := seconds(t - p.origin)
	if !p.guessed {
		return p.position.add(p.velocity.add(p.square.add(p.cube.scale(d)).scale(d)).scale(d))
	}
	x, y, push := d/(1+d*p.drag.X), d/(1+d*p.drag.Y), 1/(1+d*p.wear)
	return p.position.add(Vec{x * (p.velocity.X + x*push*p.square.X), y * (p.velocity.Y + y*push*p.square.Y)})
}
