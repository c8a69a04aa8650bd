package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/controls"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/systems/hud"
	"github.com/netlerp/netlerp/transport"
)

type game struct {
	player *player.Player
	hud    *hud.HUD
	link   *transport.Simulator

	events   *eventSource
	controls *controls.Controls
	touch    bool // the player uses fingers
	keyboard bool // the player has one

	settings  settings
	toggles   []toggle
	explained int // the toggle that was last used

	canvas     *canvas
	layout     layout
	effects    effects
	lastRuling uint32 // the input whose ruling was last marked
	tally      tally

	flags cli.Flags
	quit  <-chan struct{}
}

func newGame(quit <-chan struct{}, dial transport.Dialer, flags cli.Flags) (g *game, err error) {
	g = &game{controls: controls.New(), touch: hasTouchScreen(), keyboard: !hasTouchScreen(), flags: flags, quit: quit}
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
	g.hud = hud.New(g.player.Systems, ebiten.KeyF3) // a toggle reads the key, in place of the HUD's own Update
	g.toggles = g.newToggles()
	g.events = newEventSource(g.usesKey)
	return g, nil
}

func (g *game) close() {
	g.events.close()
	g.player.Conn.Close()
}

// Update runs 60 times a second, and plays the player's own ship ahead of the server.
func (g *game) Update() error {
	if g.over() {
		return ebiten.Termination
	}
	g.player.Systems.Network()
	if g.tally.frames == 0 {
		return nil // the controls need a layout
	}
	for _, event := range g.events.take() {
		if err := g.handle(event); err != nil {
			return err
		}
	}

	if ship, fired := g.player.Step(g.input()); fired {
		g.showOwnShot(ship) // once, however often the step is replayed
	}
	return g.player.Send()
}

// Draw runs at the display's rate, and shows the others at the playhead.
func (g *game) Draw(screen *ebiten.Image) {
	g.player.Systems.Render()
	g.tally.countFrame(g.player.Timeline.Stats())

	status := g.player.Conn.Status()
	g.fit(screen)
	g.drawField(status)
	g.drawBars()

	g.hud.RoundTrip, g.hud.BytesSent, g.hud.BytesReceived = status.RoundTrip, status.BytesSent, status.BytesReceived
	g.hud.Draw(g.canvas.part(g.layout.field))
	g.drawNotice(g.player.Notice())
	g.drawControls()
}

// Layout uses every pixel of the display, so that the picture is sharp at any size.
func (g *game) Layout(width, height int) (int, int) {
	scale := ebiten.Monitor().DeviceScaleFactor()
	return max(1, int(float64(width)*scale)), max(1, int(float64(height)*scale))
}

// fit lays the window out afresh if its size, its density or the need for keys has changed.
func (g *game) fit(screen *ebiten.Image) {
	c, was := g.canvas, g.canvas.density
	c.screen, c.density = screen, density()
	size := arena.Vec{X: float32(screen.Bounds().Dx()), Y: float32(screen.Bounds().Dy())}.Times(1 / c.density)
	if size != g.layout.size || c.density != was || g.layout.keys != g.showsKeys(size) {
		g.layout = g.arrange(size)
		c.fit(g.layout.field)
	}
}

func (g *game) over() bool {
	select {
	case <-g.quit:
		return true
	default:
		return g.flags.Duration > 0 && g.tally.played() >= g.flags.Duration
	}
}
