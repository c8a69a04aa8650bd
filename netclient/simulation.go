package netclient

import (
	"fmt"
	"math/bits"
	"time"

	"github.com/netlerp/netlerp/internal/playback"
	"github.com/netlerp/netlerp/internal/prediction"
)

// simulation is what a predictor shares with its groups: the ticks. They count
// from 0 and never go back, while input numbers and server times may jump.
type simulation struct {
	client    *Client
	config    PredictorConfig
	backlog   int // in ticks
	history   int // how many ticks are kept
	groups    []anyGroup
	reconcile func()

	newest int           // the last tick simulated
	at     int           // the tick whose step is running, or else newest
	base   int           // the last tick that the server has confirmed
	origin time.Duration // the server time of tick 0

	active    bool // the step runs: the server has the entity, and is taking inputs
	stepping  bool // the game's step function is running
	replaying bool

	schedule prediction.Schedule
	cursor   prediction.Cursor
	err      error
}

func newSimulation(c *Client, config PredictorConfig, reconcile func()) simulation {
	backlog := int(config.Backlog / config.Tick)
	return simulation{
		client: c, config: config, reconcile: reconcile,
		backlog: backlog, history: 1 << bits.Len(uint(backlog+2*prediction.MaxLag)),
		schedule: prediction.Schedule{Tick: config.Tick},
	}
}

func (s *simulation) timeOf(tick int) time.Duration {
	return s.origin + time.Duration(tick)*s.config.Tick
}

// ticksIn is the nearest whole number of ticks, within what an int of 32 bits holds.
func (s *simulation) ticksIn(d time.Duration) int {
	const most = 1 << 24
	return int(max(-most, min(d.Round(s.config.Tick)/s.config.Tick, most)))
}

// gap is how far the prediction is ahead of a stream's playhead, if it has one.
func (s *simulation) gap(playhead time.Duration, playing bool) time.Duration {
	if !playing {
		return 0
	}
	return min(s.timeOf(s.newest)-playhead, 2*s.config.Backlog)
}

// fail keeps a problem for [Predictor.Err].
func (s *simulation) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("netclient: "+format, args...)
	}
}

// predicted is one entity in a simulation.
type predicted[S any] struct {
	prediction.Track[S]
	handover prediction.Handover

	// Of the last state that the server sent, if there has been one:
	heard           bool
	time            time.Duration
	life, teleports uint8
}

// hear takes the server's state for a tick, unless it has a NaN.
func (e *predicted[S]) hear(sim *simulation, rules *prediction.Rules[S], r *playback.Record[S], at time.Duration, tick int) prediction.Change {
	if rules.Unusable(&r.State) {
		if at != e.time {
			sim.fail("the state of entity %d at %v has a NaN, and is left out of prediction", r.ID, at)
			sim.client.count(func(s *Stats) { s.Dropped++ })
		}
		e.time = at
		return prediction.Moved
	}
	change := prediction.Moved
	switch {
	case e.heard && r.Life != e.life:
		change = prediction.Reborn
	case e.heard && r.Teleports != e.teleports:
		change = prediction.Teleported
	}
	e.heard, e.time, e.life, e.teleports = true, at, r.Life, r.Teleports
	e.SetBasis(tick, &r.State, change)
	return change
}

// draw returns the entity as this frame shows it, on its way to or from the predicted timeline.
func (e *predicted[S]) draw(sim *simulation, gap time.Duration, wanted bool) prediction.Predicted[S] {
	now := sim.client.frame.now
	if sim.config.HalfLife < 0 {
		e.handover.Finish(wanted)
	}
	cursor := sim.cursor.Move(now, &sim.schedule, sim.newest)
	return prediction.Predicted[S]{State: e.Draw(cursor, now, sim.newest), Weight: e.handover.Move(now, gap, wanted)}
}
