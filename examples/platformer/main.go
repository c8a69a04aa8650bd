// Platformer is a small game that predicts what the player touches: a lift, a
// ball and thrown stars. It plays against a bot, on a server in the same process,
// over a simulated link. Package game has everything but the window.
package main

import (
	"context"
	"flag"
	"log"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/examples/platformer/internal/game"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/systems/hud"
	"github.com/netlerp/netlerp/transport"
)

func main() {
	link := flag.String("link", "mobile", "a trace file, or one of "+strings.Join(netsim.Presets(), ", "))
	flag.Parse()
	if err := play(*link); err != nil {
		log.Fatal(err)
	}
}

func play(link string) error {
	profile, err := netsim.Load(link)
	if err != nil {
		return err
	}
	simulator, err := transport.NewSimulator(profile, 1)
	if err != nil {
		return err
	}
	network := transport.NewMemory()
	server, err := game.NewServer(network)
	if err != nil {
		return err
	}
	server.AddBot()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	go serve(ctx, server)

	client, err := game.Connect(simulator.WrapDialer(network.Dial))
	if err != nil {
		return err
	}
	defer client.Close()

	ebiten.SetWindowTitle("netlerp platformer")
	ebiten.SetWindowSize(3*game.Width, 3*game.Height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return ebiten.RunGame(&window{client: client, hud: hud.New(client.Sys, ebiten.KeyF3), art: newArt()})
}

// serve ticks by the real clock, and makes up for any tick that it is late with.
func serve(ctx context.Context, server *game.Server) {
	defer server.Close()
	for next := time.Now(); ctx.Err() == nil; next = next.Add(time.Second / game.TickRate) {
		time.Sleep(time.Until(next))
		if err := server.Tick(); err != nil {
			log.Print(err)
		}
	}
}

type window struct {
	client *game.Client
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
	err := w.client.Update(in)
	if problem := w.client.Me.Err(); problem != nil {
		log.Print(problem)
	}
	w.updatePuffs()
	w.hud.RoundTrip = w.client.Status().RoundTrip
	w.hud.Update()
	return err
}

func (*window) Layout(int, int) (width, height int) { return game.Width, game.Height }
