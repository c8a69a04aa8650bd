package netserver

import (
	"cmp"
	"math"
)

// Circle is a body's place and size.
type Circle struct{ X, Y, Radius float64 }

// Box is a rectangle along the axes. X, Y is its corner with the least of each:
// on a screen, the top left. Nothing meets a box with a negative size.
type Box struct{ X, Y, Width, Height float64 }

// Ray starts at X, Y and runs along DX, DY, which need not be of unit length.
type Ray struct {
	X, Y, DX, DY float64
	Range        float64 // how far it reaches; 0 is without end
}

// shape is a circle or a box, about its centre.
type shape struct {
	x, y                  float64
	halfWidth, halfHeight float64
	radius                float64
	box                   bool
}

func (c Circle) shape() shape { return shape{x: c.X, y: c.Y, radius: c.Radius} }

func (b Box) shape() shape {
	return shape{x: b.X + b.Width/2, y: b.Y + b.Height/2, halfWidth: b.Width / 2, halfHeight: b.Height / 2, box: true}
}

func (s shape) solid() bool { return s.radius >= 0 && s.halfWidth >= 0 && s.halfHeight >= 0 }

func (s shape) distanceTo(x, y float64) float64 {
	x, y = s.x-x, s.y-y
	return math.Sqrt(x*x + y*y)
}

// overlaps reports whether two shapes share any area. To touch is not enough.
func (s shape) overlaps(box shape) bool {
	gapX := math.Abs(s.x-box.x) - s.halfWidth - box.halfWidth
	gapY := math.Abs(s.y-box.y) - s.halfHeight - box.halfHeight
	return s.solid() && box.solid() && (gapX < 0 && gapY < 0 || math.Hypot(max(gapX, 0), max(gapY, 0)) < s.radius)
}

// unit returns the ray with a direction of length 1 and a Range that is not 0,
// or false if it has no direction.
func (r Ray) unit() (Ray, bool) {
	length := math.Hypot(r.DX, r.DY)
	r.DX, r.DY, r.Range = r.DX/length, r.DY/length, cmp.Or(r.Range, math.Inf(1))
	return r, !math.IsNaN(r.DX+r.DY) && !math.IsInf(r.X, 0) && !math.IsInf(r.Y, 0)
}

// meets returns how far along a unit ray a shape begins.
func (r Ray) meets(s shape) (distance float64, ok bool) {
	x, y := s.x-r.X, s.y-r.Y
	var enters, leaves float64
	if s.box {
		entersX, leavesX := crossing(x, s.halfWidth, r.DX)
		entersY, leavesY := crossing(y, s.halfHeight, r.DY)
		enters, leaves = max(entersX, entersY), min(leavesX, leavesY)
	} else {
		ahead, aside := x*r.DX+y*r.DY, x*r.DY-y*r.DX
		halfChord := math.Sqrt(s.radius*s.radius - aside*aside) // NaN for a miss
		enters, leaves = ahead-halfChord, ahead+halfChord
	}
	distance = max(enters, 0)
	return distance, s.solid() && distance <= leaves && distance <= r.Range
}

// crossing returns the part of a ray that is within half of centre, on one axis.
func crossing(centre, half, direction float64) (enters, leaves float64) {
	if direction != 0 {
		a, b := (centre-half)/direction, (centre+half)/direction
		return min(a, b), max(a, b)
	}
	if math.Abs(centre) <= half {
		return math.Inf(-1), math.Inf(1)
	}
	return math.Inf(1), math.Inf(-1)
}
