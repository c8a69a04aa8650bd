package main

import (
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/systems/hud"
	"github.com/netlerp/netlerp/transport"
)

type game struct {
	player *player.Player
	hud    *hud.HUD
	link   *transport.Simulator

	settings settings
	toggles  []toggle
	canvas   *canvas
	effects  effects
	tally    tally

	quit     <-chan struct{}
	duration time.Duration // of play; 0 is without end
}

func newGame(quit <-chan struct{}, dial transport.Dialer, flags cli.Flags) (g *game, err error) {
	g = &game{quit: quit, duration: flags.Duration}
	if g.canvas, err = newCanvas(); err != nil {
		return nil, err
	}
	if g.link, err = transport.NewSimulator(flags.Profile, 1); err != nil {
		return nil, err
	}
	g.player, err = player.Connect(g.link.WrapDialer(dial), player.Config{OnShot: g.showShot, OnRuling: g.showRuling})
	if err != nil {
		return nil, err
	}
	g.hud = hud.New(g.player.Systems, ebiten.KeyF3)
	g.toggles = g.newToggles(flags)
	return g, nil
}

// Update runs 60 times a second, and plays the player's own ship ahead of the server.
func (g *game) Update() error {
	g.player.Systems.Network()
	g.hud.Update()
	if err := g.readKeys(); err != nil {
		return err
	}

	if ship, fired := g.player.Step(g.input()); fired {
		g.showOwnShot(ship) // once, however often the step is replayed
	}
	return g.player.Send()
}

// Draw runs at the display's rate, and shows the others a little in the past.
func (g *game) Draw(screen *ebiten.Image) {
	g.player.Systems.Render()
	g.tally.countFrame(g.player.Timeline.Stats())

	status := g.player.Conn.Status()
	g.canvas.begin(screen)
	g.drawArena()
	g.drawNotice(status)
	g.drawBar(status)
	g.hud.RoundTrip = status.RoundTrip
	g.hud.Draw(screen)
	g.drawSight()
}

// Layout uses every pixel of the display, so that the picture is sharp at any size.
func (g *game) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale))
}

// readKeys handles all but the ship's controls. It returns [ebiten.Termination] to end the game.
func (g *game) readKeys() error {
	select {
	case <-g.quit:
		return ebiten.Termination
	default:
	}
	if g.duration > 0 && g.tally.played() >= g.duration {
		return ebiten.Termination
	}
	for _, t := range g.toggles {
		if inpututil.IsKeyJustPressed(t.key) {
			if err := t.next(); err != nil {
				return err
			}
		}
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyP) {
		return g.report(os.Stderr)
	}
	return nil
}
