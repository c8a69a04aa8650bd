package gametest

import (
	"math"

	"github.com/netlerp/netlerp"
)

// The components, and the states of the kinds. E is the ECS's entity.
type (
	// Vec is a place.
	Vec struct{ X, Y float64 }
	// Transform is sent in part, as donburi's own has to be.
	Transform struct {
		Pos    Vec
		Turn   float64
		Sprite *string
	}
	// Gun counts shots, and the ticks until the next.
	Gun struct{ Shots, Reload uint8 }
	// Seat is the car that a player is in.
	Seat[E any] struct {
		Car E `net:"carrier"`
	}
	// Shot tells a bullet from the others.
	Shot[E any] struct {
		Owner  E     `net:"key"`
		Number uint8 `net:"key"`
	}
	// Shield comes and goes.
	Shield struct {
		Strength float64 `net:"blend"`
	}

	// Player walks, shoots to the right, and drives.
	Player[E any] struct {
		Pos  Vec `net:"position" wire:"round=1/16"`
		Gun  Gun
		Seat Seat[E]
		Name string
	}
	// Zombie paces up and down.
	Zombie[E any] struct {
		Pos     Vec     `net:"position" wire:"round=1/4"`
		Turn    float64 `net:"angle" wire:"round=0.05"`
		Health  int
		Prey    E
		Burning bool
		Shield  netlerp.Optional[Shield]
	}
	// Car goes where its driver steers it.
	Car[E any] struct {
		Pos    Vec `net:"position"`
		Driver E
	}
	// Bullet flies to the right.
	Bullet[E any] struct {
		Pos  Vec `net:"position"`
		Shot Shot[E]
	}
	// Pickup is removed by the step of whoever touches it.
	Pickup struct{ Pos Vec }
)

type (
	controls struct {
		X, Y int8
		Fire bool
		Use  bool `net:"press"`
	}
	score[E any] struct {
		Hits   int
		Leader E
	}
	hit[E any] struct{ Zombie E }
	line       struct{ From, Text string }
)

const (
	wallX       = -50 // nothing gets to the left of it
	bulletSpeed = 10
	reach       = 30
	fullHealth  = 1000
)

// seatOffset is where a player sits in a car.
var seatOffset = Vec{X: 3, Y: 4}

func (v Vec) plus(w Vec) Vec           { return Vec{v.X + w.X, v.Y + w.Y} }
func (v Vec) distanceTo(w Vec) float64 { return math.Hypot(v.X-w.X, v.Y-w.Y) }

type game[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any] struct {
	ECS[W, E, R, C]
	*netlerp.Game
	worldOf func(netlerp.World) W

	players *netlerp.Kind[Player[E], R]
	zombies *netlerp.Kind[Zombie[E], R]
	cars    *netlerp.Kind[Car[E], R]
	bullets *netlerp.Kind[Bullet[E], R]
	pickups *netlerp.Kind[Pickup, R]
	lines   *netlerp.Kind[line, *line]
	input   *netlerp.Input[Player[E], controls]
	score   *netlerp.Value[score[E]]
	hits    *netlerp.Event[hit[E]]
	say     *netlerp.Command[string]
	ignite  *netlerp.Command[E]
}

func newGame[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](ecs ECS[W, E, R, C]) *game[W, E, R, C] {
	g := &game[W, E, R, C]{ECS: ecs, Game: netlerp.NewGame("gametest/1")}
	g.worldOf = netlerp.UseECS(g.Game, ecs.NewWorld)
	g.players = netlerp.Bind(g.Game, g.IsPlayer, g.Transform, g.Gun, g.Seat, g.Name)
	g.players.Walls(func(_, to struct{ X, Y float64 }) struct{ X, Y float64 } { return Vec{max(to.X, wallX), to.Y} })
	g.zombies = netlerp.Bind(g.Game, g.IsZombie, g.Transform, g.Transform, g.Health, g.Other, g.Burning, g.Shield).Circle(4)
	g.cars = netlerp.Bind(g.Game, g.IsCar, g.Transform, g.Other)
	g.bullets = netlerp.Bind(g.Game, g.IsBullet, g.Transform, g.Shot).Move(g.fly)
	g.pickups = netlerp.Bind(g.Game, g.IsPickup, g.Transform)
	g.lines = netlerp.NewKind[line](g.Game)
	netlerp.Attach(g.players, g.cars, func(p Player[E], car Car[E]) Player[E] {
		p.Pos = car.Pos.plus(seatOffset)
		return p
	})
	g.input = netlerp.NewInput(g.players, g.step)
	g.score = netlerp.NewValue[score[E]](g.Game)
	g.hits = netlerp.NewEvent[hit[E]](g.Game)
	g.say = netlerp.NewCommand[string](g.Game)
	g.ignite = netlerp.NewCommand[E](g.Game)
	return g
}

