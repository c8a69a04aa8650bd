package captions_test

import (
	"image"
	"slices"
	"testing"

	"github.com/netlerp/netlerp/demo/internal/captions"
	"github.com/netlerp/netlerp/internal/testkit"
)

var area = image.Rect(10, 20, 400, 300)

func TestACaptionWithRoomStaysWhereItIsWanted(t *testing.T) {
	var s captions.Space
	wanted := image.Rect(100, 100, 180, 117)
	for range 2 {
		s.Reset(area)
		testkit.Equal(t, "its place", s.Place(wanted), wanted)
	}
}

func TestCaptionsAtAnyWallAreWholeAndApart(t *testing.T) {
	for _, at := range []image.Point{{-30, 0}, {380, 10}, {0, 295}, {390, 310}, {200, 150}} {
		var s captions.Space
		s.Reset(area)
		var placed []image.Rectangle
		for range 4 {
			r := s.Place(image.Rect(0, 0, 80, 17).Add(at))
			if !r.In(area) || r.Size() != image.Pt(80, 17) || slices.ContainsFunc(placed, r.Overlaps) {
				t.Errorf("wanted at %v, it is at %v, beside %v", at, r, placed)
			}
			placed = append(placed, r)
		}
	}
}
