// Paint writes the demo's art into the current folder.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"os"
)

var pictures = map[string]func() *image.NRGBA{
	"ship":  sprite(48, 48, ship),
	"ghost": sprite(48, 48, ghost),
	"flame": sprite(48, 16, flame),
	"glow":  sprite(32, 32, glow),
	"ring":  sprite(48, 48, ring),
	"beam":  sprite(2, 12, beam),
	"sight": sprite(32, 32, sight),
	"floor": func() *image.NRGBA { return render(floorWidth, floorHeight, 2, floor) },
}

func main() {
	for name, picture := range pictures {
		var file bytes.Buffer
		encoder := png.Encoder{CompressionLevel: png.BestCompression}
		if err := encoder.Encode(&file, picture()); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(name+".png", file.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
