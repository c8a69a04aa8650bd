package picture

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
)

// The methods of drawing.
const (
	Netlerp   = "netlerp"
	Blending  = "blending"  // straight between snapshots, holding when they run out
	Reckoning = "reckoning" // in the present, on from the last two snapshots, with errors eased out
	Hybrid    = "hybrid"    // blending, and reckoning when snapshots run out
)

// Methods is the order of the scores from [Compare].
var Methods = []string{Netlerp, Blending, Reckoning, Hybrid}

// reckoningLimit is how far past the newest snapshot the baselines guess.
const reckoningLimit = 500 * time.Millisecond

// The settings that are tried for each baseline, in ms.
var (
	constantDelays = []int{0, 10, 20, 35, 50, 70, 85, 100, 120, 140, 170, 200, 250, 320, 400, 500}
	halfLives      = []int{15, 40, 100, 250, 600}
)

// Playhead is the view time of each frame under one delay policy.
type Playhead struct {
	Name string
	View func(frame int, now time.Duration) (view time.Duration, ok bool)
}

// Compare scores each of [Methods]. A baseline gets the setting that turns out
// cheapest for it in this run: any of the policies or a constant delay, on a
// perfectly known clock, and any half-life.
func Compare(r Run, policies []Playhead) ([]Score, error) {
	s, err := newScorer(r)
	if err != nil {
		return nil, err
	}
	product, err := s.product()
	if err != nil {
		return nil, err
	}
	best := map[string]Score{}
	for _, playhead := range slices.Concat(constantPlayheads(), policies) {
		for _, score := range s.baselines(playhead) {
			if old, tried := best[score.Method]; !tried || score.Cost < old.Cost {
				best[score.Method] = score
			}
		}
	}
	if len(best) < len(Methods)-1 {
		return nil, errNothingToScore
	}
	return []Score{product, best[Blending], best[Reckoning], best[Hybrid]}, nil
}

const noDelay = "no delay"

func constantPlayheads() (playheads []Playhead) {
	for _, ms := range constantDelays {
		name, delay := fmt.Sprintf("delay %d ms", ms), time.Duration(ms)*time.Millisecond
		if ms == 0 {
			name = noDelay
		}
		playheads = append(playheads, Playhead{name, func(_ int, now time.Duration) (time.Duration, bool) { return now - delay, true }})
	}
	return playheads
}

// baselines scores every way of drawing on one playhead.
func (s *scorer) baselines(playhead Playhead) (scores []Score) {
	drawers := []*drawer{{tally: tally{scorer: s}}}
	for _, ms := range halfLives {
		drawers = append(drawers, &drawer{tally: tally{scorer: s}, overrun: reckoningLimit, halfLife: float64(ms)})
	}

	arrivals := s.Arrivals
	var received history
	var f frame
	for n, now := range s.frames {
		for ; len(arrivals) > 0 && arrivals[0].Sent+arrivals[0].Delay <= now; arrivals = arrivals[1:] {
			at := arrivals[0].Sent
			if i := received.after(at); i == 0 || received[i-1].at != at {
				received = slices.Insert(received, i, s.sent[s.sent.after(at)-1])
			}
		}
		if view, ok := playhead.View(n, now); ok && len(received) > 0 {
			s.fill(&f, now, view)
			around := received.around(view)
			for _, d := range drawers {
				d.add(f, d.draw(around, view))
			}
		}
	}

	for _, d := range drawers {
		score, err := d.score(Blending, playhead.Name)
		if err != nil {
			continue // this playhead drew nothing, and others may
		}
		if d.overrun > 0 {
			score.Method, score.Setting = Hybrid, fmt.Sprintf("%s, half-life %v ms", playhead.Name, d.halfLife)
		}
		scores = append(scores, score)
		if d.overrun > 0 && playhead.Name == noDelay {
			score.Method = Reckoning
			scores = append(scores, score)
		}
	}
	return scores
}

// drawer draws along straight paths. If it may overrun the newest snapshot, then
// when a new one changes the path, it eases from the old path to the new.
type drawer struct {
	tally
	overrun  time.Duration
	halfLife float64 // ms

	path    pair
	view    time.Duration
	offsets []movement.Vec // what is left to ease out
	drawn   []movement.State
}

func (d *drawer) draw(path pair, view time.Duration) []movement.State {
	if d.drawn == nil {
		d.path, d.view = path, view
		d.offsets, d.drawn = make([]movement.Vec, len(d.Tracks)), make([]movement.State, len(d.Tracks))
	}
	wasGuess := d.overrun > 0 && d.view > d.path.to.at
	decay := 0.0
	if d.overrun > 0 {
		decay = math.Exp2(-millis(max(view-d.view, 0)) / d.halfLife)
	}
	for i := range d.drawn {
		state := path.at(i, view, d.overrun)
		switch {
		case state.Teleports != d.drawn[i].Teleports:
			d.offsets[i] = movement.Vec{}
		case wasGuess:
			d.offsets[i] = d.offsets[i].Add(d.path.at(i, d.view, d.overrun).Sub(path.at(i, d.view, d.overrun).Vec))
		}
		d.offsets[i] = d.offsets[i].Scale(decay)
		state.Vec = state.Add(d.offsets[i])
		d.drawn[i] = state
	}
	d.path, d.view = path, view
	return d.drawn
}
