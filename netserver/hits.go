package netserver

import (
	"cmp"
	"math"
	"slices"

	"github.com/netlerp/netlerp/netclient"
)

// Hit is an entity that a query found, as it was then. An entity whose ID has
// since been recorded in another life is no hit, so that the new life is unhurt.
// For a respawn since the last Record, compare Life.
type Hit[S any] struct {
	netclient.Entity[S]
	Distance float64
}

// Ray starts at X, Y and runs along DX, DY, which need not be of unit length.
type Ray struct {
	X, Y, DX, DY float64
	Range        float64 // how far it reaches; 0 is without end
}

// Near appends to dst the entities whose centre is within area, nearest first.
// Distance is between the centres.
func (r Rewind[S]) Near(dst []Hit[S], area Circle, except ...netclient.ID) []Hit[S] {
	return r.hits(dst, except, func(body Circle) (float64, bool) {
		x, y := body.X-area.X, body.Y-area.Y
		distance := math.Sqrt(x*x + y*y)
		return distance, distance <= area.Radius
	})
}

// AlongRay appends to dst the entities that ray meets, nearest first. Distance
// is to a body's edge, and 0 if the ray starts inside it. A ray with no
// direction, or with a value that is not a number, meets nothing.
func (r Rewind[S]) AlongRay(dst []Hit[S], ray Ray, except ...netclient.ID) []Hit[S] {
	length := math.Hypot(ray.DX, ray.DY)
	dx, dy := ray.DX/length, ray.DY/length
	if math.IsNaN(dx + dy) {
		return dst
	}
	reach := cmp.Or(ray.Range, math.Inf(1))
	return r.hits(dst, except, func(body Circle) (float64, bool) {
		x, y := body.X-ray.X, body.Y-ray.Y
		ahead, aside := x*dx+y*dy, x*dy-y*dx
		halfChord := math.Sqrt(body.Radius*body.Radius - aside*aside) // NaN for a miss
		distance := max(ahead-halfChord, 0)
		return distance, body.Radius >= 0 && ahead+halfChord >= 0 && distance <= reach
	})
}

func (r *Rewind[S]) hits(dst []Hit[S], except []netclient.ID, measure func(Circle) (float64, bool)) []Hit[S] {
	kept := len(dst)
	r.each(except, func(e netclient.Entity[S]) bool {
		if distance, ok := measure(r.compensator.body(e.State)); ok && !r.reborn(e) {
			dst = append(dst, Hit[S]{e, distance})
		}
		return true
	})
	slices.SortFunc(dst[kept:], func(a, b Hit[S]) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
	})
	return dst
}
