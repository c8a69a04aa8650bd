// Package assets holds the demo's art, which internal/paint makes.
//
// The sprites are white or grey, for the game to tint. They point along +X,
// and have four pixels to each of the arena's; the floor has two.
package assets

import (
	"embed"
	"fmt"
	"image"
	"image/png"
)

//go:generate go run ./internal/paint

//go:embed *.png
var files embed.FS

// Load decodes one of the pictures: ship, ghost, flame, glow, ring, beam, sight or floor.
func Load(name string) (image.Image, error) {
	file, err := files.Open(name + ".png")
	if err != nil {
		return nil, fmt.Errorf("assets: %w", err)
	}
	defer file.Close()
	return png.Decode(file)
}
