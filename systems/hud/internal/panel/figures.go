package panel

import (
	"image/color"
	"slices"
	"time"
)

type figure struct {
	name, value string
	usual       string // a value as wide as most, in the compact form
}

// unknown stands for a figure that has no measurement behind it.
const unknown = "-"

// alarm says that nothing is arriving, or is empty.
func (f Frame) alarm() string {
	switch {
	case f.Stats.Silence == 0 && f.Stats.Interval == 0: // as after a reset, too
		return "no snapshots yet"
	case f.Stats.Silence > max(time.Second, 3*f.Stats.Interval):
		return "no snapshots for " + span(f.Stats.Silence.Truncate(time.Second))
	}
	return ""
}

// slowGame is the frame rate under which the game itself makes motion jerky, whatever the link does.
const slowGame = 22

func (p *Panel) gameIsSlow() bool { return p.frames.measured && p.frames.perSecond < slowGame }

// A warning takes the place of the graph's caption, unless its text is empty.
type warning struct {
	text string
	ink  color.RGBA
}

// warning returns the most pressing of what there is to say.
func (p *Panel) warning(f Frame) warning {
	switch {
	case f.alarm() != "":
		return warning{f.alarm(), red}
	case p.gameIsSlow():
		return warning{"the game is slow at " + number(p.frames.perSecond) + " fps", causeColors[hitch]}
	}
	return warning{}
}

// measured returns a figure of the link, unless nothing is arriving to measure it by.
func (f Frame) measured(value string) string {
	if f.Stats.Interval == 0 || f.alarm() != "" {
		return unknown
	}
	return value
}

// figures are those of the full form. Pairs come first, so that each keeps to its row.
func (p *Panel) figures(f Frame) (list []figure) {
	add := func(name, value string) { list = append(list, figure{name: name, value: value}) }
	s := f.Stats
	add("delay", f.measured(span(s.Delay)))
	add("target", f.measured(span(s.Target)))
	add("jitter", f.measured(span(s.Jitter)))
	add("loss", f.measured(percent(s.Loss)))
	add("rate", f.measured(number(1/s.Interval.Seconds())+" Hz"))
	add("speed", f.measured(times(s.Speed)))
	add("late", count(s.Late))
	add("entities", count(s.Entities))
	if p.guesses && s.NoPosition == 0 {
		add("guessed", f.measured(percent(s.Guessed)))
		add("off by", f.measured(number(s.GuessError)))
	}
	if f.BytesReceived > 0 || f.BytesSent > 0 {
		add("down", p.down.String())
		add("up", p.up.String())
	}
	if p.predicts {
		add("corrected", count(s.Corrections))
		if s.CorrectionSize > 0 {
			add("last by", number(s.CorrectionSize))
		}
		add("pending", count(s.PendingInputs))
	}
	if p.paced {
		add("pace", f.measured(times(s.Pace)))
	}
	if f.RoundTrip > 0 {
		add("ping", f.measured(span(f.RoundTrip)))
	}
	if f.Rewind > 0 {
		add("rewind", span(f.Rewind))
	}
	return list
}

// fewer returns the list without its least telling row. A row is two figures.
func fewer(list []figure) []figure {
	for _, first := range []string{"late", "rate", "down", "corrected", "guessed"} {
		if i := slices.IndexFunc(list, func(f figure) bool { return f.name == first }); i >= 0 {
			return slices.Delete(list, i, i+2)
		}
	}
	return list[:len(list)-1]
}

// briefFigures are those of the compact form, the most telling first.
func (p *Panel) briefFigures(f Frame) []figure {
	s := f.Stats
	list := []figure{
		{"delay", f.measured(span(s.Delay)), "000 ms"},
		{"loss", f.measured(percent(s.Loss)), "0.0%"},
		{"stalls", count(s.StallsLost + s.StallsLate + s.StallsHitch), "00"},
	}
	if p.gameIsSlow() {
		list = slices.Insert(list, 0, figure{"slow game", number(p.frames.perSecond) + " fps", "00 fps"})
	}
	if f.RoundTrip > 0 {
		list = append(list, figure{"ping", span(f.RoundTrip), "000 ms"})
	}
	if p.guesses {
		list = append(list, figure{"guessed", percent(s.Guessed), "100%"})
	}
	return list
}
