package horde_test

// This file checks netlerp itself against donburi. Leave it out of a copy of the game.

import (
	"testing"

	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit/gametest"
	"github.com/netlerp/netlerp/netclient"
)

var ecs = gametest.ECS[donburi.World, donburi.Entity, *donburi.Entry, donburi.IComponentType]{
	NewWorld:  donburi.NewWorld,
	IsPlayer:  donburi.NewComponentType[components.InterpolationBuffer[gametest.Player[donburi.Entity]]](),
	IsZombie:  donburi.NewComponentType[components.InterpolationBuffer[gametest.Zombie[donburi.Entity]]](),
	IsCar:     donburi.NewComponentType[components.InterpolationBuffer[gametest.Car[donburi.Entity]]](),
	IsBullet:  donburi.NewComponentType[components.InterpolationBuffer[gametest.Bullet[donburi.Entity]]](),
	IsPickup:  donburi.NewComponentType[components.InterpolationBuffer[gametest.Pickup]](),
	Transform: donburi.NewComponentType[gametest.Transform](),
	Health:    donburi.NewComponentType[int](),
	Name:      donburi.NewComponentType[string](),
	Gun:       donburi.NewComponentType[gametest.Gun](),
	Seat:      donburi.NewComponentType[gametest.Seat[donburi.Entity]](),
	Other:     donburi.NewComponentType[donburi.Entity](),
	Shot:      donburi.NewComponentType[gametest.Shot[donburi.Entity]](),
	Shield:    donburi.NewComponentType[gametest.Shield](),
	ID:        donburi.NewComponentType[netclient.ID](),
	Burning:   donburi.NewTag(),
}

func TestTheFrontDoorOnDonburi(t *testing.T) { gametest.Run(t, ecs) }

func TestDonburiHasTheStandInsOtherTraps(t *testing.T) { gametest.Quirks(t, ecs) }

func TestTheFrontDoorCostsNoMoreThanGlue(t *testing.T) { gametest.Costs(t, ecs) }

func BenchmarkFrontDoor(b *testing.B) { gametest.Bench(b, ecs) }
