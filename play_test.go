package netlerp_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netlerptest"
)

// These tests play a game with no ECS.

type ship struct {
	X, Y  float64 `net:"position"`
	Hits  int
	Shots uint8
	Wait  uint8
	Paint string `wire:"-"`
}

type star struct {
	X, Y   float64      `net:"position"`
	Owner  netclient.ID `net:"key"`
	Number uint8        `net:"key"`
}

type keys struct {
	X, Y       int8
	Fire, Warp bool
}

type point = struct{ X, Y float64 }

type duel struct {
	*netlerp.Game
	ships *netlerp.Kind[ship, *ship]
	stars *netlerp.Kind[star, *star]
	keys  *netlerp.Input[ship, keys]
	rules netlerp.Rules
}

// newDuel puts its players 100 apart in a row. They throw stars to the right.
func newDuel() *duel {
	d := &duel{Game: netlerp.NewGame("duel/1")}
	d.ships = netlerp.NewKind[ship](d.Game).Box(-5, -5, 10, 10)
	d.stars = netlerp.NewKind[star](d.Game).Move(d.fly)
	d.keys = netlerp.NewInput(d.ships, d.step)
	d.rules.Join = func(s *netlerp.Server, p *netlerp.Player) {
		d.ships.Control(p, d.ships.Add(s, ship{X: 100 * float64(p.ID()-1)}))
	}
	return d
}

func (d *duel) step(w netlerp.World, me *ship, in keys) {
	me.X += float64(in.X)
	me.Y += float64(in.Y)
	if in.Warp && me.Y < 500 {
		me.Y = 500
		d.ships.Teleport(w, me)
	}
	if me.Wait = max(me.Wait, 1) - 1; in.Fire && me.Wait == 0 {
		me.Wait = 20
		me.Shots++
		d.stars.Add(w, star{X: me.X, Y: me.Y, Owner: d.ships.ID(w, me), Number: me.Shots})
	}
}

func (d *duel) fly(w netlerp.World, s *star) bool {
	if target, hit := d.ships.Hit(w, point{s.X, s.Y}, point{s.X + 4, s.Y}); hit {
		target.Hits++
		return false
	}
	s.X += 4
	return s.X < 400
}

// run plays with two clients, and gives the test their ships in a world.
func (d *duel) run(t *testing.T, link string, test func(t *testing.T, m *netlerptest.Match, shipOf func(w netlerp.World, client int) *ship)) {
	t.Helper()
	netlerptest.Run(t, d.Game, d.rules, link, 2, func(t *testing.T, m *netlerptest.Match) {
		test(t, m, func(w netlerp.World, client int) *ship {
			me, _ := d.ships.Me(m.Clients[client])
			found, ok := d.ships.Find(w, d.ships.ID(m.Clients[client], me))
			testkit.Equal(t, "found the ship", ok, true)
			return found
		})
	})
}

func count[S any, R comparable](k *netlerp.Kind[S, R], w netlerp.World) (n int) {
	for range k.All(w) {
		n++
	}
	return n
}

func TestAPlayerMovesAtOnceAndOthersFollow(t *testing.T) {
	d := newDuel()
	d.run(t, "mobile", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) {
		ann, bob := m.Clients[0], m.Clients[1]
		d.keys.Set(ann, keys{Y: 1})
		m.Play(3 * d.Tick())
		testkit.Near(t, "ann's own y", shipOf(ann, 0).Y, 2, 1)
		testkit.Equal(t, "her y on the server", shipOf(m.Server, 0).Y, 0)

		m.Play(time.Second)
		d.keys.Set(ann, keys{})
		m.Play(2 * time.Second)
		y := shipOf(m.Server, 0).Y
		testkit.Near(t, "her y on the server", y, 63, 3)
		testkit.Near(t, "her own y", shipOf(ann, 0).Y, y, 0.01)
		testkit.Near(t, "her y for bob", shipOf(bob, 0).Y, y, 0.01)
	})
}

func TestAThrownStarIsOneEntityFromTheFirstFrame(t *testing.T) {
	d := newDuel()
	d.run(t, "mobile", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) {
		bob := m.Clients[1]
		var dressed []*star
		d.stars.Dress(bob, func(s *star) { dressed = append(dressed, s) }, nil)
		d.keys.Set(bob, keys{Fire: true})
		m.Play(3 * d.Tick())
		d.keys.Set(bob, keys{})
		x := 0.0
		m.Play(time.Second, func() {
			testkit.Equal(t, "stars", count(d.stars, bob), 1)
			testkit.Equal(t, "the star flies on", dressed[0].X > x, true)
			x = dressed[0].X
		})
		_, confirmed := d.stars.Find(m.Server, d.stars.ID(bob, dressed[0]))
		testkit.Equal(t, "it has the server's ID", confirmed, true)
		m.Play(2 * time.Second)
		testkit.Equal(t, "stars left", count(d.stars, bob), 0)
		testkit.Equal(t, "stars dressed", len(dressed), 1)
	})
}

func TestATeleportIsNotDrawnOnTheWay(t *testing.T) {
	d := newDuel()
	d.run(t, "wifi", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) {
		d.keys.Set(m.Clients[0], keys{Warp: true})
		m.Play(time.Second, func() {
			for _, c := range m.Clients {
				if y := shipOf(c, 0).Y; y != 0 && y != 500 {
					t.Fatalf("drawn at y %v, between 0 and 500", y)
				}
			}
		})
		testkit.Equal(t, "y", shipOf(m.Clients[1], 0).Y, 500)
	})
}

func TestAFieldThatIsNotSentIsEachEndsOwn(t *testing.T) {
	d := newDuel()
	d.run(t, "lan", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) {
		ann, bob := m.Clients[0], m.Clients[1]
		shipOf(m.Server, 0).Paint = "grey"
		shipOf(ann, 0).Paint = "red"
		m.Play(time.Second)
		testkit.Equal(t, "paint", shipOf(m.Server, 0).Paint+","+shipOf(ann, 0).Paint+","+shipOf(bob, 0).Paint, "grey,red,")
	})
}

func TestAPlayerWhoLeavesTakesTheirEntityUnlessTheRulesKeepIt(t *testing.T) {
	d := newDuel()
	d.rules.Leave = func(_ *netlerp.Server, p *netlerp.Player) {
		if p.Name == "player 2" {
			d.ships.Control(p, nil)
		}
	}
	d.run(t, "lan", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) {
		m.Leave(m.Clients[0])
		m.Play(time.Second)
		testkit.Equal(t, "ships", count(d.ships, m.Clients[0]), 1)
		m.Leave(m.Clients[0])
		m.Play(time.Second)
		testkit.Equal(t, "ships", count(d.ships, m.Server), 1)
	})
}
