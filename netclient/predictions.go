package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

// predictions is what a stream knows of its predictors and groups. It belongs to the game's goroutine.
type predictions[S any] struct {
	controllers map[ID]int              // how many predictors have each entity
	drawers     map[ID]func() (S, bool) // how the last of them to take it draws it
	groups      []*Group[S]             // that have members
	released    []released[S]
	spawns      uint32
	scratch     S // for the position function, so that no state escapes to the heap
}

// released is an entity that fades from where its predictor last drew it.
type released[S any] struct {
	id              ID
	state           S
	life, teleports uint8
	gap             time.Duration
	epoch           int
	handover        prediction.Handover
}

func (s *Stream[S]) rules(same func(a, b S) bool, config PredictorConfig) prediction.Rules[S] {
	s.shared.SetPredictions(s.appendPredicted)
	return prediction.Rules[S]{Tick: config.Tick, HalfLife: config.HalfLife, Blend: s.blend, Shift: s.shift, Same: same}
}

// control makes an entity local, and returns where it was drawn, if it was.
func (s *Stream[S]) control(id ID, draw func() (S, bool)) (drawn S, ok bool) {
	p := &s.predictions
	if drawn, ok = s.queue.Delayed(id); ok {
		for _, over := range s.appendPredicted(nil) {
			if over.ID == id {
				drawn = over.Over(drawn, s.blend)
			}
		}
	}
	if p.controllers == nil {
		p.controllers, p.drawers = map[ID]int{}, map[ID]func() (S, bool){}
	}
	p.controllers[id]++
	p.drawers[id] = draw
	p.released = slices.DeleteFunc(p.released, func(r released[S]) bool { return r.id == id })
	s.SetLocal(id, true)
	return drawn, ok
}

func (s *Stream[S]) controlled(id ID) bool { return s.predictions.controllers[id] > 0 }

// controlledState returns an entity as its predictor draws it, before it is moved to a seat.
func (s *Stream[S]) controlledState(id ID) (state S, ok bool) {
	if draw := s.predictions.drawers[id]; draw != nil {
		return draw()
	}
	return state, false
}

// release undoes control, and reports whether the entity is remote again. Another predictor may have taken it over.
func (s *Stream[S]) release(id ID) bool {
	p := &s.predictions
	if p.controllers[id]--; p.controllers[id] > 0 {
		return false
	}
	delete(p.controllers, id)
	delete(p.drawers, id)
	s.SetLocal(id, false)
	return true
}

// fadeOut draws a released entity on from a state that is gap ahead of the playhead.
func (s *Stream[S]) fadeOut(id ID, drawn S, gap time.Duration) {
	latest, _, _ := s.queue.Latest(id)
	r := released[S]{id: id, state: drawn, life: latest.Life, teleports: latest.Teleports, gap: gap, epoch: s.client.frame.epoch}
	r.handover.Finish(true)
	s.predictions.released = append(s.predictions.released, r)
}

func (s *Stream[S]) addGroup(g *Group[S]) {
	if p := &s.predictions; !slices.Contains(p.groups, g) {
		p.groups = append(p.groups, g)
	}
}

// appendPredicted lists what this frame draws from a prediction.
func (s *Stream[S]) appendPredicted(dst []prediction.Predicted[S]) []prediction.Predicted[S] {
	p, frame := &s.predictions, &s.client.frame
	p.released = slices.DeleteFunc(p.released, func(r released[S]) bool {
		latest, _, _ := s.queue.Latest(r.id)
		return r.handover.Delayed() || r.epoch != frame.epoch || latest.Life != r.life || latest.Teleports != r.teleports
	})
	for i := range p.released {
		r := &p.released[i]
		dst = append(dst, prediction.Predicted[S]{ID: r.id, State: r.state, Weight: r.handover.Move(frame.now, r.gap, false)})
	}
	for i := 0; i < len(p.groups); i++ { //nolint:intrange // a replay may add a group
		dst = p.groups[i].appendDrawn(dst)
	}
	p.groups = slices.DeleteFunc(p.groups, func(g *Group[S]) bool { return len(g.members) == 0 })
	return dst
}

func (s *Stream[S]) provisionalID() ID {
	s.predictions.spawns++
	return firstProvisional + ID(s.predictions.spawns)
}

func (s *Stream[S]) wasProvisional(id ID) bool {
	return id > firstProvisional && id <= firstProvisional+ID(s.predictions.spawns)
}

// lastInput is the number after which a new predictor of an entity must begin, or 0.
// Inputs up to it may still be on their way, from a lobby or the last match.
func (s *Stream[S]) lastInput(id ID) uint32 {
	latest, _, _ := s.queue.Latest(id)
	if anotherPlayer := len(s.predictions.controllers) > 0 && !s.controlled(id); anotherPlayer && latest.Ack == 0 {
		return 0
	}
	return s.shared.LastInput()
}
