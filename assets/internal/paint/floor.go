package main

import "math"

const (
	floorWidth, floorHeight = 1120, 630
	tile                    = 42 // from one hexagon's centre to the next
)

// floor is a deck of hexagons inside a lit fence. Each tile is of one colour,
// which keeps the file small.
func floor(x, y float64) paint {
	cx, cy, edge := hexagon(x, y)
	light := falloff(math.Hypot(cx/floorWidth, cy/floorHeight), 0.48) + 0.2*noise(cx, cy)
	p := rgb(10+11*light, 14+15*light, 29+27*light)
	p = p.fill(edge-0.6, rgb(90, 130, 220).faded(0.05+0.09*light))

	line, r := rgb(80, 150, 255).faded(0.16), math.Hypot(x, y)
	p = p.fill(math.Abs(r-120)-1, line)
	p = p.fill(max(math.Abs(r-132)-2.5, 40*math.Cos(24*math.Atan2(y, x))/24), line)
	p = p.fill(math.Abs(r-14)-1, line)

	// The fence is a rectangle with its corners cut off.
	dx, dy := math.Abs(x)-(floorWidth/2-7), math.Abs(y)-(floorHeight/2-7)
	fence := max(dx, dy, (dx+dy+14)/math.Sqrt2)
	neon := rgb(70, 160, 255)
	p = p.with(neon.faded(0.16 * falloff(fence, 12)))
	p = p.fill(-fence, rgb(7, 10, 20))
	p = p.fill(math.Abs(fence)-0.75, neon.faded(0.7))
	return p.fill(max(math.Abs(fence)-1.75, -min(dx, dy)-70), rgb(150, 215, 255))
}

// hexagon returns the centre of the tile that a point is on, and the distance to its edge.
func hexagon(x, y float64) (cx, cy, edge float64) {
	const rows = tile * 1.7320508075688772 // the height of two
	u, v := math.Remainder(x, tile), math.Remainder(y, rows)
	if u2, v2 := math.Remainder(x-tile/2, tile), math.Remainder(y-rows/2, rows); math.Hypot(u2, v2) < math.Hypot(u, v) {
		u, v = u2, v2
	}
	return x - u, y - v, tile/2 - max(math.Abs(u), math.Abs(u)/2+math.Abs(v)*math.Sqrt(3)/2)
}

// noise is a fixed, random-looking number from 0 to 1 for a tile's centre.
func noise(cx, cy float64) float64 {
	h := uint32(int32(math.Round(cx)))*0x9e3779b1 ^ uint32(int32(math.Round(cy)))*0x85ebca6b
	h = (h ^ h>>15) * 0xc2b2ae35
	return float64(h>>24) / 255
}
