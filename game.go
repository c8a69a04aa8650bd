package netlerp

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/netlerp/netlerp/internal/fields"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/wire"
)

const (
	defaultTickRate     = 60
	defaultSnapshotRate = 30
	maxTickRate         = 1000
)

// A Game lists what crosses the network. Declare it and its parts in
// package-level variables, in a package that both ends share. It holds no
// entities, so any number of servers and clients can use it.
//
// It takes up to 32 declarations, and the first Run, Play or Serve ends them.
type Game struct {
	schema       *online.Schema
	tickRate     int
	snapshotRate int
	ecs          *ecsOfGame // nil without UseECS
	declarations []declaration
	hasInput     bool
	mistakes     []error

	started bool
	start   func() error // runs once
}

// A declaration is a kind, an input, a value, an event or a command.
type declaration interface {
	// prepare runs once, when the whole game has been declared.
	prepare()
	// serve and join make what one end keeps for the declaration; see [stateOf].
	serve(*Server) (state any, err error)
	join(*Client) (state any, err error)
}

// NewGame returns a game with nothing declared. A server refuses clients whose
// declarations or name differ, so change the name, from "tag/1" to "tag/2", when only the rules do.
func NewGame(name string) *Game {
	g := &Game{schema: online.NewSchema(name), tickRate: defaultTickRate, snapshotRate: defaultSnapshotRate}
	g.start = sync.OnceValue(g.prepare)
	return g
}

// Rates sets the ticks and the snapshots in a second, and returns g. The defaults are 60 and 30.
func (g *Game) Rates(ticks, snapshots int) *Game {
	if snapshots < 1 || ticks < snapshots || ticks > maxTickRate || ticks%snapshots != 0 {
		g.refuse(fmt.Errorf("Rates(%d, %d): the ticks must be a multiple of the snapshots, and at most %d", ticks, snapshots, maxTickRate))
		return g
	}
	g.tickRate, g.snapshotRate = ticks, snapshots
	return g
}

// Tick is the time that one tick covers.
func (g *Game) Tick() time.Duration { return time.Second / time.Duration(g.tickRate) }

func (g *Game) prepare() error {
	g.started = true
	for _, d := range g.declarations {
		d.prepare()
	}
	return errors.Join(g.mistakes...)
}

// refuse notes a mistake in a declaration, unless err is nil.
func (g *Game) refuse(err error) {
	if err != nil {
		g.mistakes = append(g.mistakes, err)
	}
}

// declared is what every declaration has.
type declared struct {
	game  *Game
	index int
	name  string // of its type
}

// declare adds a declaration whose values are of type T.
func declare[T any](g *Game, d declaration) declared {
	name := reflect.TypeFor[T]().String()
	if g.started {
		panic(fmt.Sprintf("netlerp: %s is declared after its game has started: declare it in a package-level variable", name))
	}
	g.refuse(checkPlain[T]())
	g.declarations = append(g.declarations, d)
	return declared{g, len(g.declarations) - 1, name}
}

// checkPlain reports a field of T that cannot be sent.
func checkPlain[T any]() error {
	all, _ := fields.Of(reflect.TypeFor[T]()) // a wrong tag is reported where it matters
	for _, f := range all {
		switch kind := f.Type.Kind(); {
		case f.Unsent:
		case kind == reflect.Pointer || kind == reflect.Interface:
			return fmt.Errorf(`%s is a %v, which cannot be sent: refer to an entity by a donburi.Entity or a netclient.ID, or tag the field wire:"-"`, f.Path, f.Type)
		case kind == reflect.Slice || kind == reflect.Map:
			return fmt.Errorf(`%s is a %v, which cannot be sent: use an array or a kind of its own, or tag the field wire:"-"`, f.Path, f.Type)
		}
	}
	_, err := wire.Struct[T]()
	return err
}

// channel is the declaration's name in the schema. The number lets two have one type.
func (d *declared) channel() string { return fmt.Sprintf("%d %.40s", d.index, d.name) }
