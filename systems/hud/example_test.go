package hud_test

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud"
)

type Game struct {
	sys *systems.Systems
	hud *hud.HUD
}

func (g *Game) Update() error {
	g.sys.Network()
	g.hud.Update()
	return nil
}

func (g *Game) Draw(screen *ebiten.Image) {
	g.sys.Render()
	// The game draws its world here.
	g.hud.Draw(screen)
}

func (g *Game) Layout(int, int) (int, int) { return 640, 360 }

func Example() {
	client, err := netclient.New(netclient.Config{})
	if err != nil {
		log.Fatal(err)
	}
	sys := systems.New(client)
	if err := ebiten.RunGame(&Game{sys, hud.New(sys, ebiten.KeyF3)}); err != nil {
		log.Fatal(err)
	}
}
