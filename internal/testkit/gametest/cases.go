package gametest

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netlerptest"
)

// settle is long enough for a change on the server to be drawn, on any link that the cases use.
const settle = time.Second

// A match is the game, played by ann and bob.
type match[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any] struct {
	*game[W, E, R, C]
	*netlerptest.Match
	t        *testing.T
	ann, bob *netlerp.Client
}

// Run runs every case on an ECS.
func Run[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](t *testing.T, ecs ECS[W, E, R, C]) {
	t.Helper()
	type m = match[W, E, R, C]
	for _, c := range []struct {
		name, link string
		zombies    int
		run        func(m)
	}{
		{"AHordeAppearsWithItsComponentsAndBuffers", "wifi", 150, m.hordeAppears},
		{"WhatIsRemovedOrLosesItsMarkGoes", "wifi", 3, m.removals},
		{"TagsAndOptionalComponentsComeAndGo", "wifi", 1, m.optionals},
		{"AReferenceArrivesAsTheClientsEntityOrAsNone", "wifi", 2, m.references},
		{"EachPlayerSeesWhatTheServerChooses", "wifi", 30, m.visibility},
		{"AClientsOwnComponentsAndFieldsAreLeftAlone", "wifi", 1, m.dressing},
		{"AnEntityThatLacksAComponentIsNamedAndLeftOut", "lan", 2, m.missingComponent},
		{"AStepIsPredictedWithNoCorrectionAndNoLitter", "lan", 0, m.prediction},
		{"NobodyIsDrawnInsideAWall", "mobile", 0, m.walls},
		{"ABulletHitsOnTheServerWhatItHitOnScreen", "wifi", 1, m.shots},
		{"APickupThatAStepTakesByMistakeComesBack", "mobile", 0, m.wrongPickup},
		{"APassengerStaysInTheSeatOnEveryScreen", "wifi", 0, m.passenger},
		{"ASpectatorWatchesAndChats", "mobile", 1, m.spectator},
		{"AReconnectRebuildsTheWorld", "lan", 5, m.reconnect},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := newGame(ecs)
			netlerptest.Run(t, g.Game, g.rules(c.zombies), c.link, 2, func(t *testing.T, played *netlerptest.Match) { //nolint:thelper // it is the test itself
				c.run(m{g, played, t, played.Clients[0], played.Clients[1]})
			})
		})
	}
}

func all[S any, R comparable](k *netlerp.Kind[S, R], w netlerp.World) []R {
	return slices.Collect(k.All(w))
}

// twin returns a client's copy of one of the server's entities.
func twin[S any, R comparable](t *testing.T, k *netlerp.Kind[S, R], s *netlerp.Server, entity R, c *netlerp.Client) R {
	t.Helper()
	found, ok := k.Find(c, k.ID(s, entity))
	testkit.Equal(t, "the client has the entity", ok, true)
	return found
}

// player returns a client's player, as a world has it.
func (m match[W, E, R, C]) player(of *netlerp.Client, in netlerp.World) R {
	m.t.Helper()
	me, _ := m.players.Me(of)
	found, ok := m.players.Find(in, m.players.ID(of, me))
	testkit.Equal(m.t, "found the player", ok, true)
	return found
}

// hold holds some controls for a time.
func (m match[W, E, R, C]) hold(c *netlerp.Client, held controls, d time.Duration, eachTick ...func()) {
	m.input.Set(c, held)
	m.Play(d, eachTick...)
	m.input.Set(c, controls{})
}

func (m match[W, E, R, C]) hordeAppears() {
	testkit.Equal(m.t, "entities", m.worldOf(m.ann).Len(), 150+2+1)
	testkit.Equal(m.t, "bob's name", *m.Name.Get(m.player(m.bob, m.ann)), "player 2")
	testkit.Equal(m.t, "samples on the server", m.IsZombie.Get(all(m.zombies, m.Server)[0]).Len(), 0)
	past := map[time.Duration]float64{}
	first := all(m.zombies, m.Server)[0]
	m.Play(2*time.Second, func() { past[m.Server.Time().Truncate(m.Tick())] = m.pos(first).Y })
	then := past[m.ann.Time().Round(m.Tick())]
	for _, zombie := range all(m.zombies, m.Server) {
		drawn := twin(m.t, m.zombies, m.Server, zombie, m.ann)
		testkit.Equal(m.t, "samples", m.IsZombie.Get(drawn).Len(), 8)
		testkit.Equal(m.t, "health", *m.Health.Get(drawn), fullHealth)
		testkit.Near(m.t, "x", m.pos(drawn).X, m.pos(zombie).X, 0.25)
		testkit.Near(m.t, "y at the time drawn", m.pos(drawn).Y, m.pos(zombie).Y-m.pos(first).Y+then, 1.5)
		testkit.Near(m.t, "turn", math.Remainder(m.Transform.Get(drawn).Turn-m.ann.Time().Seconds(), 2*math.Pi), 0, 0.15)
	}
}

