// Gems is a small game on Ebitengine, donburi and gmath, whose server runs in
// the same process behind a simulated mobile link.
package main

import (
	"context"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi/ecs"

	"github.com/netlerp/netlerp/examples/donburi/gems"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/systems/hud"
	"github.com/netlerp/netlerp/transport"
)

const gemsPerLevel = 3

type game struct {
	client *gems.Client
	hud    *hud.HUD
	level  *gems.Level
	number int
	err    error
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	// To play over a network, use transport.Listen and transport.NewDialer instead.
	memory := transport.NewMemory()
	go func() { log.Fatal(gems.Serve(context.Background(), memory)) }()
	profile, err := netsim.Load("mobile")
	if err != nil {
		return err
	}
	link, err := transport.NewSimulator(profile, 1)
	if err != nil {
		return err
	}
	client, err := gems.Connect(link.WrapDialer(memory.Dial))
	if err != nil {
		return err
	}
	defer client.Online.Close()

	g := &game{client: client, hud: hud.New(client.Systems, ebiten.KeyF3)}
	g.enter(0)
	ebiten.SetWindowTitle("Gems")
	ebiten.SetWindowSize(gems.Width, gems.Height)
	return ebiten.RunGame(g)
}

// enter swaps the world for a new one.
func (g *game) enter(number int) {
	if g.level != nil {
		g.level.Close()
	}
	g.level, g.number = gems.NewLevel(g.client), number
	g.level.AddSystem(g.steer).
		AddRenderer(ecs.LayerDefault, g.drawField).
		AddRenderer(ecs.LayerDefault, drawGems).
		AddRenderer(ecs.LayerDefault, drawShips).
		AddRenderer(ecs.LayerDefault, drawFlags)
}

func (g *game) steer(*ecs.ECS) {
	var direction gmath.Vec
	for key, way := range map[ebiten.Key]gmath.Vec{
		ebiten.KeyLeft: {X: -1}, ebiten.KeyRight: {X: 1}, ebiten.KeyUp: {Y: -1}, ebiten.KeyDown: {Y: 1},
	} {
		if ebiten.IsKeyPressed(key) {
			direction = direction.Add(way)
		}
	}
	g.err = g.client.Steer(direction)
}

func (g *game) Update() error {
	if number := g.client.Score() / gemsPerLevel; number != g.number {
		g.enter(number)
	}
	g.level.Update()
	g.hud.RoundTrip = g.client.Online.Status().RoundTrip
	g.hud.Update()
	return g.err
}

func (g *game) Draw(screen *ebiten.Image) {
	g.level.Interpolate()
	g.level.Draw(screen)
	g.hud.Draw(screen)
}

func (*game) Layout(int, int) (int, int) { return gems.Width, gems.Height }
