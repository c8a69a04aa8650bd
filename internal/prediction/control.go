package prediction

import (
	"slices"
	"time"
)

// control is a player's entity, and its hold on it.
type control[S any] struct {
	entity[S]
	id       ID
	wanted   bool // the game has asked for id
	held     bool // and the server has not taken it away
	rendered bool // the render system writes it
	delayed  S    // where it was drawn when the hold began
	version  int  // of the store, as last read
	// forget drops the player's inputs and the entity's state.
	forget func()
}

// Control makes an entity local and predicts it, releasing any other.
func (c *control[S]) Control(id ID) {
	if !c.wanted || c.id != id {
		c.release()
		c.rules.sim.reconcile()
		c.id, c.wanted = id, true
		c.rules.stream.controls = append(c.rules.stream.controls, c)
	}
	c.followServer()
}

// Release gives the entity back to the server, with those of every group.
func (c *control[S]) Release() {
	for _, p := range c.rules.sim.parts {
		p.release()
	}
}

func (c *control[S]) release() {
	stream := c.rules.stream
	stream.controls = slices.DeleteFunc(stream.controls, func(other *control[S]) bool { return other == c })
	c.wanted = false
	c.letGo()
}

// followServer holds the entity that the game wants, for as long as the server lets it.
func (c *control[S]) followServer() {
	switch allowed := c.wanted && !c.rules.stream.withholds(c.id); {
	case allowed == c.held || c.rules.sim.stepping:
	case allowed:
		c.take()
	default:
		c.letGo()
	}
}

// take makes the entity local. If it was drawn as a remote one, it fades from there.
func (c *control[S]) take() {
	sim, stream := c.rules.sim, c.rules.stream
	delayed, drawn := stream.Picture.Delayed(c.id)
	if drawn {
		for _, p := range stream.appendGroups(stream.appendReleased(nil)) {
			if p.ID == c.id {
				delayed = stream.Over(&p, delayed)
			}
		}
	}
	sim.inputs.numberAfter(stream.lastInputFor(c.id))
	stream.released = slices.DeleteFunc(stream.released, func(r released[S]) bool { return r.id == c.id })
	stream.Store.SetLocal(c.id, true)
	c.held, c.delayed = true, delayed
	c.handover.finish(!drawn || sim.config.HalfLife < 0)
}

// letGo makes the entity remote again, unless another player has taken it over.
func (c *control[S]) letGo() {
	sim, stream := c.rules.sim, c.rules.stream
	if c.held {
		drawn, present := c.drawnInFrame()
		if c.held = false; stream.holder(c.id) == nil {
			stream.Store.SetLocal(c.id, false)
			if present && sim.config.HalfLife > 0 {
				stream.fadeOut(sim, c.id, drawn)
			}
		}
	}
	c.forget()
}

// State returns the simulated state, or false while the server has no such entity.
func (c *control[S]) State() (S, bool) {
	c.followServer()
	c.rules.sim.reconcile()
	return c.state, c.present
}

// Drawn returns the state to draw, in its seat if it rides.
func (c *control[S]) Drawn() (S, bool) {
	c.followServer()
	drawn, present := c.drawnInFrame()
	if riders := c.rules.stream.Riders; riders != nil && present {
		if seated, ok := riders.Draw(c.id); ok {
			return seated, true
		}
	}
	return drawn, present
}

// drawnInFrame is drawn, but reports false while the entity is of the next room and the frame is not.
func (c *control[S]) drawnInFrame() (S, bool) {
	drawn, present := c.drawn()
	return drawn, present && !c.rules.stream.Picture.Overtaken()
}

func (c *control[S]) drawn() (S, bool) {
	sim, stream := c.rules.sim, c.rules.stream
	if sim.reconcile(); !c.present {
		return c.state, false
	}
	drawn := c.draw(sim.gap(stream.Store.Playhead()), true)
	return stream.Over(&drawn, c.delayed), true
}

// SetRendered says whether [Stream.Rendered] lists the entity.
func (c *control[S]) SetRendered(on bool) { c.rendered = on }

// Snap makes the picture jump to the tick that is being simulated.
func (c *control[S]) Snap() { c.snap(c.rules.sim.at) }

// holder returns the last player to take an entity, or nil.
func (s *Stream[S]) holder(id ID) *control[S] {
	for _, c := range slices.Backward(s.controls) {
		if c.held && c.id == id {
			return c
		}
	}
	return nil
}

// Controlled returns an entity as its player draws it, before it is moved to a seat.
func (s *Stream[S]) Controlled(id ID) (state S, ok bool) {
	if c := s.holder(id); c != nil {
		return c.drawn()
	}
	return state, false
}

// Renders reports whether an entity is one that Rendered yields.
func (s *Stream[S]) Renders(id ID) bool {
	c := s.holder(id)
	return c != nil && c.rendered
}

// Rendered yields the controlled entities that the render system is to write.
func (s *Stream[S]) Rendered(yield func(ID, S) bool) {
	for i := 0; i < len(s.controls); i++ { //nolint:intrange // the game may release one
		if c := s.controls[i]; c.rendered {
			if state, ok := c.Drawn(); ok && !yield(c.id, state) {
				return
			}
		}
	}
}

// lastInputFor is the number after which a new player of an entity must begin, or 0.
// Inputs up to it may still be on their way, from a lobby or the last match.
func (s *Stream[S]) lastInputFor(id ID) uint32 {
	latest, _, _ := s.Store.Latest(id)
	anotherPlayer := s.holder(id) == nil && slices.ContainsFunc(s.controls, func(c *control[S]) bool { return c.held })
	if anotherPlayer && latest.Ack == 0 {
		return 0
	}
	return s.highestInput()
}

// released is an entity that fades from where its player last drew it.
type released[S any] struct {
	id              ID
	state           S
	life, teleports uint8
	sim             *Simulation
	gap             time.Duration // between state and the playhead
	epoch           int
	handover        handover
}

func (s *Stream[S]) fadeOut(sim *Simulation, id ID, drawn S) {
	latest, _, _ := s.Store.Latest(id)
	r := released[S]{
		id: id, state: drawn, life: latest.Life, teleports: latest.Teleports,
		sim: sim, gap: sim.gap(s.Store.Playhead()), epoch: s.Store.Epoch(),
	}
	r.handover.finish(true)
	s.released = append(s.released, r)
}

func (s *Stream[S]) appendReleased(dst []Predicted[S]) []Predicted[S] {
	s.released = slices.DeleteFunc(s.released, func(r released[S]) bool {
		latest, _, _ := s.Store.Latest(r.id)
		return r.handover.delayed() || r.epoch != s.Store.Epoch() || latest.Life != r.life || latest.Teleports != r.teleports
	})
	for i := range s.released {
		r := &s.released[i]
		dst = append(dst, Predicted[S]{ID: r.id, State: r.state, Weight: r.handover.move(r.sim.host.FrameTime(), r.gap, false)})
	}
	return dst
}