func (m match[W, E, R, C]) removals() {
	zombies, world := all(m.zombies, m.Server), m.worldOf(m.Server)
	removed := twin(m.t, m.zombies, m.Server, zombies[0], m.ann).Entity()
	world.Remove(zombies[0].Entity())
	zombies[1].RemoveComponent(as[C](m.IsZombie))
	newcomer := m.zombies.Add(m.Server, Zombie[E]{Health: 7}) // in the slot of the one removed
	m.Play(settle)
	testkit.Equal(m.t, "zombies", len(all(m.zombies, m.ann)), 2)
	testkit.Equal(m.t, "the removed one is valid", m.worldOf(m.ann).Valid(removed), false)
	testkit.Equal(m.t, "the newcomer's health", *m.Health.Get(twin(m.t, m.zombies, m.Server, newcomer, m.ann)), 7)
}

func (m match[W, E, R, C]) optionals() {
	zombie := all(m.zombies, m.Server)[0]
	drawn := twin(m.t, m.zombies, m.Server, zombie, m.ann)
	burning, shield := as[C](m.Burning), as[C](m.Shield)
	has := func() [2]bool { return [2]bool{drawn.HasComponent(burning), drawn.HasComponent(shield)} }
	neverFades := func() {
		if drawn.HasComponent(shield) {
			testkit.Equal(m.t, "shield", m.Shield.Get(drawn).Strength, 50)
		}
	}
	testkit.Equal(m.t, "components at first", has(), [2]bool{})

	zombie.AddComponent(burning)
	zombie.AddComponent(shield)
	m.Shield.Get(zombie).Strength = 50
	m.Play(settle, neverFades)
	testkit.Equal(m.t, "components once added", has(), [2]bool{true, true})

	zombie.RemoveComponent(burning)
	zombie.RemoveComponent(shield)
	m.Play(settle, neverFades)
	testkit.Equal(m.t, "components once removed", has(), [2]bool{})
	testkit.Equal(m.t, "samples", m.IsZombie.Get(drawn).Len(), 8)
}

func (m match[W, E, R, C]) references() {
	zombies, world := all(m.zombies, m.Server), m.worldOf(m.Server)
	drawn := twin(m.t, m.zombies, m.Server, zombies[0], m.ann)
	refersTo := func(what string, onServer, want E) {
		m.t.Helper()
		*m.Other.Get(zombies[0]) = onServer
		m.score.Get(m.Server).Leader = onServer
		m.Play(settle)
		testkit.Equal(m.t, what+", in a component", *m.Other.Get(drawn), want)
		testkit.Equal(m.t, what+", in a value", m.score.Get(m.ann).Leader, want)
	}
	refersTo("a player", m.player(m.bob, m.Server).Entity(), m.player(m.bob, m.ann).Entity())
	other := zombies[1].Entity()
	refersTo("a zombie", other, twin(m.t, m.zombies, m.Server, zombies[1], m.ann).Entity())
	refersTo("an entity of no kind", world.Create(as[C](m.Health)), 0)
	m.zombies.ShowTo(m.Server, func(_ *netlerp.Player, zombie R) bool { return zombie.Entity() != other })
	refersTo("an unseen one", other, 0)
	m.zombies.ShowTo(m.Server, nil)
	world.Remove(other)
	m.zombies.Add(m.Server, Zombie[E]{})
	refersTo("one whose slot has been taken", other, 0)

	testkit.Must(m.t, m.ignite.Send(m.ann, drawn.Entity()))
	m.Play(settle)
	testkit.Equal(m.t, "the zombie that a command named burns", zombies[0].HasComponent(as[C](m.Burning)), true)
}

func (m match[W, E, R, C]) visibility() {
	m.zombies.ShowTo(m.Server, func(p *netlerp.Player, zombie R) bool { return p.Name == "player 2" || m.pos(zombie).X < 150 })
	m.Play(settle)
	testkit.Equal(m.t, "ann's zombies", len(all(m.zombies, m.ann)), 6)
	testkit.Equal(m.t, "bob's zombies", len(all(m.zombies, m.bob)), 30)
}

