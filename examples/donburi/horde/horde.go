package horde

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp"
)

// Only the server runs these. They change an ordinary donburi world, and the clients' follow.

// Size is the usual number of zombies.
const Size = 150

const (
	pickups     = 12
	zombieSpeed = 60
	biteTicks   = 30 // between two bites of a zombie, on average
)

type horde struct {
	size   int
	random *rand.Rand
}

func newHorde(size int) *horde { return &horde{size, rand.New(rand.NewPCG(1, 2))} }

func (h *horde) addPlayer(s *netlerp.Server, name string) *donburi.Entry {
	at := Camp.Add(gmath.Vec{X: 120*h.random.Float64() - 60, Y: 30})
	return Players.Add(s, Player{Pos: at, Health: HealthData{HP: 100, Max: 100}, Gun: GunData{Ammo: 300}, Name: name})
}

func (h *horde) tick(s *netlerp.Server) {
	world := WorldOf(s)
	h.refill(world)
	players, zombies := slices.Collect(IsPlayer.Iter(world)), slices.Collect(IsZombie.Iter(world))
	for _, zombie := range zombies {
		h.chase(zombie, players, zombies)
	}
	for _, player := range players {
		collect(world, player, s.Time())
		if player.HasComponent(Frenzy) && s.Time() > Frenzy.Get(player).Until {
			player.RemoveComponent(Frenzy)
		}
	}
	// The lobby gives a dead player a new life.
	for _, body := range append(zombies, players...) {
		if Health.Get(body).HP <= 0 {
			if body.HasComponent(IsZombie) {
				Match.Get(s).Kills++
			}
			body.Remove()
		}
	}
}

func (h *horde) refill(world donburi.World) {
	if _, parked := IsCar.First(world); !parked {
		Position.SetValue(world.Entry(world.Create(IsCar, Position, Facing, Engine)), Camp.Add(gmath.Vec{Y: -50}))
	}
	for range h.size - len(slices.Collect(IsZombie.Iter(world))) {
		zombie := world.Entry(world.Create(IsZombie, Position, Velocity, Facing, Health))
		Position.SetValue(zombie, freeSpot(h.random, 400))
		Health.SetValue(zombie, HealthData{HP: 30, Max: 30})
	}
	for range pickups - len(slices.Collect(IsPickup.Iter(world))) {
		pickup := world.Entry(world.Create(IsPickup, Position, Loot))
		Position.SetValue(pickup, freeSpot(h.random, 0))
		Loot.SetValue(pickup, LootKind(h.random.IntN(int(lootKinds))))
	}
}

// chase takes a zombie towards the nearest player, without treading on the others.
func (h *horde) chase(zombie *donburi.Entry, players, zombies []*donburi.Entry) {
	var prey *donburi.Entry
	for _, player := range players {
		if prey == nil || distance(zombie, player) < distance(zombie, prey) {
			prey = player
		}
	}
	if prey == nil {
		zombie.RemoveComponent(Biting)
		return
	}
	pos, velocity := Position.Get(zombie), Velocity.Get(zombie)
	way := Position.Get(prey).Sub(*pos)
	Facing.SetValue(zombie, way.Angle())
	reach, inCar := 2*Body+2.0, Seat.Get(prey).Car != donburi.Null
	if inCar {
		reach += CarBody
	}
	if way.Len() < reach {
		zombie.AddComponent(Biting)
		if !inCar && h.random.IntN(biteTicks) == 0 {
			Health.Get(prey).HP -= 2
		}
		return
	}
	zombie.RemoveComponent(Biting)
	want := way.Normalized().Mulf(zombieSpeed)
	for _, other := range zombies {
		if apart := pos.Sub(*Position.Get(other)); apart.LenSquared() < 4*Body*Body {
			want = want.Add(apart.Normalized().Mulf(50))
		}
	}
	*velocity = velocity.LinearInterpolate(want, 0.2)
	*pos = slide(*pos, pos.Add(velocity.Mulf(dt)), Body)
}

func collect(world donburi.World, player *donburi.Entry, now time.Duration) {
	for _, pickup := range slices.Collect(IsPickup.Iter(world)) {
		if distance(player, pickup) > 2*Body {
			continue
		}
		switch *Loot.Get(pickup) {
		case Medkit:
			Health.Get(player).HP = Health.Get(player).Max
		case Ammo:
			Gun.Get(player).Ammo = min(Gun.Get(player).Ammo+100, 999)
		case Coffee:
			donburi.Add(player, Frenzy, &FrenzyData{Until: now + 8*time.Second})
		}
		pickup.Remove()
	}
}
