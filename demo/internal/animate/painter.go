package main

import (
	"errors"
	"image"
	"image/color"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"

	"github.com/netlerp/netlerp/assets"
	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
)

const (
	paneWidth  = 448
	paneHeight = paneWidth * arena.Height / arena.Width
	zoom       = float64(paneWidth) / arena.Width
	title      = 34 // the height of the captions
	shipSize   = 36 // larger than life, to be seen
	trail      = 45 // frames
)

var (
	night = color.RGBA{7, 10, 20, 255}
	white = color.RGBA{244, 248, 255, 255}
)

// tint is the colour of a fleet's ship.
func tint(i int) color.RGBA { return arena.Color(netclient.ID(1 + 2*i)) }

type painter struct {
	backdrop *image.RGBA
	sprites  [ships]image.Image
}

func newPainter() (*painter, error) {
	floor, floorErr := assets.Load("floor")
	ship, shipErr := assets.Load("ship")
	typeface, fontErr := opentype.Parse(gomedium.TTF)
	if err := errors.Join(floorErr, shipErr, fontErr); err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 17, DPI: 72})
	if err != nil {
		return nil, err
	}

	p := &painter{backdrop: image.NewRGBA(image.Rect(0, 0, 2*paneWidth, title+paneHeight))}
	draw.Draw(p.backdrop, p.backdrop.Rect, image.NewUniform(night), image.Point{}, draw.Src)
	for side, caption := range []string{"the latest snapshot", "the same snapshots, with netlerp"} {
		draw.CatmullRom.Scale(p.backdrop, pane(side), floor, floor.Bounds(), draw.Src, nil)
		pen := font.Drawer{Dst: p.backdrop, Src: image.NewUniform(white), Face: face}
		pen.Dot = fixed.P(pane(side).Min.X+(paneWidth-pen.MeasureString(caption).Round())/2, title-10)
		pen.DrawString(caption)
	}
	for i := range p.sprites {
		p.sprites[i] = tinted(ship, tint(i))
	}
	return p, nil
}

func pane(side int) image.Rectangle {
	return image.Rect(0, 0, paneWidth, paneHeight).Add(image.Pt(side*paneWidth, title))
}

func tinted(grey image.Image, c color.RGBA) image.Image {
	img := image.NewRGBA(grey.Bounds())
	draw.Draw(img, img.Rect, grey, image.Point{}, draw.Src)
	for i, level := range img.Pix {
		img.Pix[i] = uint8(int(level) * int([...]uint8{c.R, c.G, c.B, c.A}[i%4]) / 255)
	}
	return img
}

// paint draws the last of the frames, with a dot where each ship was in those before.
func (p *painter) paint(frames []frame) *image.RGBA {
	img := image.NewRGBA(p.backdrop.Rect)
	copy(img.Pix, p.backdrop.Pix)
	frames = frames[max(0, len(frames)-trail):]
	for age, f := range frames {
		for side, fleet := range []fleet{f.raw, f.smoothed} {
			for i, ship := range fleet {
				x, y := float64(pane(side).Min.X)+zoom*float64(ship.Pos.X), title+zoom*float64(ship.Pos.Y)
				if age == len(frames)-1 {
					stamp(img, p.sprites[i], x, y, ship.Aim)
				} else {
					dot := image.Rect(-1, -1, 1, 1).Add(image.Pt(int(x+0.5), int(y+0.5)))
					draw.Draw(img, dot, image.NewUniform(mix(night, tint(i), 0.625)), image.Point{}, draw.Src)
				}
			}
		}
	}
	return img
}

// stamp draws a sprite by its centre, turned.
func stamp(dst draw.Image, sprite image.Image, x, y float64, angle float32) {
	half, toward := float64(sprite.Bounds().Dx())/2, arena.Toward(angle)
	cos, sin := float64(toward.X)*shipSize/2/half, float64(toward.Y)*shipSize/2/half
	transform := f64.Aff3{cos, -sin, x - half*(cos-sin), sin, cos, y - half*(sin+cos)}
	draw.BiLinear.Transform(dst, transform, sprite, sprite.Bounds(), draw.Over, nil)
}
