package prediction

import "time"

// View is netclient.View.
type View struct {
	Time, From, To time.Duration
	Detail         [96]byte
}

// Player is a simulation with its step, its inputs and the entity that they steer.
type Player[S, I any] struct {
	control[S]
	Sim Simulation
	// Watch is told of each change of the entity's state. It may be nil.
	Watch func(before, after S)

	ownRules   rules[S]
	gameStep   func(S, I) S
	view       func() View
	inputRules *InputRules[I]

	values   []I    // by tick, in a ring
	views    []View // likewise
	sent     int    // the last tick that Unsent counted
	taps     taps[I]
	presses  Presses[I]
	tickedAt time.Duration // local time
}

// NewPlayer returns a player that controls nothing yet. view returns what is on screen.
func NewPlayer[S, I any](host Host, stream *Stream[S], view func() View, step func(S, I) S, same func(a, b S) bool, config Config) *Player[S, I] {
	p := &Player[S, I]{gameStep: step, view: view, inputRules: RulesFor[I](stream)}
	p.Sim = newSimulation(host, config, p)
	p.ownRules = rules[S]{sim: &p.Sim, stream: stream, same: same}
	p.values, p.views = make([]I, p.Sim.history), make([]View, p.Sim.history)
	p.taps.findFields()
	p.forget = p.clear
	p.clear()
	return p
}

// KeepUnsent sets the function that fills in the fields that the server does not send.
func (p *Player[S, I]) KeepUnsent(keep func(server, predicted S) S) { p.ownRules.keep = keep }

// Step takes one Update's input, runs the ticks that are due, and returns the state before and after.
func (p *Player[S, I]) Step(input I) (before, after S) {
	sim := &p.Sim
	sim.stepping, sim.retracting = false, false // in case the last step panicked
	p.presses.SetButtons(p.inputRules.Buttons)
	if p.followServer(); !p.held {
		p.presses.Note(input) // so that a key which is still held later is no new press
		p.presses.drop()
		return before, after
	}
	now, pace := sim.reconcile()
	p.catchUp(now)

	if round := p.inputRules.Round; round != nil {
		input = round(input)
	}
	if now-p.tickedAt > sim.config.Backlog { // as in a pause, whose presses are not meant for its end
		p.presses.drop()
	}
	if dropped := p.presses.Note(input); dropped {
		sim.drop("a press was dropped: %d of that button are waiting for a tick", maxPresses)
	}
	// An input that has changed may hold a press that the game has not declared.
	var patience time.Duration
	if changed := p.taps.note(input); changed && !p.presses.declared() {
		patience = sim.config.Backlog / 2
	}
	before = p.state
	for n := sim.schedule.due(now, sim.timing.pace.over(pace), patience); n > 0 && sim.hasRoom(); n-- {
		p.tickedAt = now
		p.advance(p.taps.take())
	}
	after = p.state
	sim.checkUpdateRate(now)
	sim.report()
	sim.notify()
	return before, after
}

// catchUp deals with time in which Step was not called, or the server ran past the prediction.
func (p *Player[S, I]) catchUp(now time.Duration) {
	sim := &p.Sim
	pause, frozen := sim.noteUpdate(now)
	if frozen && (sim.schedule.locked || !sim.inputs.waiting) {
		sim.host.Count(Counts{Resyncs: 1})
	}
	if sim.fellBehind(pause) {
		var guess I // at what the server stands in with
		if pause <= StandInRepeat {
			guess = p.values[p.slot(sim.newest)]
		}
		sim.leap(func() { p.advance(guess) })
	} else if frozen && !sim.inputs.waiting { // begin again from the server's state
		sim.restartInputs()
		sim.active, sim.timing.heard = false, false
		p.version = -1
		sim.reconcile()
	}
}

func (p *Player[S, I]) slot(tick int) int { return tick & (len(p.values) - 1) }

// advance runs one new tick.
func (p *Player[S, I]) advance(input I) {
	slot := p.slot(p.Sim.newest + 1)
	p.values[slot], p.views[slot] = p.presses.Give(input), p.view()
	p.rules.stream.NoteInput(p.Sim.advance())
}