func (m match[W, E, R, C]) dressing() {
	sprite, despawned := "zombie.png", 0
	late := m.Join(netlerp.Options{})
	m.zombies.Dress(late, func(zombie R) {
		testkit.Equal(m.t, "health when dressed", *m.Health.Get(zombie), fullHealth)
		m.Transform.Get(zombie).Sprite = &sprite
		zombie.AddComponent(as[C](m.Name))
	}, func(zombie R) { despawned += *m.Health.Get(zombie) })
	m.Play(2 * settle)
	drawn := all(m.zombies, late)[0]
	testkit.Equal(m.t, "sprite", m.Transform.Get(drawn).Sprite, &sprite)
	testkit.Equal(m.t, "own component", drawn.HasComponent(as[C](m.Name)), true)
	m.zombies.Remove(m.Server, all(m.zombies, m.Server)[0])
	m.Play(settle)
	testkit.Equal(m.t, "health of those despawned", despawned, fullHealth)
}

func (m match[W, E, R, C]) missingComponent() {
	var reported error
	m.OnError = func(err error) { reported = err }
	all(m.zombies, m.Server)[0].RemoveComponent(as[C](m.Health))
	m.Play(settle)
	testkit.Error(m.t, reported, ".Health, and is left out: add it")
	testkit.Equal(m.t, "zombies", len(all(m.zombies, m.ann)), 1)
}

func (m match[W, E, R, C]) prediction() {
	before, dressed := m.ann.Systems.Client().Stats().Corrections, 0
	m.bullets.Dress(m.ann, func(R) { dressed++ }, nil)
	m.hold(m.ann, controls{Y: -1, Fire: true}, 2*time.Second, func() {
		if dressed > 0 {
			bullet := all(m.bullets, m.ann)[0]
			testkit.Equal(m.t, "a bullet's owner", m.Shot.Get(bullet).Owner, m.player(m.ann, m.ann).Entity())
		}
	})
	testkit.Equal(m.t, "ann is ahead of the server", m.pos(m.player(m.ann, m.ann)).Y <= m.pos(m.player(m.ann, m.Server)).Y, true)
	m.Play(2 * settle)
	testkit.Equal(m.t, "corrections", m.ann.Systems.Client().Stats().Corrections, before)
	testkit.Equal(m.t, "bullets dressed", dressed, int(m.Gun.Get(m.player(m.ann, m.Server)).Shots))
	testkit.Equal(m.t, "entities left", m.worldOf(m.ann).Len(), 2+1)
}

func (m match[W, E, R, C]) walls() {
	outside := func() {
		for _, c := range m.Clients {
			testkit.Near(m.t, "depth in the wall", min(m.pos(m.player(m.ann, c)).X-wallX, 0), 0, 0.01)
		}
	}
	for range 5 {
		m.hold(m.ann, controls{X: 1}, time.Second, outside)
		m.hold(m.ann, controls{X: -1}, 2*time.Second, outside)
	}
	testkit.Near(m.t, "x", m.pos(m.player(m.ann, m.bob)).X, wallX, 0.1)
}

// shots has a zombie pace through the line of fire, at three times its own width in ann's lag.
func (m match[W, E, R, C]) shots() {
	zombie := all(m.zombies, m.Server)[0]
	m.pos(zombie).Y = 30 * math.Sin(3*m.Server.Time().Seconds())
	m.zombies.Teleport(m.Server, zombie)
	m.Play(settle)
	seen := map[*netlerp.Client]int{}
	for _, c := range m.Clients {
		m.hits.On(c, func(h hit[E]) {
			testkit.Equal(m.t, "the zombie hit", h.Zombie, all(m.zombies, c)[0].Entity())
			seen[c]++
		})
	}
	m.hold(m.ann, controls{Fire: true}, 20*time.Second)
	m.Play(2 * settle)
	hits := fullHealth - *m.Health.Get(zombie)
	testkit.Near(m.t, "hits of 172 shots", float64(hits), 20, 10)
	testkit.Equal(m.t, "hits that ann's client predicted", seen[m.ann], hits)
	testkit.Equal(m.t, "hits that bob was told of", seen[m.bob], hits)
	testkit.Equal(m.t, "score", *m.score.Get(m.bob), score[E]{hits, m.player(m.ann, m.bob).Entity()})
}

