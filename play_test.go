package netlerp_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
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
	netlerptest.Run(t, d.Game, d.rules, link, 2, func(t *testing.T, m *netlerptest.Match) { //nolint:thelper // it is the test itself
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
	d.run(t, "mobile", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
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
	d.run(t, "mobile", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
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
	d.run(t, "wifi", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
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
	d.run(t, "lan", func(t *testing.T, m *netlerptest.Match, shipOf func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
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
	d.run(t, "lan", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
		m.Leave(m.Clients[0])
		m.Play(time.Second)
		testkit.Equal(t, "ships", count(d.ships, m.Clients[0]), 1)
		m.Leave(m.Clients[0])
		m.Play(time.Second)
		testkit.Equal(t, "ships", count(d.ships, m.Server), 1)
	})
}

type ball struct {
	X, Y float64 `net:"position"`
	VX   float64
}

// A pennant rides a ball, or another pennant.
type pennant struct {
	X, Y float64      `net:"position"`
	On   netclient.ID `net:"carrier"`
}

// bounce rolls a ball between x 0 and 100.
func bounce(b ball) ball {
	if b.X+b.VX < 0 || b.X+b.VX > 100 {
		b.VX = -b.VX
	}
	b.X += b.VX
	return b
}

func TestAKindsStepMovesPredictsAndGuesses(t *testing.T) {
	d := newDuel()
	balls := netlerp.NewKind[ball](d.Game).Step(bounce)
	d.rules.Start = func(s *netlerp.Server) { balls.Add(s, ball{VX: 2}) }
	d.run(t, "lan", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
		ann, bob := m.Clients[0], m.Clients[1]
		only := func(w netlerp.World) *ball { return slices.Collect(balls.All(w))[0] }
		truth := func(at time.Duration) float64 { return 100 - math.Abs(100-math.Mod(120*at.Seconds(), 200)) }
		balls.Predict(ann, only(ann), true)
		m.Play(2 * time.Second)
		m.Play(2*time.Second, func() {
			testkit.Near(t, "x on the server", only(m.Server).X, truth(m.Server.Time()), 0.01)
			testkit.Near(t, "x as predicted", only(ann).X, truth(d.keys.Predictor(ann).Time()), 2.5)
		})

		// Only the step can know of a bounce that comes during an outage.
		for only(m.Server).X != 88 || only(m.Server).VX < 0 {
			m.Play(d.Tick())
		}
		testkit.Must(t, m.Link.SetProfile(netsim.Profile{Loss: 1}))
		m.Play(400*time.Millisecond, func() { testkit.Near(t, "x as guessed", only(bob).X, truth(bob.Time()), 2) })
	})
}

func TestAChainOfRidersIsPlacedInOneTickAndACycleEnds(t *testing.T) {
	d := newDuel()
	pennants := netlerp.NewKind[pennant](d.Game).Circle(1)
	balls := netlerp.NewKind[ball](d.Game).Step(bounce)
	netlerp.Attach(pennants, balls, func(p pennant, b ball) pennant { return pennant{b.X, b.Y - 10, p.On} })
	netlerp.Attach(pennants, pennants, func(p, below pennant) pennant { return pennant{below.X, below.Y - 10, p.On} })
	d.run(t, "wifi", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
		s, ann := m.Server, m.Clients[0]
		top, middle, rolling := pennants.Add(s, pennant{}), pennants.Add(s, pennant{}), balls.Add(s, ball{VX: 2})
		top.On, middle.On = pennants.ID(s, middle), balls.ID(s, rolling)
		m.Play(time.Second)
		m.Play(time.Second, func() {
			testkit.Equal(t, "the top one", point{top.X, top.Y}, point{rolling.X, -20})
			drawnTop, _ := pennants.Find(ann, pennants.ID(s, top))
			drawnBall, _ := balls.Find(ann, balls.ID(s, rolling))
			testkit.Near(t, "its x as drawn", drawnTop.X, drawnBall.X, 0.01)
			hit, _ := pennants.Hit(s, point{-5, -20}, point{105, -20})
			testkit.Equal(t, "what a shot at its height hits", hit, top)
			_, hitAnother := pennants.Hit(s, point{-5, -20}, point{105, -20}, top)
			testkit.Equal(t, "a shot that leaves it out hits", hitAnother, false)
		})
		middle.On = pennants.ID(s, top)
		m.Play(time.Second)
		testkit.Equal(t, "pennants drawn", count(pennants, ann), 2)
	})
}

func TestAnEventSeesWhatItsTickChangedAndWhatItRemoved(t *testing.T) {
	d := newDuel()
	balls := netlerp.NewKind[ball](d.Game)
	score, goals := netlerp.NewValue[int](d.Game), netlerp.NewEvent[netclient.ID](d.Game)
	d.run(t, "mobile", func(t *testing.T, m *netlerptest.Match, _ func(netlerp.World, int) *ship) { //nolint:thelper // it is the test itself
		s, ann, heard := m.Server, m.Clients[0], 0
		goals.On(ann, func(id netclient.ID) {
			heard++
			_, there := balls.Find(ann, id)
			testkit.Equal(t, "the ball is still there", there, true)
			testkit.Equal(t, "score", *score.Get(ann), heard)
		})
		goals.On(m.Clients[1], func(netclient.ID) { t.Error("bob has had ann's event") })
		for range 6 {
			scored := balls.Add(s, ball{})
			m.Play(31 * d.Tick()) // so that goals fall on and between snapshots
			*score.Get(s)++
			goals.Send(s, balls.ID(s, scored), slices.Collect(s.Players())[0])
			balls.Remove(s, scored)
		}
		m.Play(time.Second)
		testkit.Equal(t, "goals", heard, 6)
		testkit.Equal(t, "balls left", count(balls, ann), 0)
	})
}
