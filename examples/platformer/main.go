// Platformer is a small game that predicts what the player touches: a lift, a
// ball and thrown stars. With no flags it plays against a bot, on a server in the
// same process, over the simulated link "mobile". Friends can join by -host and
// -join. Package game has everything but the window.
package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/examples/platformer/internal/game"
	"github.com/netlerp/netlerp/systems/hud"
)

func main() {
	options := netlerp.Flags()
	options.MaxRewind = game.MaxRewind
	if options.Link == "" && options.Host == "" && options.Join == "" {
		options.Link = "mobile"
	}
	if err := game.Game.Run(game.Rules, options, play); err != nil {
		log.Fatal(err)
	}
}

func play(c *netlerp.Client) error {
	w := &window{client: c, hud: hud.New(c.Systems, ebiten.KeyF3), art: newArt()}
	game.Puffs.On(c, w.addPuff)
	game.Stars.OnRefuse(c, func(star game.Star) { w.addPuff(game.Puff{X: star.X, Y: star.Y, Cause: game.Fizzled}) })

	ebiten.SetWindowTitle("netlerp platformer")
	ebiten.SetWindowSize(3*game.Width, 3*game.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return ebiten.RunGame(w)
}

type window struct {
	client *netlerp.Client
	hud    *hud.HUD
	art    art
	puffs  []puff
}

func (w *window) Update() error {
	held := ebiten.IsKeyPressed
	in := game.Controls{Jump: held(ebiten.KeyUp) || held(ebiten.KeySpace), Throw: held(ebiten.KeyX), Swing: held(ebiten.KeyZ)}
	if held(ebiten.KeyLeft) {
		in.Move--
	}
	if held(ebiten.KeyRight) {
		in.Move++
	}
	w.updatePuffs()
	w.hud.RoundTrip = w.client.Online.Status().RoundTrip
	w.hud.Update()
	return game.Update(w.client, in)
}

func (*window) Layout(int, int) (width, height int) { return game.Width, game.Height }
