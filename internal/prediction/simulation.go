package prediction

import (
	"fmt"
	"math/bits"
	"time"
)

// Config is netclient.PredictorConfig, checked and with its defaults filled in.
type Config struct {
	Tick, HalfLife, Backlog time.Duration
	NewestInput             bool
}

// Host is what a simulation needs of its client.
type Host interface {
	// Clock returns the count of connections, the local time and the server's pace.
	Clock() (epoch int, now time.Duration, pace float64)
	// FrameTime is the local time of the frame that is being drawn.
	FrameTime() time.Duration
	// Count adds to the client's figures.
	Count(Counts)
}

// Counts are changes to a client's figures.
type Counts struct {
	Corrections, Resyncs, Dropped, PendingInputs int
	CorrectionSize                               float64 // with a correction
}

// Simulation is the ticks that a player shares with its groups, effects and
// targets. They count from 0 and never go back, while input numbers and server times may jump.
type Simulation struct {
	host    Host
	config  Config
	backlog int // in ticks
	history int // how many ticks are kept; a power of two
	epoch   int

	player    player
	parts     []part      // the player's, and then the groups'
	effects   []effectLog // of each type
	recorders []func(tick int)
	notices   []func() // each runs the callbacks that are due, which may call the predictor

	newest    int           // the last tick simulated
	at        int           // the tick whose step is running, or else newest
	base      int           // the last tick that the server has confirmed
	lastBase  int           // base, at the end of the last replay
	lastBasis int           // no member of a group has the server's state for a later tick
	origin    time.Duration // the server time of tick 0

	active     bool // the step runs: the server has the entity, and is taking inputs
	stepping   bool // the game's step function is running
	replaying  bool
	retracting bool // an effect that is announced is one that did not happen

	outcome outcome // of the last replay

	inputs   inputLog
	timing   timing
	schedule schedule
	cursor   cursor
	err      error
}

// player is a Player of any state and input.
type player interface {
	part
	// step runs the game's step with a tick's input.
	step(tick int)
	// firstTick is the one at which the controlled entity began, or false if the server has no such entity.
	firstTick() (int, bool)
}

// part is entities that are rolled back together with the others.
type part interface {
	// hear reads the server's newest states, and returns the oldest tick that has
	// a new one, or never. again says that an earlier part has had one.
	hear(now time.Duration, again bool) (oldest int)
	// rewind begins a replay from a tick.
	rewind(tick int)
	// takeBases puts the server's states for a tick in place of those that its step has left.
	takeBases(tick int)
	// record keeps the states of a tick.
	record(tick int)
	// settle ends a replay, and adds to the simulation's outcome.
	settle()
	// skip tells the pictures of ticks that took no time.
	skip(d time.Duration)
	// release begins to give the entities back to the delayed picture.
	release()
	// clear forgets them, for another connection's IDs mean other entities.
	clear()
}

func newSimulation(host Host, config Config, p player) Simulation {
	backlog := int(config.Backlog / config.Tick)
	history := 1 << bits.Len(uint(backlog+2*maxLag))
	return Simulation{
		host: host, config: config, backlog: backlog, history: history,
		player: p, parts: []part{p},
		inputs: inputLog{ring: make([]inputNumber, history)}, schedule: schedule{tick: config.Tick},
	}
}

// reconcile replays the prediction from the server's newest states, if there
// are new ones. It returns the local time and the server's pace.
func (s *Simulation) reconcile() (now time.Duration, pace float64) {
	if s.stepping {
		return 0, 0
	}
	epoch, now, pace := s.host.Clock()
	if epoch != s.epoch {
		s.epoch = epoch
		for _, p := range s.parts {
			p.clear()
		}
	}
	from, run := never, s.inputs.runFrom
	for _, p := range s.parts {
		from = min(from, p.hear(now, from != never))
	}
	if from != never {
		s.replay(from, s.active && s.inputs.runFrom == run)
	}
	s.notify()
	return now, pace
}

// replay goes back to a tick and runs every step since, taking the server's
// states on the way. If predicting, a different result counts as a correction.
func (s *Simulation) replay(from int, predicting bool) {
	_, heard := s.player.firstTick()
	if s.active = heard && !s.inputs.waiting; !s.active {
		from = s.newest
	}
	s.at, s.replaying = from, true
	for _, e := range s.effects {
		e.rewind(from)
	}
	for _, p := range s.parts {
		p.rewind(from)
	}
	for tick := from + 1; tick <= s.newest; tick++ {
		s.simulate(tick)
	}
	s.replaying, s.lastBase = false, s.base

	s.outcome = outcome{}
	for _, p := range s.parts {
		p.settle()
	}
	if s.outcome.corrected && predicting && s.active {
		s.host.Count(Counts{Corrections: 1, CorrectionSize: s.outcome.size})
	}
}

// advance runs one new tick, whose input the player has kept, and returns that input's number.
func (s *Simulation) advance() uint32 {
	for _, record := range s.recorders {
		record(s.newest + 1)
	}
	s.newest++
	s.inputs.add(s.newest, s.backlog, s.schedule.gained)
	s.simulate(s.newest)
	return s.inputs.seq
}

// simulate runs the step of a tick, new or replayed, and records the states that it leaves.
func (s *Simulation) simulate(tick int) {
	if s.at = tick; s.active {
		s.stepping = true
		s.player.step(tick)
		s.stepping = false
	}
	if tick <= max(s.base, s.lastBasis) {
		for _, p := range s.parts {
			p.takeBases(tick)
		}
	}
	for _, p := range s.parts {
		p.record(tick)
	}
}

func (s *Simulation) notify() {
	for _, notice := range s.notices {
		notice()
	}
}

// oldest is the first tick that a replay can start from.
func (s *Simulation) oldest() int {
	born, _ := s.player.firstTick()
	return min(s.base, max(born, s.inputs.runFrom-1, s.newest-s.backlog))
}

// Time is the server time at the end of the step that is running, or else of the newest.
func (s *Simulation) Time() time.Duration { return s.timeOf(s.at) }

func (s *Simulation) timeOf(tick int) time.Duration {
	return s.origin + time.Duration(tick)*s.config.Tick
}

// ticksIn is the nearest whole number of ticks, within what an int of 32 bits holds.
func (s *Simulation) ticksIn(d time.Duration) int {
	const most = 1 << 24
	return int(max(-most, min(d.Round(s.config.Tick)/s.config.Tick, most)))
}

// gap is how far the prediction is ahead of a stream's playhead, if it has one.
func (s *Simulation) gap(playhead time.Duration, playing bool) time.Duration {
	if !playing {
		return 0
	}
	return min(s.timeOf(s.newest)-playhead, 2*s.config.Backlog)
}

// Err returns the first problem since it was last called, or nil.
func (s *Simulation) Err() error {
	err := s.err
	s.err = nil
	return err
}

func (s *Simulation) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("netclient: "+format, args...)
	}
}

// drop counts something that is left out, and says why.
func (s *Simulation) drop(format string, args ...any) {
	s.fail(format, args...)
	s.host.Count(Counts{Dropped: 1})
}

// outbox holds what a callback is to be told, until it is safe to call one.
type outbox[T any] struct {
	items []T
	next  int
}

func (o *outbox[T]) put(item T) { o.items = append(o.items, item) }

// take returns the oldest item. The callback that is given it may put and take others.
func (o *outbox[T]) take() (item T, ok bool) {
	if o.next == len(o.items) {
		o.items, o.next = o.items[:0], 0
		return item, false
	}
	o.next++
	return o.items[o.next-1], true
}
