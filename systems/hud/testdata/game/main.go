// Game is a 320×180 game with a HUD button and no server, for the tests in e2e to tap.
package main

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud"
)

type game struct{ *hud.HUD }

func (g game) Update() error {
	g.HUD.Update()
	return nil
}

func (g game) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{60, 140, 50, 255})
	g.HUD.Draw(screen)
}

func (game) Layout(int, int) (int, int) { return 320, 180 }

func main() {
	client, err := netclient.New(netclient.Config{})
	if err != nil {
		log.Fatal(err)
	}
	overlay := hud.New(systems.New(client), ebiten.KeyF3)
	overlay.Button, overlay.Corner = true, hud.TopRight
	if err := ebiten.RunGame(game{overlay}); err != nil {
		log.Fatal(err)
	}
}
