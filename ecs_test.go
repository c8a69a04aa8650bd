package netlerp_test

import (
	"testing"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/testkit/gametest"
	"github.com/netlerp/netlerp/internal/testkit/standin"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
	"github.com/netlerp/netlerp/netclient"
)

var ecs = gametest.ECS[*standin.World, standin.Entity, *standin.Entry, standin.Type]{
	NewWorld:  standin.NewWorld,
	IsPlayer:  standin.NewComponent[components.InterpolationBuffer[gametest.Player[standin.Entity]]](),
	IsZombie:  standin.NewComponent[components.InterpolationBuffer[gametest.Zombie[standin.Entity]]](),
	IsCar:     standin.NewComponent[components.InterpolationBuffer[gametest.Car[standin.Entity]]](),
	IsBullet:  standin.NewComponent[components.InterpolationBuffer[gametest.Bullet[standin.Entity]]](),
	IsPickup:  standin.NewComponent[components.InterpolationBuffer[gametest.Pickup]](),
	Transform: standin.NewComponent[gametest.Transform](),
	Health:    standin.NewComponent[int](),
	Name:      standin.NewComponent[string](),
	Gun:       standin.NewComponent[gametest.Gun](),
	Seat:      standin.NewComponent[gametest.Seat[standin.Entity]](),
	Other:     standin.NewComponent[standin.Entity](),
	Shot:      standin.NewComponent[gametest.Shot[standin.Entity]](),
	Shield:    standin.NewComponent[gametest.Shield](),
	ID:        standin.NewComponent[netclient.ID](),
	Burning:   standin.NewComponent[standin.Tag](),
}

func TestAGameOnAnECS(t *testing.T) { gametest.Run(t, ecs) }

func TestTheStandInHasTheRealWorldsTraps(t *testing.T) {
	gametest.Quirks(t, ecs)
	worldtest.Quirks(t, standin.ForBinding)
}

func TestTheFrontDoorCostsNoMoreThanGlue(t *testing.T) { gametest.Costs(t, ecs) }

func BenchmarkFrontDoor(b *testing.B) { gametest.Bench(b, ecs) }
