package timeline

import "time"

const (
	// lookAhead is about the time that the gentle warp takes to climb a 60 Hz frame.
	lookAhead = 2 * time.Second
	// phaseMargin keeps a frame clear of the stamp that it must not pass.
	phaseMargin = 100 * time.Microsecond
	// sweep is the longest that the phase may take to slide through a frame.
	// Where it stands still, the saving would be a lasting accident of latency,
	// and steady links alike in all else would get unequal lag.
	sweep = 30 * time.Second
	// slowestFrame is a little under 30 Hz. Slower frames are not paced by a display.
	slowestFrame = 35 * time.Millisecond
)

// phase finds delay that no frame would use. A snapshot is needed only when a
// frame is drawn. If frames keep nearly in step with the stamps, as 59.94 Hz
// does with 30, a frame can only need ages that lie a period apart, and the
// goal can drop to the one below it. As the frames slide past the stamps, the
// delay then traces a slow sawtooth, one frame high.
type phase struct {
	saving  time.Duration // near zero if frames are irregular or out of step
	samples [128]arrival  // a ring of stamps, each with the first frame that had it
	n       int
}

// observe takes a frame's time and newest stamp, the age that is worth covering, and the link's jitter.
func (p *phase) observe(latest arrival, period, age, jitter time.Duration) {
	if period <= 0 || period > slowestFrame {
		p.saving = 0
		return
	}
	if p.n > 0 && p.samples[(p.n-1)%len(p.samples)].stamp == latest.stamp {
		return
	}
	p.samples[p.n%len(p.samples)] = latest
	p.n++

	spare, travel := period, time.Duration(0)
	for _, s := range p.samples[:min(p.n, len(p.samples))] {
		ago := latest.at - s.at
		if ago > lookAhead {
			continue
		}
		// Expect the phase to slide on as it has. What is far off can still be climbed to.
		slide := modulo(latest.transit()-s.transit()+period/2, period) - period/2
		climb := scale(max(0, ago-lookAhead/8), gentleWarp)
		spare = min(spare, modulo(age-latest.transit()-slide, period)+climb)
		if slide.Abs() < period/8 { // more may be a pattern that repeats, as 40 Hz makes on 60
			travel = max(travel, slide.Abs())
		}
	}
	most := max(scale(travel, float64(sweep/lookAhead)), jitter-steadyJitter)
	p.saving = max(0, min(spare-phaseMargin, most))
}

func modulo(d, period time.Duration) time.Duration { return (d%period + period) % period }
