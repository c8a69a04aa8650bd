package horde

import (
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/components"
)

// What is sent of each kind of entity: a field for each of its components.

// Player is a survivor.
type Player struct {
	Pos    gmath.Vec `net:"position" wire:"round=1/16"`
	Aim    gmath.Rad `net:"angle" wire:"round=0.01"`
	Health HealthData
	Gun    GunData
	Seat   SeatData
	Name   string
	Frenzy netlerp.Optional[FrenzyData]
}

// Zombie is one of the horde. Its Velocity stays on the server.
type Zombie struct {
	Pos    gmath.Vec `net:"position" wire:"round=1/4"`
	Aim    gmath.Rad `net:"angle" wire:"round=0.05"`
	Health HealthData
	Biting bool
}

// Car seats a driver and passengers.
type Car struct {
	Pos    gmath.Vec `net:"position"`
	Aim    gmath.Rad `net:"angle"`
	Engine EngineData
}

// Bullet flies straight.
type Bullet struct {
	Pos  gmath.Vec `net:"position"`
	Vel  gmath.Vec
	Shot ShotData
}

// Pickup never moves, so nothing in it is blended.
type Pickup struct {
	Pos  gmath.Vec
	Loot LootKind
}

// The game, as both ends know it.
var (
	// An entity with one of these is sent. Each is its tag, and on a client its last 8 samples.
	IsPlayer = donburi.NewComponentType[components.InterpolationBuffer[Player]]()
	IsZombie = donburi.NewComponentType[components.InterpolationBuffer[Zombie]]()
	IsCar    = donburi.NewComponentType[components.InterpolationBuffer[Car]]()
	IsBullet = donburi.NewComponentType[components.InterpolationBuffer[Bullet]]()
	IsPickup = donburi.NewComponentType[components.InterpolationBuffer[Pickup]]()

	Game    = netlerp.NewGame("horde/1")
	WorldOf = netlerp.UseECS(Game, donburi.NewWorld)

	Players = netlerp.Bind(Game, IsPlayer, Position, Facing, Health, Gun, Seat, Name, Frenzy).Walls(walls(Body))
	Zombies = netlerp.Bind(Game, IsZombie, Position, Facing, Health, Biting).Walls(walls(Body)).Circle(Body)
	Cars    = netlerp.Bind(Game, IsCar, Position, Facing, Engine).Walls(walls(CarBody))
	Bullets = netlerp.Bind(Game, IsBullet, Position, Velocity, Shot).Walls(walls(0)).Move(fly)
	Pickups = netlerp.Bind(Game, IsPickup, Position, Loot)
	_       = netlerp.Attach(Players, Cars, seatPlayer)

	Input  = netlerp.NewInput(Players, step)
	Splats = netlerp.NewEvent[gmath.Vec](Game)
)

// walls keeps a kind's picture out of the walls, by the function that the rules use.
func walls(radius float64) func(from, to point) point {
	return func(from, to point) point { return slide(from, to, radius) }
}

// A point and a gmath.Vec can each be given for the other.
type point = struct{ X, Y float64 }

func seatPlayer(p Player, car Car) Player {
	p.Pos = seatAt(car.Pos, car.Aim, p.Seat.Driver)
	return p
}

// inSight spares a player the zombies that are far off their screen. A spectator gets them all.
func inSight(p *netlerp.Player, zombie *donburi.Entry) bool {
	me, playing := Players.Of(p)
	return !playing || distance(me, zombie) < 600
}

// Update is a client's tick. It predicts a car that the player drives, or is about to.
func Update(c *netlerp.Client, held Controls) error {
	me, playing := Players.Me(c)
	for car := range Cars.All(c) {
		driver := Engine.Get(car).Driver
		Cars.Predict(c, car, playing && (driver == me.Entity() || driver == donburi.Null && distance(me, car) < 150))
	}
	Input.Set(c, held)
	return c.Update()
}
