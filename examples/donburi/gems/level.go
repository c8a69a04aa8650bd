package gems

import (
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/ecs"
	dmath "github.com/yohamta/donburi/features/math"
	"github.com/yohamta/donburi/features/transform"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// The components and tags.
var (
	ShipState   = donburi.NewComponentType[Ship]()
	GemState    = donburi.NewComponentType[Gem]()
	ShipBuffer  = donburi.NewComponentType[components.InterpolationBuffer[Ship]]()
	GemBuffer   = donburi.NewComponentType[components.InterpolationBuffer[Gem]]()
	LocalPlayer = donburi.NewTag("LocalPlayer")
	Flag        = donburi.NewTag("Flag") // a ship's child, which shows its score
)

// Level is one donburi world, bound to the client's streams.
type Level struct {
	*ecs.ECS
	client      *Client
	ships, gems *systems.Binding[donburi.Entity]
}

// NewLevel returns a new world. Every live entity is in it by its first frame.
func NewLevel(c *Client) *Level {
	l := &Level{ECS: ecs.NewECS(donburi.NewWorld()), client: c}
	l.ships = systems.Bind(c.Systems, c.ships, l.World, ShipBuffer.Get, l.spawnShip, placeShip, transform.RemoveRecursive)
	l.gems = systems.Bind(c.Systems, c.gems, l.World, GemBuffer.Get, l.spawnGem, GemState.SetValue, (*donburi.Entry).Remove)
	l.AddSystem(func(*ecs.ECS) { c.Systems.Network() })
	return l
}

// Close lets go of the world.
func (l *Level) Close() {
	l.ships.Close()
	l.gems.Close()
}

// Interpolate brings the world to this frame's time. It goes before the renderers.
func (l *Level) Interpolate() {
	l.client.Systems.Render()

	id, assigned := steering.Entity(l.client.Online)
	entity, spawned := l.ships.Entity(id)
	if ship, predicted := l.client.player.Drawn(); assigned && spawned && predicted {
		entry := l.World.Entry(entity)
		entry.AddComponent(LocalPlayer)
		placeShip(entry, ship)
	}
}

func (l *Level) spawnShip(e netclient.Entity[Ship]) donburi.Entity {
	ship := l.World.Entry(l.World.Create(ShipState, ShipBuffer, transform.Transform))
	flag := l.World.Entry(l.World.Create(Flag, transform.Transform))
	transform.Transform.Get(flag).LocalPosition = dmath.NewVec2(0, -34)
	transform.AppendChild(ship, flag, false)
	placeShip(ship, e.State)
	return ship.Entity()
}

func (l *Level) spawnGem(netclient.Entity[Gem]) donburi.Entity {
	return l.World.Create(GemState, GemBuffer)
}

func placeShip(entry *donburi.Entry, ship Ship) {
	ShipState.SetValue(entry, ship)
	t := transform.Transform.Get(entry)
	t.LocalPosition, t.LocalRotation = dmath.Vec2(ship.Pos), gmath.RadToDeg(ship.Aim)
}
