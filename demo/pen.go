package main

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gomedium"

	"github.com/netlerp/netlerp/demo/internal/arena"
)

// pen draws text and boxes in points: upright and at their own size, however the arena is fitted.
type pen struct {
	font  *text.GoTextFaceSource
	solid *ebiten.Image // a white pixel

	screen  *ebiten.Image
	density float32
}

func newPen() (*pen, error) {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gomedium.TTF))
	solid := ebiten.NewImage(1, 1)
	solid.Fill(color.White)
	return &pen{font: font, solid: solid}, err
}

// pixels is the part of the screen that a rectangle covers.
func (p *pen) pixels(r rect) image.Rectangle {
	round := func(points float32) int { return int(math.Round(float64(points * p.density))) }
	return image.Rect(round(r.x), round(r.y), round(r.x+r.width), round(r.y+r.height))
}

func (p *pen) part(r rect) *ebiten.Image { return p.screen.SubImage(p.pixels(r)).(*ebiten.Image) }

// within cuts off whatever draw puts outside a rectangle.
func (p *pen) within(r rect, draw func()) {
	whole := p.screen
	p.screen = p.part(r)
	draw()
	p.screen = whole
}

func (p *pen) box(r rect, fill color.RGBA) {
	bounds, options := p.pixels(r), new(ebiten.DrawImageOptions)
	options.GeoM.Scale(float64(bounds.Dx()), float64(bounds.Dy()))
	options.GeoM.Translate(float64(bounds.Min.X), float64(bounds.Min.Y))
	options.ColorScale.ScaleWithColor(fill)
	p.screen.DrawImage(p.solid, options)
}

func (p *pen) face(size float32) text.Face {
	return &text.GoTextFace{Source: p.font, Size: float64(size * p.density)}
}

// text writes a line whose middle is at a place.
func (p *pen) text(s string, at arena.Vec, size float32, ink color.RGBA) {
	options := &text.DrawOptions{LayoutOptions: text.LayoutOptions{PrimaryAlign: text.AlignCenter, SecondaryAlign: text.AlignCenter}}
	pixel := p.pixels(rect{x: at.X, y: at.Y}).Min
	options.GeoM.Translate(float64(pixel.X), float64(pixel.Y))
	options.ColorScale.ScaleWithColor(ink)
	text.Draw(p.screen, s, p.face(size), options)
}

// caption writes a short line, centred at some distance below a place.
func (p *pen) caption(s string, at arena.Vec, below float32, ink color.RGBA) {
	p.text(s, at.Add(arena.Vec{Y: below}), fontSize, ink)
}

// paragraph writes centred lines from the top of a rectangle, and returns what is left of it.
func (p *pen) paragraph(s string, r rect, size float32, ink color.RGBA) rect {
	step := size * lineHeight / fontSize
	for _, line := range p.wrap(s, size, r.width) {
		p.text(line, arena.Vec{X: r.centre().X, Y: r.y + step/2}, size, ink)
		r.y, r.height = r.y+step, r.height-step
	}
	return r
}

func (p *pen) width(s string, size float32) float32 {
	width, _ := text.Measure(s, p.face(size), 0)
	return float32(width) / p.density
}

// wrap breaks text between words, into lines that fit a width.
func (p *pen) wrap(s string, size, width float32) (lines []string) {
	if s != "" && p.width(s, size) <= width && !strings.Contains(s, "\n") {
		return []string{s}
	}
	for word := range strings.FieldsSeq(s) {
		if last := len(lines) - 1; last >= 0 && p.width(lines[last]+" "+word, size) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
