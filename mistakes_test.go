package netlerp_test

import (
	"fmt"
	"testing"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/standin"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netlerptest"
)

type (
	misspelt struct {
		Pos point `net:"place"`
	}
	// Each kind costs seconds to compile, so this one has several mistakes.
	muddled struct {
		Items  []int
		Jump   bool         `net:"press"`
		Number int          `net:"key" wire:"-"`
		Car    netclient.ID `net:"carrier"`
	}
	walker struct {
		Pos, Vel point
		Health   int
	}
)

func TestAWrongDeclarationIsRefusedWithTheFieldAndTheRemedy(t *testing.T) {
	type game = *netlerp.Game
	buffer := standin.NewComponent[components.InterpolationBuffer[walker]]()
	pos, vel, health := standin.NewComponent[point](), standin.NewComponent[point](), standin.NewComponent[int]()
	var unmade *standin.Component[int]
	muddle := func(g game) { netlerp.NewKind[muddled](g) }
	idle := func(netlerp.World, *ship, keys) {}

	for want, declare := range map[string]func(game){
		`misspelt.Pos has the tag net:"place": want one of [position`:  func(g game) { netlerp.NewKind[misspelt](g).Circle(1) },
		`misspelt.Pos has the tag`:                                     func(g game) { netlerp.NewEvent[misspelt](g) },
		`muddled.Items is a []int, which cannot be sent: use an array`: muddle,
		`muddled.Jump is tagged net:"press"`:                           muddle,
		`muddled.Number is a key, and so must be sent`:                 muddle,
		`muddled.Car is tagged net:"carrier", but rides nothing`:       muddle,
		`refer to an entity by a donburi.Entity`:                       func(g game) { netlerp.NewCommand[*standin.Entry](g) },
		`walker has a shape or Physics, but no position`:               func(g game) { netlerp.Bind(g, buffer, pos, vel, health).Circle(1) },
		`ship has a shape with no size`:                                func(g game) { netlerp.NewKind[ship](g).Box(0, 0, 1, 0) },
		`Rates(60, 25): the ticks must be a multiple`:                  func(g game) { g.Rates(60, 25) },
		`walker.Health has no component: give Bind one for each field`: func(g game) { netlerp.Bind(g, buffer, pos, vel) },
		`walker.Health has no component`:                               func(g game) { netlerp.Bind(g, buffer, pos, vel, unmade) },
		`walker.Vel is a struct { X float64; Y float64 }, but component 2 after the buffer holds a int`: func(g game) {
			netlerp.Bind(g, buffer, pos, health, vel)
		},
		`walker.Vel has the same component as netlerp_test.walker.Pos`: func(g game) { netlerp.Bind(g, buffer, pos, pos, health) },
		`walker has 3 fields, and Bind was given 4 components`:         func(g game) { netlerp.Bind(g, buffer, pos, vel, health, health) },
		`declare netlerp.UseECS(game, donburi.NewWorld)`:               func(g game) { netlerp.Bind(g, buffer, pos, vel, health) },
		`ship cannot ride a netlerp_test.star: tag one reference`: func(g game) {
			netlerp.Attach(netlerp.NewKind[ship](g), netlerp.NewKind[star](g), func(s ship, _ star) ship { return s })
		},
		`a game has one input`: func(g game) {
			ships := netlerp.NewKind[ship](g)
			netlerp.NewInput(ships, idle)
			netlerp.NewInput(ships, idle)
		},
	} {
		g := netlerp.NewGame("wrong/1")
		declare(g)
		_, err := g.Play(netlerp.Rules{}, netlerp.Options{})
		testkit.Error(t, err, want)
		_, err = g.Serve(netlerp.Rules{}, netlerp.Options{Host: "127.0.0.1:0"})
		testkit.Error(t, err, want)
	}
}

func TestAFaultInTheProgramPanicsAndSaysWhy(t *testing.T) {
	d, other := newDuel(), newDuel()
	netlerptest.Run(t, d.Game, d.rules, "lan", 1, func(t *testing.T, m *netlerptest.Match) { //nolint:thelper // it is the test itself
		for want, call := range map[string]func(){
			"declared in another game":   func() { other.ships.Me(m.Server) },
			"after its game has started": func() { netlerp.NewKind[ship](d.Game) },
			"has no shape to hit":        func() { d.stars.Hit(m.Server, point{}, point{X: 1}) },
			"no input steers":            func() { d.stars.Control(nil, nil) },
		} {
			func() {
				defer func() { testkit.Error(t, fmt.Errorf("%v", recover()), want) }()
				call()
			}()
		}
	})
}
