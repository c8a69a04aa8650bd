// Package panel lays the HUD out and paints it. It is apart from package hud
// because Ebitengine cannot be imported without a display.
package panel

import (
	"image"
	"math"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// Frame is all that is known of one frame.
type Frame struct {
	Screen  Screen
	Compact bool

	Now   time.Time
	Stats netclient.Stats
	Ring  systems.Ring // empty if there is no entity to show

	RoundTrip, Rewind        time.Duration
	BytesSent, BytesReceived uint64
}

// Panel makes a picture of each frame. Its zero value is ready.
type Panel struct {
	picture  Picture
	history  history
	up, down meter
	frames   meter
	drawn    uint64 // frames

	// Once a feature has shown itself in the figures, its rows stay.
	predicts, guesses, paced bool
}

// Next takes a frame and returns its picture, which is good until the next call.
// A screen with no room for the full form gets the compact one.
func (p *Panel) Next(f Frame) *Picture {
	p.history.add(f.Now, f.Stats)
	p.up.add(f.Now, f.BytesSent)
	p.down.add(f.Now, f.BytesReceived)
	p.drawn++
	p.frames.add(f.Now, p.drawn)
	p.predicts = p.predicts || f.Stats.PendingInputs > 0 || f.Stats.Corrections > 0
	p.guesses = p.guesses || f.Stats.Guessed > 0 || f.Stats.GuessError > 0
	p.paced = p.paced || f.Stats.Interval > 0 && math.Abs(f.Stats.Pace-1) > 0.1

	picture := &p.picture
	picture.clear(f.Screen)
	if f.Compact || !p.layOutFull(f) {
		picture.clear(f.Screen)
		picture.oneLine(f, p.briefFigures(f))
	}
	return picture
}

// layOutFull lays out as much of the full form as the screen holds: it gives up
// the samples first, and then figures. It reports false if too little would be left.
func (p *Panel) layOutFull(f Frame) bool {
	const fewestFigures = 4
	picture := &p.picture
	room := f.Screen.Size.Sub(image.Pt(picture.Margin(), 2*picture.Margin())).Div(picture.Scale)
	figures, withRing := p.figures(f), true
	for len(figures) >= fewestFigures {
		picture.clear(f.Screen)
		y := picture.columns(picture.padding, figures)
		y = picture.whyNoGuesses(y, f.Stats)
		y = picture.graph(y, &p.history, p.warning(f))
		y = picture.stalls(y, f.Stats)
		if withRing {
			y = picture.ring(y, f.Ring)
		}
		picture.Size = image.Pt(picture.inner+2*picture.padding, y+picture.padding/2)
		switch {
		case picture.Size.X <= room.X && picture.Size.Y <= room.Y:
			return true
		case withRing:
			withRing = false
		default:
			figures = fewer(figures)
		}
	}
	return false
}

// Button returns the picture that stands for a hidden HUD.
func Button(screen Screen) *Picture {
	p := new(Picture)
	p.clear(screen)
	p.endLine(p.label(p.padding, p.padding, "net", dim))
	return p
}

// columns lays figures out in two columns. Like each part of the full form, it
// takes the y of its top and returns that of the next part.
func (p *Picture) columns(y int, list []figure) int {
	for i, f := range list {
		left, right := p.padding, p.padding+p.inner/2
		if i%2 == 1 {
			left, right = p.padding+p.inner*55/100, p.padding+p.inner
		}
		p.label(left, y+i/2*p.line, f.name, dim)
		p.labelTo(right, y+i/2*p.line, f.value, bright)
	}
	return y + (len(list)+1)/2*p.line
}

// whyNoGuesses says so if a stream stops the others from being guessed.
func (p *Picture) whyNoGuesses(y int, s netclient.Stats) int {
	if s.NoPosition == 0 {
		return y
	}
	p.label(p.padding, y, "not guessing - a stream", amber)
	p.label(p.padding, y+p.line, "lacks SetPosition", amber)
	return y + 2*p.line
}

// oneLine lays out as many figures as the screen has room for, or else the alarm.
func (p *Picture) oneLine(f Frame, list []figure) {
	if alarm := f.alarm(); alarm != "" {
		p.endLine(p.label(p.padding, p.padding, alarm, red))
		return
	}
	end := -p.padding
	for i, figure := range list {
		// Each value has room for its usual width, so that the line keeps still.
		x := end + 2*p.padding
		next := x + p.width(figure.name+" ") + 1 + max(p.width(figure.value), p.width(figure.usual))
		if i > 0 && (next+2*p.padding)*p.Scale > f.Screen.Size.X {
			break
		}
		p.label(p.label(x, p.padding, figure.name+" ", dim)+1, p.padding, figure.value, bright)
		end = next
	}
	p.endLine(end)
}

// endLine sizes a picture of one line, whose text ends at x.
func (p *Picture) endLine(x int) { p.Size = image.Pt(x+p.padding, p.height+2*p.padding) }
