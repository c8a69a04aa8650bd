package netclient

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

// basis is the server's word that a prediction stands on.
type basis struct {
	known           bool
	time            time.Duration
	life, teleports uint8
}

// word is the newest that a stream has heard of one entity.
type word[S any] struct {
	basis
	ack   uint32
	state S
	epoch int
	now   time.Duration // local time
}

func (s *Stream[S]) wordOn(id ID) word[S] {
	c := s.client
	c.lock()
	defer c.mu.Unlock()
	w := word[S]{epoch: c.epoch, now: c.now()}
	if e, at, ok := s.latest(id); ok {
		w.basis, w.ack, w.state = basis{true, at, e.Life, e.Teleports}, e.Ack, e.State
	}
	return w
}

// reconcile rebuilds the prediction on the server's newest word, if there is
// a new one. It returns the local time.
func (p *Predictor[S, I]) reconcile() time.Duration {
	w := p.stream.wordOn(p.id)
	if w.epoch != p.epoch {
		p.epoch = w.epoch
		p.forget()
	}
	if !p.controlling || w.basis == p.basis {
		return w.now
	}
	if !w.known { // the server has removed it
		p.basis = basis{}
		return w.now
	}
	jumped := !p.basis.known || p.waiting || w.life != p.basis.life || w.teleports != p.basis.teleports
	p.acknowledge(w.ack)

	predicted := p.state
	p.state, p.basis = w.state, w.basis
	if !p.waiting {
		for _, input := range p.history {
			p.state = p.step(p.state, input.Value)
		}
	}
	switch {
	case jumped:
		p.trail.restart(p.state)
	case !p.same(predicted, p.state):
		p.trail.correct(predicted, p.state, w.now)
		p.stream.client.count(func(s *Stats) { s.Corrections++ })
	}
	return w.now
}

// acknowledge drops the inputs up to ack.
func (p *Predictor[S, I]) acknowledge(ack uint32) {
	if serial.After(ack, p.seq) { // the entity has had another controller: number on from there
		p.seq, p.resync = ack, true
	}
	unbroken := len(p.history) == 0 || !serial.After(p.history[0].Seq, ack+1)
	if p.waiting && unbroken && !serial.After(p.waitUntil, ack) {
		p.waiting = false
	}
	p.history = slices.DeleteFunc(p.history, func(in Input[I]) bool { return !serial.After(in.Seq, ack) })
	p.report()
}
