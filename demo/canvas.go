package main

import (
	"errors"
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/assets"
	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/captions"
)

const spriteDensity = 4 // pixels to one of the arena's

// canvas draws in the arena's coordinates, fitted to a screen of any size, and with its pen in points.
type canvas struct {
	ship, ghost, flame, glow, ring, beam, sight, floor *ebiten.Image
	*pen

	backdrop *ebiten.Image // the floor at the screen's size, as scaling it each frame is slow without a GPU
	toScreen ebiten.GeoM
	scale    float32 // points to one of the arena's pixels
	turned   bool    // by a right angle, to suit an upright phone
	captions captions.Space
}

func newCanvas() (*canvas, error) {
	pen, err := newPen()
	load := func(name string) *ebiten.Image {
		img, failed := assets.Load(name)
		if err = errors.Join(err, failed); err != nil {
			return nil
		}
		return ebiten.NewImageFromImage(img)
	}
	c := &canvas{
		ship: load("ship"), ghost: load("ghost"), flame: load("flame"), glow: load("glow"),
		ring: load("ring"), beam: load("beam"), sight: load("sight"), floor: load("floor"), pen: pen,
	}
	return c, err
}

// fit makes the arena as large as it can be in a part of the screen.
func (c *canvas) fit(field rect) {
	level, turned := min(field.width/arena.Width, field.height/arena.Height), min(field.width/arena.Height, field.height/arena.Width)
	c.scale, c.turned, c.toScreen = max(level, turned), turned > level, ebiten.GeoM{}
	c.toScreen.Translate(-arena.Width/2, -arena.Height/2)
	if c.turned {
		c.toScreen.Rotate(math.Pi / 2)
	}
	centre := field.centre().Times(c.density)
	c.toScreen.Scale(float64(c.scale*c.density), float64(c.scale*c.density))
	c.toScreen.Translate(math.Round(float64(centre.X)), math.Round(float64(centre.Y)))

	if c.backdrop != nil {
		c.backdrop.Deallocate()
	}
	c.backdrop = ebiten.NewImage(c.screen.Bounds().Dx(), c.screen.Bounds().Dy())
	c.backdrop.Fill(night)
	options := &ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	shrink := arena.Width / float64(c.floor.Bounds().Dx())
	options.GeoM.Scale(shrink, shrink)
	options.GeoM.Concat(c.toScreen)
	c.backdrop.DrawImage(c.floor, options)
}

// drawFloor covers the whole screen.
func (c *canvas) drawFloor() {
	c.screen.DrawImage(c.backdrop, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
}

// inPoints is where a place in the arena is in the window.
func (c *canvas) inPoints(at arena.Vec) arena.Vec { return apply(c.toScreen, at).Times(1 / c.density) }

// inArena is the inverse of inPoints.
func (c *canvas) inArena(at arena.Vec) arena.Vec {
	toArena := c.toScreen
	toArena.Invert()
	return apply(toArena, at.Times(c.density))
}

func (c *canvas) directionInArena(d arena.Vec) arena.Vec {
	if c.turned {
		return arena.Vec{X: d.Y, Y: -d.X}
	}
	return d
}

// bounds is where the arena is in the window.
func (c *canvas) bounds() rect {
	a, b := c.inPoints(arena.Vec{}), c.inPoints(arena.Vec{X: arena.Width, Y: arena.Height})
	return rect{min(a.X, b.X), a.Y, max(a.X, b.X) - min(a.X, b.X), b.Y - a.Y}
}

func apply(m ebiten.GeoM, v arena.Vec) arena.Vec {
	x, y := m.Apply(float64(v.X), float64(v.Y))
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

// mark draws a round picture whose place and radius are in points.
func (c *canvas) mark(img *ebiten.Image, at arena.Vec, radius float32, tint color.RGBA) {
	c.disc(img, c.inArena(at), radius/c.scale, tint)
}

// label writes a caption clear of a circle in the arena: below it, or above for a negative radius.
func (c *canvas) label(s string, at arena.Vec, radius float32, ink color.RGBA) {
	c.caption(s, c.place(s, c.beside(at, radius)).centre(), 0, ink)
}

// beside is the middle of a caption that touches a circle in the arena, in points.
func (c *canvas) beside(at arena.Vec, radius float32) arena.Vec {
	return c.inPoints(at).Add(arena.Vec{Y: radius*c.scale + float32(math.Copysign(lineHeight/2, float64(radius)))})
}

// clearCaptions makes the whole arena, within its wall, free for a frame's captions.
func (c *canvas) clearCaptions() {
	b := c.bounds()
	c.captions.Reset(image.Rect(int(b.x), int(b.y), int(b.x+b.width), int(b.y+b.height)).Inset(margin / 2))
}

// keepClear has later captions make way for a disc of the arena.
func (c *canvas) keepClear(at arena.Vec, radius float32) {
	middle, r := c.inPoints(at), radius*c.scale
	c.captions.Place(image.Rect(int(middle.X-r), int(middle.Y-r), int(middle.X+r), int(middle.Y+r)))
}

// place finds room for a caption, as near as it can to where its middle is wanted.
func (c *canvas) place(s string, middle arena.Vec) rect {
	size := image.Pt(int(c.width(s, fontSize))+margin, lineHeight)
	corner := image.Pt(int(middle.X), int(middle.Y)).Sub(size.Div(2))
	r := c.captions.Place(image.Rectangle{corner, corner.Add(size)})
	return rect{float32(r.Min.X), float32(r.Min.Y), float32(size.X), float32(size.Y)}
}

func (c *canvas) bottomLeft() arena.Vec {
	b := c.bounds()
	return arena.Vec{X: b.x, Y: b.y + b.height}
}
