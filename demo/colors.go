package main

import "image/color"

var (
	night  = color.RGBA{7, 10, 20, 255}
	navy   = color.RGBA{22, 29, 50, 255}
	wine   = color.RGBA{112, 32, 48, 255}
	slate  = color.RGBA{44, 54, 82, 255}
	silver = color.RGBA{150, 164, 192, 255}
	white  = color.RGBA{244, 248, 255, 255}
	mint   = color.RGBA{96, 232, 196, 255}
	coral  = color.RGBA{255, 128, 112, 255}
	cream  = color.RGBA{255, 240, 200, 255}
	gold   = color.RGBA{255, 214, 110, 255}
)

// faded is a colour at an opacity from 0 to 1.
func faded(c color.RGBA, opacity float32) color.RGBA {
	part := func(v uint8) uint8 { return uint8(float32(v) * max(0, min(opacity, 1))) }
	return color.RGBA{part(c.R), part(c.G), part(c.B), part(c.A)}
}

// lit is a colour that adds to what is beneath it, as light does.
func lit(c color.RGBA, strength float32) color.RGBA {
	c = faded(c, strength)
	c.A = 0
	return c
}
