// Package assets holds the demo's art, which internal/paint makes.
//
// The sprites are white or grey, for the game to tint. They point along +X,
// and have four pixels to each of the arena's; the floor has two.
package assets

import "embed"

//go:generate go run ./internal/paint

// FS has the pictures, as PNG files.
//
//go:embed *.png
var FS embed.FS
