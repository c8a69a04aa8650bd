package arena

import (
	"image/color"

	"github.com/netlerp/netlerp/netclient"
)

var colors = [...]color.RGBA{
	{90, 170, 255, 255}, {255, 92, 138, 255}, {255, 168, 64, 255}, {250, 228, 90, 255},
	{132, 236, 96, 255}, {72, 232, 220, 255}, {176, 132, 255, 255}, {246, 120, 240, 255},
}

// Color is a ship's colour, as others see it.
func Color(id netclient.ID) color.RGBA { return colors[id%netclient.ID(len(colors))] }
