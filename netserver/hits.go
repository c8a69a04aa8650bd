package netserver

import (
	"cmp"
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

// Near appends to dst the entities whose centre is within area, nearest first.
// Distance is between the centres.
func (r Rewind[S]) Near(dst []Hit[S], area Circle, except ...netclient.ID) []Hit[S] {
	return r.Where(dst, func(state S) (float64, bool) {
		distance := r.compensator.body(state).distanceTo(area.X, area.Y)
		return distance, distance <= area.Radius
	}, except...)
}

// Overlapping appends to dst the entities whose body overlaps area, as for a
// melee attack, nearest first. Distance is between the centres.
func (r Rewind[S]) Overlapping(dst []Hit[S], area Box, except ...netclient.ID) []Hit[S] {
	box := area.shape()
	return r.Where(dst, func(state S) (float64, bool) {
		body := r.compensator.body(state)
		return body.distanceTo(box.x, box.y), body.overlaps(box)
	}, except...)
}

// AlongRay appends to dst the entities that ray meets, nearest first. Distance
// is to a body's edge, and 0 if the ray starts inside it. A ray with no
// direction, or with a value that is not a number, meets nothing.
func (r Rewind[S]) AlongRay(dst []Hit[S], ray Ray, except ...netclient.ID) []Hit[S] {
	ray, ok := ray.unit()
	if !ok {
		return dst
	}
	return r.Where(dst, func(state S) (float64, bool) { return ray.meets(r.compensator.body(state)) }, except...)
}

// Where is the query for the game's own shapes. It appends to dst the entities
// whose rewound state test finds to be hit, in order of the distance that it gives.
func (r Rewind[S]) Where(dst []Hit[S], test func(state S) (distance float64, hit bool), except ...netclient.ID) []Hit[S] {
	kept := len(dst)
	r.each(except, func(e netclient.Entity[S]) bool {
		if distance, hit := test(e.State); hit && !r.reborn(e) {
			dst = append(dst, Hit[S]{e, distance})
		}
		return true
	})
	slices.SortFunc(dst[kept:], func(a, b Hit[S]) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID))
	})
	return dst
}