func (m match[W, E, R, C]) wrongPickup() {
	pickup := m.pickups.Add(m.Server, Pickup{Vec{X: 10}})
	m.Play(settle)
	dressed := 0
	m.pickups.Dress(m.ann, func(R) { dressed++ }, nil)
	m.pos(m.player(m.ann, m.Server)).Y = 100 // a shove that ann has yet to hear of
	m.hold(m.ann, controls{X: 1}, settle)
	testkit.Equal(m.t, "ann's step took it", dressed > 0, true)
	testkit.Equal(m.t, "its place", *m.pos(twin(m.t, m.pickups, m.Server, pickup, m.ann)), Vec{X: 10})

	*m.pos(m.player(m.ann, m.Server)) = Vec{X: 10}
	m.Play(2 * settle)
	testkit.Equal(m.t, "pickups once it is really taken", len(all(m.pickups, m.ann)), 0)
}

func (m match[W, E, R, C]) passenger() {
	m.cars.Predict(m.ann, all(m.cars, m.ann)[0], true)
	m.hold(m.ann, controls{Use: true}, settle)
	m.hold(m.bob, controls{Use: true}, settle)
	seated := func() {
		for _, w := range []netlerp.World{m.Server, m.ann, m.bob} {
			seat := m.pos(all(m.cars, w)[0]).plus(seatOffset)
			testkit.Near(m.t, "the driver's distance from the seat", m.pos(m.player(m.ann, w)).distanceTo(seat), 0, 0.01)
			testkit.Near(m.t, "the passenger's", m.pos(m.player(m.bob, w)).distanceTo(seat), 0, 0.01)
		}
	}
	m.hold(m.ann, controls{X: 1}, 2*time.Second, seated)
	ahead := m.pos(all(m.cars, m.ann)[0]).X - m.pos(all(m.cars, m.Server)[0]).X
	testkit.Equal(m.t, "the driver's car is predicted", ahead > 0, true)
	m.hold(m.ann, controls{Y: 1}, 2*time.Second, seated)
	testkit.Near(m.t, "distance driven", m.pos(all(m.cars, m.Server)[0]).X, 240, 10)
}

func (m match[W, E, R, C]) spectator() {
	watcher := m.Join(netlerp.Options{Name: "spectator"})
	testkit.Must(m.t, m.say.Send(watcher, "hello"))
	m.Play(3 * settle)
	_, playing := m.players.Me(watcher)
	testkit.Equal(m.t, "the spectator plays", playing, false)
	testkit.Equal(m.t, "players that the spectator sees", len(all(m.players, watcher)), 2)
	testkit.Equal(m.t, "chat", *all(m.lines, m.ann)[0], line{"spectator", "hello"})

	body := m.player(m.ann, m.Server)
	m.players.Control(slices.Collect(m.Server.Players())[0], *new(R))
	m.Play(settle)
	m.hold(m.ann, controls{X: 1}, settle)
	_, playing = m.players.Me(m.ann)
	testkit.Equal(m.t, "ann still plays", playing, false)
	testkit.Near(m.t, "her old body's x", m.pos(twin(m.t, m.players, m.Server, body, m.ann)).X, 0, 0.01)

	m.players.Control(slices.Collect(m.Server.Players())[2], body)
	m.Play(settle)
	m.hold(watcher, controls{X: 1}, settle)
	testkit.Near(m.t, "its x once the spectator has taken over", m.pos(m.player(watcher, watcher)).X, 120, 10)
}

func (m match[W, E, R, C]) reconnect() {
	m.score.Get(m.Server).Hits = 3
	m.OnError = func(error) {}
	testkit.Must(m.t, m.Link.SetProfile(netsim.Profile{Loss: 1}))
	m.hold(m.ann, controls{Fire: true}, 12*time.Second)
	testkit.Must(m.t, m.Link.SetProfile(netsim.Profile{}))
	m.Play(10 * time.Second)
	testkit.Equal(m.t, "connections", m.ann.Online.Status().Connections, 2)
	testkit.Equal(m.t, "entities", m.worldOf(m.ann).Len(), 5+2+1)
	testkit.Equal(m.t, "score", m.score.Get(m.ann).Hits, 3)
	m.hold(m.ann, controls{X: 1}, settle)
	testkit.Near(m.t, "x", m.pos(m.player(m.ann, m.Server)).X, 120, 10)
}
