package motion

import (
	"math"
	"time"
)

// wildRatio is how many times longer than the next a step must be to count as bad data.
const wildRatio = 1000

// Sample is an entity's position at one server time.
type Sample struct {
	Time      time.Duration
	Position  Vec
	Teleports uint8
	Model     Model // how to guess from this sample on
}

// End returns the sample that says that an entity is gone by time t. It then
// waits at its last position, as it does before a teleport.
func End(t time.Duration) Sample { return Sample{Time: t, Position: Vec{math.NaN(), math.NaN()}} }

func (s *Sample) equals(o *Sample) bool {
	return s.Teleports == o.Teleports && s.Position == o.Position || !s.Position.usable() && !o.Position.usable()
}

// seconds is quicker than [time.Duration.Seconds], which divides twice.
func seconds(d time.Duration) float64 { return float64(d) * 1e-9 }

// samples are in time order.
type samples []Sample

// upTo returns the index of the last sample at or before t, or -1.
func (s samples) upTo(t time.Duration) int {
	i := len(s) - 1
	for i >= 0 && s[i].Time > t {
		i--
	}
	return i
}

// step is the movement from sample i to the next.
func (s samples) step(i int) Vec { return s[i+1].Position.sub(s[i].Position) }

// gap is the seconds from sample i to the next.
func (s samples) gap(i int) float64 { return seconds(s[i+1].Time - s[i].Time) }

// velocity is the mean from sample i to the next.
func (s samples) velocity(i int) Vec { return s.step(i).scale(1 / s.gap(i)) }

// acceleration is that of the parabola through sample i and its two neighbours.
func (s samples) acceleration(i int) Vec {
	before, after := s.gap(i-1), s.gap(i)
	return s.step(i).scale(before).sub(s.step(i - 1).scale(after)).scale(2 / (before * after * (before + after)))
}

// speed is the mean over all of the samples.
func (s samples) speed() float64 {
	distance := 0.0
	for i := range len(s) - 1 {
		distance += s.step(i).length()
	}
	if distance == 0 {
		return 0
	}
	return distance / seconds(s[len(s)-1].Time-s[0].Time)
}

// joined reports whether the entity travelled from sample i to the next.
func (s samples) joined(i int) bool {
	return s[i].Teleports == s[i+1].Teleports && s[i].Position.usable() && s[i+1].Position.usable()
}

// wild reports whether the step after sample i came back from a wild position:
// it dwarfs the next step. So does the last step before a stop, but that one
// does not end where the step before it began.
func (s samples) wild(i int) bool {
	if i+2 >= len(s) {
		return false
	}
	step, next := s.step(i), s.step(i+1)
	small := step.dot(step) / (wildRatio * wildRatio)
	switch {
	case !(next.dot(next) < small):
		return false
	case next != Vec{}:
		return true
	case i == 0:
		return false
	}
	net := s[i+1].Position.sub(s[i-1].Position)
	return net.dot(net) < small
}

// runStart returns the first sample of the unbroken movement that leads to sample i.
func (s samples) runStart(i int) int {
	known := s[:min(i+2, len(s))]
	for i > 0 && known.joined(i-1) && !known.wild(i-1) {
		i--
	}
	return i
}
