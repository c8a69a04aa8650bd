// Package horde is a co-op shooter on donburi, with everything but the window.
// net.go says what crosses the network, and lobby.go lets players in.
package horde

import (
	"time"

	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"
)

// Controls are what a player is holding down.
type Controls struct {
	X, Y int8
	Aim  gmath.Rad `wire:"round=0.01"`
	Fire bool
	Use  bool `net:"press"`
}

// HealthData is how alive a player or a zombie is.
type HealthData struct{ HP, Max int16 }

// GunData is a player's gun. Reload counts down in ticks.
type GunData struct {
	Reload, Ammo int16
	Shots        uint16
}

// SeatData says which car a player is in, if any.
type SeatData struct {
	Car    donburi.Entity `net:"carrier"`
	Driver bool
}

// EngineData is a car's speed, and who is at the wheel.
type EngineData struct {
	Speed  float64
	Driver donburi.Entity
}

// ShotData tells a bullet from every other, and counts the ticks that it has left.
type ShotData struct {
	Owner  donburi.Entity `net:"key"`
	Number uint16         `net:"key"`
	Ticks  int16
}

// FrenzyData is on a player who shoots faster for a while.
type FrenzyData struct{ Until time.Duration }

// LootKind is what a pickup gives.
type LootKind uint8

// The kinds of loot.
const (
	Medkit LootKind = iota
	Ammo
	Coffee
	lootKinds
)

// The components. Those that mark a kind of entity are in net.go.
var (
	Position = donburi.NewComponentType[gmath.Vec]()
	Velocity = donburi.NewComponentType[gmath.Vec]()
	Facing   = donburi.NewComponentType[gmath.Rad]()
	Health   = donburi.NewComponentType[HealthData]()
	Gun      = donburi.NewComponentType[GunData]()
	Seat     = donburi.NewComponentType[SeatData]()
	Engine   = donburi.NewComponentType[EngineData]()
	Shot     = donburi.NewComponentType[ShotData]()
	Frenzy   = donburi.NewComponentType[FrenzyData]()
	Loot     = donburi.NewComponentType[LootKind]()
	Name     = donburi.NewComponentType[string]()
	Biting   = donburi.NewTag("Biting")
)