func (g *game[W, E, R, C]) pos(entry R) *Vec { return &g.Transform.Get(entry).Pos }

func (g *game[W, E, R, C]) step(w netlerp.World, me R, in controls) {
	world, seat := g.worldOf(w), g.Seat.Get(me)
	for car := range g.cars.All(w) {
		driver := g.Other.Get(car)
		switch {
		case in.Use && seat.Car == car.Entity():
			seat.Car = 0
		case in.Use && g.pos(me).distanceTo(*g.pos(car)) < reach:
			if seat.Car = car.Entity(); *driver == 0 {
				*driver = me.Entity()
			}
		}
	}
	move := Vec{2 * float64(in.X), 2 * float64(in.Y)}
	if !world.Valid(seat.Car) {
		*g.pos(me) = Vec{max(g.pos(me).X+move.X, wallX), g.pos(me).Y + move.Y}
	} else if car := world.Entry(seat.Car); *g.Other.Get(car) == me.Entity() {
		*g.pos(car) = g.pos(car).plus(move)
		*g.pos(me) = g.pos(car).plus(seatOffset)
	}

	for pickup := range g.pickups.All(w) {
		if g.pos(me).distanceTo(*g.pos(pickup)) < 5 {
			world.Remove(pickup.Entity())
		}
	}
	gun := g.Gun.Get(me)
	if gun.Reload = max(gun.Reload, 1) - 1; in.Fire && gun.Reload == 0 {
		gun.Reload = 7
		gun.Shots++
		bullet := world.Entry(world.Create(as[C](g.IsBullet), as[C](g.Transform), as[C](g.Shot)))
		*g.pos(bullet) = *g.pos(me)
		*g.Shot.Get(bullet) = Shot[E]{me.Entity(), gun.Shots}
	}
}

func (g *game[W, E, R, C]) fly(w netlerp.World, bullet R) bool {
	from := *g.pos(bullet)
	g.pos(bullet).X += bulletSpeed
	zombie, struck := g.zombies.Hit(w, from, *g.pos(bullet))
	if !struck {
		return from.X < 400
	}
	g.hits.Announce(w, hit[E]{zombie.Entity()})
	if _, onServer := w.(*netlerp.Server); onServer {
		*g.Health.Get(zombie)--
		*g.score.Get(w) = score[E]{g.score.Get(w).Hits + 1, g.Shot.Get(bullet).Owner}
	}
	return false
}

// rules start with a car at the origin, and zombies in rows from y 200 down. Each player starts at the origin too.
func (g *game[W, E, R, C]) rules(zombies int) netlerp.Rules {
	return netlerp.Rules{
		Start: func(s *netlerp.Server) {
			g.cars.Add(s, Car[E]{})
			for i := range zombies {
				g.zombies.Add(s, Zombie[E]{Pos: Vec{X: 100 + 20*float64(i%15), Y: 200 + 20*float64(i/15)}, Health: fullHealth})
			}
		},
		Join: func(s *netlerp.Server, p *netlerp.Player) {
			if p.Name != "spectator" {
				g.players.Control(p, g.players.Add(s, Player[E]{Name: p.Name}))
			}
		},
		Tick: g.tick,
	}
}

func (g *game[W, E, R, C]) tick(s *netlerp.Server) {
	for zombie := range g.zombies.All(s) {
		g.pos(zombie).Y += 1.5 * math.Cos(3*s.Time().Seconds())
		g.Transform.Get(zombie).Turn = math.Mod(s.Time().Seconds(), 2*math.Pi)
	}
	for p, text := range g.say.Received(s) {
		g.lines.Add(s, line{p.Name, text})
	}
	for _, zombie := range g.ignite.Received(s) {
		if world := g.worldOf(s); world.Valid(zombie) {
			world.Entry(zombie).AddComponent(as[C](g.Burning))
		}
	}
}
