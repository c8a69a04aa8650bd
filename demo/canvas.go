package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/netlerp/netlerp/assets"
	"github.com/netlerp/netlerp/demo/internal/arena"
)

const (
	screenWidth, screenHeight = arena.Width, arena.Height + barHeight
	spriteDensity             = 4 // pixels to one of the arena's
)

var (
	night  = color.RGBA{7, 10, 20, 255}
	slate  = color.RGBA{44, 54, 82, 255}
	silver = color.RGBA{150, 164, 192, 255}
	white  = color.RGBA{244, 248, 255, 255}
	mint   = color.RGBA{96, 232, 196, 255}
	coral  = color.RGBA{255, 128, 112, 255}
	gold   = color.RGBA{255, 214, 110, 255}
)

// canvas draws in the arena's coordinates, fitted to a screen of any size.
type canvas struct {
	ship, ghost, flame, glow, ring, beam, sight, floor *ebiten.Image
	font                                               *text.GoTextFaceSource

	screen   *ebiten.Image
	backdrop *ebiten.Image // the floor at the screen's size, as scaling it each frame is slow without a GPU
	toScreen ebiten.GeoM
	scale    float32
}

func newCanvas() (*canvas, error) {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF))
	load := func(name string) *ebiten.Image {
		img, failed := assets.Load(name)
		if err = errors.Join(err, failed); err != nil {
			return nil
		}
		return ebiten.NewImageFromImage(img)
	}
	c := &canvas{
		ship: load("ship"), ghost: load("ghost"), flame: load("flame"), glow: load("glow"),
		ring: load("ring"), beam: load("beam"), sight: load("sight"), floor: load("floor"), font: font,
	}
	return c, err
}

// begin starts a frame with the bare floor.
func (c *canvas) begin(screen *ebiten.Image) {
	if c.screen = screen; c.backdrop == nil || c.backdrop.Bounds() != screen.Bounds() {
		c.fit(screen.Bounds().Size())
	}
	screen.DrawImage(c.backdrop, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
}

func (c *canvas) fit(size image.Point) {
	w, h := float64(size.X), float64(size.Y)
	scale := min(w/screenWidth, h/screenHeight)
	c.scale, c.toScreen = float32(scale), ebiten.GeoM{}
	c.toScreen.Scale(scale, scale)
	c.toScreen.Translate(math.Round((w-scale*screenWidth)/2), math.Round((h-scale*screenHeight)/2))

	if c.backdrop != nil {
		c.backdrop.Deallocate()
	}
	c.backdrop = ebiten.NewImage(size.X, size.Y)
	c.backdrop.Fill(night)
	options := &ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	shrink := arena.Width / float64(c.floor.Bounds().Dx())
	options.GeoM.Scale(shrink, shrink)
	options.GeoM.Concat(c.toScreen)
	c.backdrop.DrawImage(c.floor, options)
}

// cursor is where the mouse is.
func (c *canvas) cursor() arena.Vec {
	toArena := c.toScreen
	toArena.Invert()
	column, row := ebiten.CursorPosition()
	x, y := toArena.Apply(float64(column), float64(row))
	return arena.Vec{X: float32(x), Y: float32(y)}
}

// sprite draws a picture by its centre, turned, and scaled along and across.
func (c *canvas) sprite(img *ebiten.Image, at arena.Vec, angle, along, across float32, tint color.RGBA) {
	size := img.Bounds().Size()
	options := &ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	options.GeoM.Translate(-float64(size.X)/2, -float64(size.Y)/2)
	options.GeoM.Scale(float64(along)/spriteDensity, float64(across)/spriteDensity)
	options.GeoM.Rotate(float64(angle))
	options.GeoM.Translate(float64(at.X), float64(at.Y))
	options.GeoM.Concat(c.toScreen)
	options.ColorScale.ScaleWithColor(tint)
	c.screen.DrawImage(img, options)
}

// disc draws a round picture with the given radius.
func (c *canvas) disc(img *ebiten.Image, at arena.Vec, radius float32, tint color.RGBA) {
	scale := 2 * radius * spriteDensity / float32(img.Bounds().Dx())
	c.sprite(img, at, 0, scale, scale, tint)
}

// line draws a glowing line.
func (c *canvas) line(from, to arena.Vec, width float32, tint color.RGBA) {
	span := to.Sub(from)
	along := span.Len() * spriteDensity / float32(c.beam.Bounds().Dx())
	c.sprite(c.beam, from.Add(span.Times(0.5)), span.Angle(), along, width, tint)
}

func (c *canvas) box(x, y, width, height float32, fill color.RGBA) {
	left, top := c.toScreen.Apply(float64(x), float64(y))
	vector.DrawFilledRect(c.screen, float32(left), float32(top), width*c.scale, height*c.scale, fill, false)
}

// text writes a line whose middle is at height y, and returns its width.
func (c *canvas) text(s string, x, y, size float32, align text.Align, ink color.RGBA) float32 {
	face := &text.GoTextFace{Source: c.font, Size: float64(size * c.scale)}
	options := &text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: align, SecondaryAlign: text.AlignCenter}}
	left, middle := c.toScreen.Apply(float64(x), float64(y))
	options.GeoM.Translate(math.Round(left), math.Round(middle))
	options.ColorScale.ScaleWithColor(ink)
	text.Draw(c.screen, s, face, options)
	return float32(text.Advance(s, face)) / c.scale
}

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
