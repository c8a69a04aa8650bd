// Package captions finds each caption of a frame a place where it is whole and covers no other.
package captions

import (
	"image"
	"slices"
)

// mostRows is how many rows up or down a caption may be moved. In a denser crowd it stays where it was wanted.
const mostRows = 3

// Space is an area, and the captions that are in it.
type Space struct {
	area  image.Rectangle
	taken []image.Rectangle
}

// Reset makes all of an area free.
func (s *Space) Reset(area image.Rectangle) {
	s.area = area
	s.taken = s.taken[:0]
}

// Place moves a caption into the area, and then up or down by as little as clears the others.
func (s *Space) Place(wanted image.Rectangle) image.Rectangle {
	wanted = wanted.Add(image.Pt(
		max(s.area.Min.X-wanted.Min.X, min(s.area.Max.X-wanted.Max.X, 0)),
		max(s.area.Min.Y-wanted.Min.Y, min(s.area.Max.Y-wanted.Max.Y, 0)),
	))
	for shift := range mostRows*wanted.Dy() + 1 {
		for _, r := range []image.Rectangle{wanted.Sub(image.Pt(0, shift)), wanted.Add(image.Pt(0, shift))} {
			if r.In(s.area) && !slices.ContainsFunc(s.taken, r.Overlaps) {
				s.taken = append(s.taken, r)
				return r
			}
		}
	}
	return wanted
}
