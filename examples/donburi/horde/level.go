package horde

import (
	"math/rand/v2"

	"github.com/quasilyte/gmath"
)

// The size of the level, and the radius of those in it.
const (
	Width, Height = 1600, 1200
	Body, CarBody = 10, 22
)

// Camp is where players start.
var Camp = gmath.Vec{X: 800, Y: 600}

// Walls are the solid parts of the level, its border included.
var Walls = []gmath.Rect{
	wall(560, 440, 180, 16), wall(860, 440, 180, 16), wall(560, 760, 480, 16),
	wall(560, 456, 16, 204), wall(1024, 540, 16, 220),
	wall(250, 200, 100, 200), wall(1250, 800, 150, 100),
	wall(-16, -16, Width+32, 16), wall(-16, Height, Width+32, 16),
	wall(-16, 0, 16, Height), wall(Width, 0, 16, Height),
}

func wall(x, y, width, height float64) gmath.Rect {
	return gmath.Rect{Min: gmath.Vec{X: x, Y: y}, Max: gmath.Vec{X: x + width, Y: y + height}}
}

// slide moves a body towards a place, one axis at a time, as far as the walls let it.
func slide(from, to gmath.Vec, radius float64) gmath.Vec {
	for _, w := range Walls {
		if from.Y > w.Min.Y-radius && from.Y < w.Max.Y+radius {
			to.X = stopAt(from.X, to.X, w.Min.X-radius, w.Max.X+radius)
		}
	}
	for _, w := range Walls {
		if to.X > w.Min.X-radius && to.X < w.Max.X+radius {
			to.Y = stopAt(from.Y, to.Y, w.Min.Y-radius, w.Max.Y+radius)
		}
	}
	return to
}

// stopAt keeps a move along one axis on its own side of the span from low to high.
func stopAt(from, to, low, high float64) float64 {
	if from < (low+high)/2 {
		return min(to, low)
	}
	return max(to, high)
}

// freeSpot returns a place that is clear of the walls, and at least so far from the camp.
func freeSpot(random *rand.Rand, far float64) gmath.Vec {
	for {
		p := gmath.Vec{X: random.Float64() * Width, Y: random.Float64() * Height}
		if slide(p, p, Body) == p && p.DistanceTo(Camp) >= far {
			return p
		}
	}
}