// Unsent returns the ticks whose inputs the server still needs. If once is set,
// it leaves out those that it has returned with once before.
func (p *Player[S, I]) Unsent(once bool) (first, last int) {
	log, newest := &p.Sim.inputs, p.Sim.newest
	n := log.pending
	if p.presses.declared() { // the server wants the presses of an input that it has stood in for
		n = max(n, log.unreceived)
	}
	if log.waiting {
		n = min(n, Probes)
	}
	if once {
		n, p.sent = min(n, newest-p.sent), newest
	}
	return newest - n + 1, newest
}

// Input returns a tick's input. first says that it begins a packet.
func (p *Player[S, I]) Input(tick int, first bool) (seq uint32, resync bool, view *View, value I) {
	log := &p.Sim.inputs
	return log.at(tick).seq, log.at(tick).resync || first && log.waiting, &p.views[p.slot(tick)], p.values[p.slot(tick)]
}

func (p *Player[S, I]) step(tick int) {
	if p.presses.declared() && tick == p.Sim.base+1 {
		p.state = p.gameStep(p.state, p.withLatePresses(p.values[p.slot(tick)]))
	} else {
		p.state = p.gameStep(p.state, p.values[p.slot(tick)])
	}
	if p.Watch != nil {
		p.Watch(*p.at(tick - 1), p.state)
	}
}

// withLatePresses adds to an input the presses of the ticks that the server has
// stood in for and not yet received. It will apply those when they come.
func (p *Player[S, I]) withLatePresses(input I) I {
	sim := &p.Sim
	for late := sim.newest - sim.inputs.unreceived + 1; late <= sim.base; late++ {
		input = p.presses.merge(input, p.values[p.slot(late)])
	}
	return input
}

func (p *Player[S, I]) firstTick() (int, bool) { return p.born, p.heard }

func (p *Player[S, I]) hear(now time.Duration, _ bool) int {
	sim, snapshots := &p.Sim, p.rules.stream.Store
	version := snapshots.Version()
	if !p.held || version == p.version {
		return never
	}
	p.version = version
	r, at, ok := snapshots.Latest(p.id)
	if !ok {
		state := p.state
		p.reset(&p.ownRules)
		p.state = state
		sim.schedule.locked = false
		return sim.base
	}
	sim.acknowledge(acknowledgement{at, r.Ack, r.Received}, now)
	if p.entity.hear(&r, at, sim.base) != moved {
		p.handover.finish(true)
	}
	return sim.base
}

func (p *Player[S, I]) rewind(tick int) {
	if p.entity.rewind(tick); tick == p.basisTick {
		p.checkEffects()
	}
}

func (p *Player[S, I]) takeBases(tick int) {
	if tick == p.basisTick {
		p.takeBasis(&p.state)
		p.checkEffects()
	}
}

func (p *Player[S, I]) record(tick int) { *p.at(tick) = p.state }

// checkEffects holds the effects of the ticks that the server has just
// acknowledged against its state. Those ticks are never replayed.
func (p *Player[S, I]) checkEffects() {
	sim := &p.Sim
	if len(sim.effects) > 0 && !p.rules.same(p.replaced, p.state) {
		for _, e := range sim.effects {
			e.doubt()
		}
	}
	if p.Watch == nil {
		return
	}
	// What leads from the server's state to the predicted one did not happen,
	// and what leads the other way was missed.
	sim.stepping, sim.retracting = true, true
	p.Watch(p.state, p.replaced)
	sim.retracting = false
	p.Watch(p.replaced, p.state)
	sim.stepping = false
}

func (p *Player[S, I]) settle() {
	byRule := p.compare && p.present && p.rules.stream.Teleported(p.before, p.state)
	p.Sim.outcome.jumped = p.entity.settle(byRule)
}

func (p *Player[S, I]) clear() {
	p.reset(&p.ownRules)
	p.version = -1
	p.taps.clear()
	p.presses.drop()
	p.Sim.timing = timing{}
	p.Sim.active = false
	p.Sim.restartInputs()
	for _, e := range p.Sim.effects {
		e.clear()
	}
}
