package main

import (
	"bytes"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	maxChartLinks = 8

	chartWidth   vg.Length = 860
	headerHeight vg.Length = 58
	margin       vg.Length = 14
	chartDPI               = 144
)

var (
	ink   = color.Gray{0x26}
	muted = color.Gray{0x66}
	dots  = color.Gray{0xb4}
	faint = color.Gray{0xea}

	// styles follow the order of policies, and of picture.Methods. The colours are Okabe and Ito's,
	// which colour-blind readers can tell apart.
	styles = []struct {
		color color.Color
		shape draw.GlyphDrawer
		width vg.Length
	}{
		{color.RGBA{0x00, 0x72, 0xb2, 0xff}, draw.CircleGlyph{}, 1.8},
		{color.RGBA{0xe6, 0x9f, 0x00, 0xff}, draw.BoxGlyph{}, 0.9},
		{color.RGBA{0xcc, 0x79, 0xa7, 0xff}, draw.PyramidGlyph{}, 0.9},
		{color.RGBA{0x00, 0x9e, 0x73, 0xff}, diamond{}, 0.9},
	}
)

func checkChart(path string, links int) error {
	if ext := strings.ToLower(filepath.Ext(path)); ext != ".png" && ext != ".svg" {
		return fmt.Errorf("-chart %s: want a name that ends in .png or .svg", path)
	}
	if links > maxChartLinks {
		return fmt.Errorf("a chart holds at most %d links, got %d", maxChartLinks, links)
	}
	return nil
}

// saveChart has paint draw on a white page, and writes that to a file.
func saveChart(path string, height vg.Length, paint func(page draw.Canvas)) error {
	var canvas vg.CanvasWriterTo = vgsvg.New(chartWidth, height)
	if strings.EqualFold(filepath.Ext(path), ".png") {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(chartWidth, height), vgimg.UseDPI(chartDPI))}
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	paint(page)

	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

// drawHeader writes the title, a legend in the order of styles, and a note on the right.
// A name beyond the styles gets a grey dot.
func drawHeader(page draw.Canvas, title string, legend []string, note string) {
	at := vg.Point{X: margin, Y: page.Max.Y - margin - 4}
	page.FillText(lettering(15, ink), at, title)

	at.Y -= 22
	for i, name := range legend {
		glyph := draw.GlyphStyle{Color: dots, Radius: 1.5, Shape: draw.CircleGlyph{}}
		if i < len(styles) {
			glyph = marker(i)
		}
		page.DrawGlyph(glyph, vg.Point{X: at.X + 4, Y: at.Y})
		style := lettering(11, ink)
		page.FillText(style, vg.Point{X: at.X + 13, Y: at.Y}, name)
		at.X += style.Width(name) + 32
	}

	small := lettering(9.5, muted)
	small.XAlign = text.XRight
	page.FillText(small, vg.Point{X: page.Max.X - margin, Y: at.Y + 8}, note)
}

func marker(style int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: styles[style].color, Radius: 4.5, Shape: styles[style].shape}
}

// diamond is a fourth solid marker; the library has three.
type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.15 * style.Radius
	c.FillPolygon(style.Color, []vg.Point{
		{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r},
	})
}

func lettering(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		YAlign: text.YCenter, Handler: plot.DefaultTextHandler,
	}
}
