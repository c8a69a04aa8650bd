package horde

import (
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp"
)

// The server runs these for every player, and each client for its own.

const (
	dt          = 1.0 / 60
	walkSpeed   = 140
	bulletSpeed = 600
	carReach    = 50
)

func distance(a, b *donburi.Entry) float64 { return Position.Get(a).DistanceTo(*Position.Get(b)) }

// step is one tick of a player, and of the car that they drive.
func step(w netlerp.World, me *donburi.Entry, in Controls) {
	world := WorldOf(w)
	if in.Use {
		useCar(world, me)
	}
	pos, seat := Position.Get(me), Seat.Get(me)
	stick := gmath.Vec{X: float64(gmath.Clamp(in.X, -1, 1)), Y: float64(gmath.Clamp(in.Y, -1, 1))}
	if world.Valid(seat.Car) {
		car := world.Entry(seat.Car)
		if seat.Driver {
			drive(car, stick)
		}
		*pos = seatAt(*Position.Get(car), *Facing.Get(car), seat.Driver)
	} else {
		*pos = slide(*pos, pos.Add(stick.Normalized().Mulf(walkSpeed*dt)), Body)
	}
	Facing.SetValue(me, in.Aim)

	gun := Gun.Get(me)
	if gun.Reload = max(gun.Reload-1, 0); in.Fire && gun.Reload == 0 && gun.Ammo > 0 {
		shoot(world, me)
	}
}

// useCar gets a player out of their car, or into one that is near.
func useCar(world donburi.World, me *donburi.Entry) {
	seat := Seat.Get(me)
	if world.Valid(seat.Car) {
		if seat.Driver {
			Engine.SetValue(world.Entry(seat.Car), EngineData{})
		}
		*seat = SeatData{}
		return
	}
	for car := range IsCar.Iter(world) {
		if engine := Engine.Get(car); distance(me, car) < carReach {
			*seat = SeatData{Car: car.Entity(), Driver: !world.Valid(engine.Driver)}
			if seat.Driver {
				*engine = EngineData{Driver: me.Entity()}
			}
			return
		}
	}
}

func drive(car *donburi.Entry, stick gmath.Vec) {
	engine, pos, facing := Engine.Get(car), Position.Get(car), Facing.Get(car)
	engine.Speed = (engine.Speed - 10*stick.Y) * 0.97
	*facing += gmath.Rad(stick.X * engine.Speed * dt / 90)
	*pos = slide(*pos, pos.MoveInDirection(engine.Speed*dt, *facing), CarBody)
}

func seatAt(car gmath.Vec, facing gmath.Rad, driver bool) gmath.Vec {
	if driver {
		return car.Add(gmath.Vec{X: 8, Y: -5}.Rotated(facing))
	}
	return car.Add(gmath.Vec{X: -10, Y: 5}.Rotated(facing))
}

func shoot(world donburi.World, me *donburi.Entry) {
	gun := Gun.Get(me)
	gun.Ammo--
	gun.Shots++
	if gun.Reload = 10; me.HasComponent(Frenzy) {
		gun.Reload = 4
	}
	bullet := world.Entry(world.Create(IsBullet, Position, Velocity, Shot))
	Position.SetValue(bullet, *Position.Get(me))
	Velocity.SetValue(bullet, gmath.RadToVec(*Facing.Get(me)).Mulf(bulletSpeed))
	Shot.SetValue(bullet, ShotData{Owner: me.Entity(), Number: gun.Shots, Ticks: 45})
}

// fly is one tick of a bullet. It hits the zombies where its owner sees them.
func fly(w netlerp.World, bullet *donburi.Entry) (alive bool) {
	pos, shot := Position.Get(bullet), Shot.Get(bullet)
	to := pos.Add(Velocity.Get(bullet).Mulf(dt))
	if slide(*pos, to, 0) != to {
		return false
	}
	if zombie, hit := Zombies.Hit(w, *pos, to); hit {
		Splats.Announce(w, to)
		if _, onServer := w.(*netlerp.Server); onServer {
			Health.Get(zombie).HP -= 10
		}
		return false
	}
	*pos = to
	shot.Ticks--
	return shot.Ticks > 0
}
