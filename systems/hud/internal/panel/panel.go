// Package panel lays the HUD out as boxes and labels. It is apart from package
// hud because Ebitengine cannot be imported without a display.
package panel

import (
	"fmt"
	"strconv"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// Frame is all that is known of one frame.
type Frame struct {
	Now               time.Time
	Stats             netclient.Stats
	Ring              systems.Ring // empty if there is no entity to show
	RoundTrip, Rewind time.Duration
}

// Panel makes a picture of each frame. Its zero value is ready.
type Panel struct {
	picture   Picture
	history   history
	predicted bool // a predictor has shown itself in the figures
}

// Next takes a frame and returns its picture, which is good until the next call.
func (p *Panel) Next(f Frame) *Picture {
	p.history.add(f.Now, f.Stats)
	p.predicted = p.predicted || f.Stats.PendingInputs > 0 || f.Stats.Corrections > 0

	picture := &p.picture
	picture.Boxes, picture.Labels = picture.Boxes[:0], picture.Labels[:0]
	picture.box(margin, margin, inner+2*padding, 0, backdrop)
	y := picture.figures(left-2, p.figures(f))
	y = picture.graph(y+padding/2, &p.history)
	y = picture.stalls(y+padding/2, f.Stats)
	y = picture.ring(y+padding/2, f.Ring)
	picture.Boxes[0].H = y + padding - margin
	return picture
}

type figure struct{ name, value string }

// unknown stands for a figure that has not been measured yet.
const unknown = "-"

func (p *Panel) figures(f Frame) []figure {
	s := f.Stats
	list := []figure{
		{"delay", millis(s.Delay)}, {"target", millis(s.Target)},
		{"jitter", millis(s.Jitter)}, {"loss", fmt.Sprintf("%.1f%%", 100*s.Loss)},
		{"rate", fmt.Sprintf("%.0f Hz", 1/s.Interval.Seconds())}, {"speed", fmt.Sprintf("%.2fx", min(s.Speed, 999))},
	}
	if s.Interval == 0 {
		for i := range list {
			list[i].value = unknown
		}
	}
	list = append(list, figure{"late", count(s.Late)}, figure{"entities", count(s.Entities)})
	if p.predicted {
		list = append(list, figure{"pending", count(s.PendingInputs)}, figure{"corrections", count(s.Corrections)})
	}
	if f.RoundTrip != 0 {
		list = append(list, figure{"round trip", millis(f.RoundTrip)})
	}
	if f.Rewind != 0 {
		list = append(list, figure{"rewind", millis(f.Rewind)})
	}
	return list
}

// figures lays a list out in two columns. Like each part of the picture, it
// takes the y of its top and returns that of its bottom.
func (p *Picture) figures(y float64, list []figure) float64 {
	const gutter = 2 * letter
	const column = (inner - gutter) / 2
	for i, f := range list {
		x, y := left+float64(i%2)*(column+gutter), y+float64(i/2)*line
		p.label(x, y, f.name, dim)
		p.labelTo(x+column, y, f.value, bright)
	}
	return y + float64((len(list)+1)/2)*line
}

// millis writes a duration in at most seven letters.
func millis(d time.Duration) string {
	if d.Abs() >= 999*time.Millisecond {
		return fmt.Sprintf("%.3g s", max(-99, min(d.Seconds(), 999)))
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

// count writes a number in at most four letters.
func count(n int) string {
	switch {
	case n < 1e4:
		return strconv.Itoa(n)
	case n < 1e6:
		return strconv.Itoa(n/1e3) + "k"
	}
	return strconv.Itoa(min(n/1e6, 999)) + "M"
}
