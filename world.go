package netlerp

import (
	"fmt"
	"time"
)

// A World is one end's copy of the game: a [*Server] or a [*Client]. Code that
// runs at both ends takes a World, and keeps what only the server may decide behind
//
//	if s, ok := w.(*netlerp.Server); ok { ... }
type World interface {
	// Time is the server's clock. In a step it is the same at both ends, so both
	// can put a lift at liftAt(w.Time()). Elsewhere on a client it is the time drawn.
	Time() time.Duration

	base() *end
}

// An end is what a server and a client have in common.
type end struct {
	game     *Game
	ecs      any         // the game's own world; nil without UseECS
	states   []any       // by declaration
	bound    []referable // the kinds whose entities are in ecs
	report   func(error) // of trouble that ends no game
	stepping bool        // a player's step or a Move is running
}

func newEnd(g *Game, o *Options) end {
	e := end{game: g, report: o.reporter()}
	if g.ecs != nil {
		e.ecs = g.ecs.newWorld()
	}
	return e
}

func (e *end) base() *end { return e }

// check reports err, unless it is nil.
func (e *end) check(err error) {
	if err != nil {
		e.report(err)
	}
}

// stateOf returns what an end keeps for a declaration.
func stateOf[T any](w World, d *declared) T {
	e := w.base()
	if e.game != d.game {
		panic(fmt.Sprintf("netlerp: %s is declared in another game", d.name))
	}
	return e.states[d.index].(T)
}
