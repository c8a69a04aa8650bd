package main

import "math"

var white = grey(1)

type xy = [2]float64

func wings(x, y float64) float64 {
	return mirrored(x, y, xy{14, 0}, xy{3, 8}, xy{-8, 17}, xy{-17, 18}, xy{-11, 9}, xy{-13, 0})
}

func fuselage(x, y float64) float64 {
	return mirrored(x, y, xy{22, 0}, xy{14, 3.6}, xy{1, 6.4}, xy{-13, 5}, xy{-16, 3}, xy{-16, 0})
}

func guns(x, y float64) float64 {
	return math.Hypot(max(math.Abs(x)-7, 0), math.Abs(y)-11.5) - 1.1
}

func ship(x, y float64) (p paint) {
	wing, body := wings(x, y), fuselage(x, y)
	p = p.fill(min(wing, body, guns(x, y))-1.1, grey(0.06))
	p = p.fill(guns(x, y), grey(0.85))
	p = p.fill(wing, white)
	p = p.fill(wing+1.3, grey(0.6-0.1*math.Copysign(1, y))) // lit from one side
	p = p.fill(max(wing, math.Abs(math.Abs(y)-13.5)-1), white)
	p = p.fill(body-0.8, grey(0.16))
	p = p.fill(body, white)
	p = p.fill(max(body, x+11), grey(0.4))
	canopy := mirrored(x, y, xy{13, 0}, xy{8, 2.4}, xy{0, 3.2}, xy{-3, 0})
	p = p.fill(canopy, grey(0.1))
	return p.fill(max(canopy+0.8, y+0.6), grey(0.45))
}

// ghost is a ship's outline.
func ghost(x, y float64) (p paint) {
	hull := min(wings(x, y), fuselage(x, y))
	return p.fill(hull, white.faded(0.12)).fill(math.Abs(hull)-0.6, white)
}

// flame has its nozzle at the right edge.
func flame(x, y float64) paint {
	along := clamp((24 - x) / 48)
	return white.faded(1.4 * falloff(y, 4.5*(1-along)+0.3) * (1 - along) * clamp(along*16))
}

func glow(x, y float64) paint {
	return white.faded(math.Pow(clamp(1-math.Hypot(x, y)/16), 2))
}

func ring(x, y float64) (p paint) {
	distance := math.Hypot(x, y) - 22
	return p.fill(distance, white.faded(0.3*falloff(distance, 5))).fill(math.Abs(distance)-0.7, white)
}

// beam is a slice, to be stretched along X.
func beam(_, y float64) paint {
	return white.faded(falloff(y, 0.9) + 0.4*falloff(y, 2.8))
}

func sight(x, y float64) (p paint) {
	r, offAxis := math.Hypot(x, y), min(math.Abs(x), math.Abs(y))
	arcs := max(math.Abs(r-10)-0.7, 3.2-offAxis)
	ticks := max(offAxis-0.7, math.Abs(r-11)-4)
	return p.fill(min(arcs, ticks, r-1.2), white)
}
