package netlerp

import (
	"fmt"
	"reflect"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
)

// An Input is what a player does, of type I, to the entity that they control, whose state is an S.
type Input[S, I any] struct {
	declared
	channel    *online.Input[I]
	references references[I]

	// These hide the type of the kind's entities.
	controls    func(*Player) bool
	markStepped func(*Player)
	serverStep  func(*Server, *Player, I)
	newDriver   func(*Client) (*driver[S, I], error)
}

// NewInput declares the game's input, and its step: one tick of the entity that
// [Kind.Control] has given a player. The server runs the step for each player in
// each tick, with a stand-in for an input that is late. The player's client runs
// it at once, on its own world, and again whenever a snapshot corrects it.
//
// So the step may depend only on the world and on its arguments, and what it must
// remember must be in a field that is sent. On a client it may change the player's
// entity and those of [Kind.Predict], and add entities that have keys. It sees the
// other entities as they are drawn, and the next Render undoes any change to them.
// For a sound or a particle, use [Event.Announce], or each replay makes another.
//
// An input says what is held down, in up to 200 bytes, and is not to be trusted.
// A bool tagged net:"press" is true in exactly one step for each press of its key.
func NewInput[I, S any, R comparable](steers *Kind[S, R], step func(w World, me R, input I)) *Input[S, I] {
	g := steers.game
	in := new(Input[S, I])
	in.declared = declare[I](g, in)
	in.channel = online.DeclareInput[I](steers.stream, in.declared.channel(), nil)
	if g.hasInput || step == nil {
		g.refuse(fmt.Errorf("%s: a game has one input, which needs a step: put all the controls in one struct", in.name))
	}
	g.hasInput, steers.steered = true, true

	in.controls = func(p *Player) bool {
		_, ok := steers.Of(p)
		return ok
	}
	in.markStepped = func(p *Player) {
		if r := steers.source(p.server).byID[p.entity]; r != nil {
			r.steppedAt = p.server.ticks
		}
	}
	in.serverStep = func(s *Server, p *Player, input I) {
		if me, ok := steers.Of(p); ok {
			in.references.toEntities(&s.end, &input)
			step(s, me, input)
		}
	}
	in.newDriver = func(c *Client) (*driver[S, I], error) { return newDriver(in, steers.replica(c), step) }
	return in
}

func (in *Input[S, I]) prepare() {
	in.references = referencesIn[I](in.game)
	in.channel.WithConfig(netserver.InputConfig{Tick: in.game.Tick(), StandIn: true})
	all, err := fields.Of(reflect.TypeFor[I]())
	in.game.refuse(err)
	var presses []func(*I) *bool
	for _, f := range fields.With(all, fields.Press) {
		presses = append(presses, func(input *I) *bool { return fields.At[bool](input, f.Offset) })
	}
	if presses != nil {
		in.channel.WithPresses(presses...)
	}
}

// Set says what the player is holding down, until the next Set. Call it before [Client.Update].
func (in *Input[S, I]) Set(c *Client, input I) {
	in.references.toIDs(&c.end, &input)
	stateOf[*driver[S, I]](c, &in.declared).held = input
}

// Predictor is a client's predictor, for what package netclient offers besides.
func (in *Input[S, I]) Predictor(c *Client) *netclient.Predictor[S, I] {
	return stateOf[*driver[S, I]](c, &in.declared).predictor
}

// A dispatcher takes a server's inputs to the step.
type dispatcher[S, I any] struct {
	*Input[S, I]
	server *Server
	due    []dueInput[I]
}

type dueInput[I any] struct {
	player *Player
	input  I
}

// anyDispatcher is a dispatcher of any input, as the server's tick drives it.
type anyDispatcher interface {
	collect()
	stepAll()
	assign()
}

func (in *Input[S, I]) serve(s *Server) (any, error) {
	s.inputs = &dispatcher[S, I]{Input: in, server: s}
	return nil, nil
}

// collect takes this tick's inputs, and with them what each player saw.
func (d *dispatcher[S, I]) collect() {
	d.due = d.due[:0]
	for _, p := range d.server.players {
		for input := range d.channel.Due(p.Peer) {
			p.view = input.View
			d.markStepped(p)
			d.due = append(d.due, dueInput[I]{p, input.Value})
		}
	}
}

func (d *dispatcher[S, I]) stepAll() {
	for _, due := range d.due {
		d.server.begin(due.player)
		d.serverStep(d.server, due.player, due.input)
		d.server.finish()
	}
}

// assign tells each client which entity it controls.
func (d *dispatcher[S, I]) assign() {
	for _, p := range d.server.players {
		if d.controls(p) {
			d.channel.Assign(p.Peer, p.entity)
		} else {
			d.channel.Unassign(p.Peer)
		}
	}
}
