package main

import (
	"image"
	"image/color"
	"math"
)

// A painter gives the colour at a point, measured from the picture's centre.
// Shapes are signed distances: negative inside, and 0 on the edge.
type painter func(x, y float64) paint

// paint is a colour with alpha premultiplied, each part from 0 to 1.
type paint struct{ r, g, b, a float64 }

func rgb(r, g, b float64) paint { return paint{r / 255, g / 255, b / 255, 1} }

func grey(level float64) paint { return paint{level, level, level, 1} }

func (p paint) faded(k float64) paint {
	k = clamp(k)
	return paint{p.r * k, p.g * k, p.b * k, p.a * k}
}

// with lays q over p.
func (p paint) with(q paint) paint {
	p = p.faded(1 - q.a)
	return paint{p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a}
}

// fill lays q over p inside a shape, with an edge half a unit soft.
func (p paint) fill(distance float64, q paint) paint { return p.with(q.faded(0.5 - 2*distance)) }

func clamp(x float64) float64 { return max(0, min(x, 1)) }

// falloff is 1 at distance 0, and tails away over about the width.
func falloff(distance, width float64) float64 {
	return math.Exp(-distance * distance / (width * width))
}

// mirrored is the distance to a polygon that is given by its half with y >= 0,
// from one end on the X axis to the other.
func mirrored(x, y float64, half ...[2]float64) float64 {
	y = math.Abs(y)
	distance, inside := math.Inf(1), false
	for i, to := range half[1:] {
		from := half[i]
		ex, ey, px, py := to[0]-from[0], to[1]-from[1], x-from[0], y-from[1]
		t := clamp((px*ex + py*ey) / (ex*ex + ey*ey))
		distance = min(distance, math.Hypot(px-t*ex, py-t*ey))
		if (from[1] > y) != (to[1] > y) && px < py*ex/ey {
			inside = !inside
		}
	}
	if inside {
		return -distance
	}
	return distance
}

func sprite(width, height int, p painter) func() *image.NRGBA {
	return func() *image.NRGBA { return render(width, height, 4, p) }
}

// render paints a picture of so many units, with density pixels to each.
func render(width, height, density int, p painter) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width*density, height*density))
	unit := func(pixel, size int) float64 { return (float64(pixel)+0.5)/float64(density) - float64(size)/2 }
	level := func(v float64) uint8 { return uint8(math.Round(255 * clamp(v))) }
	for y := range height * density {
		for x := range width * density {
			if c := p(unit(x, width), unit(y, height)); level(c.a) > 0 {
				img.SetNRGBA(x, y, color.NRGBA{level(c.r / c.a), level(c.g / c.a), level(c.b / c.a), level(c.a)})
			}
		}
	}
	return img
}
