// Demo is a small arena shooter, played over a simulated bad link, in which
// each part of netlerp can be switched off to see what it does.
// docs/demo.md describes its keys, and -h lists its flags.
//
// To see how a game uses the library, read game.go here, then package player
// for the client and package host for the server.
package main

import (
	"context"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/sync/errgroup"

	"github.com/netlerp/netlerp/demo/internal/cli"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/demo/internal/launch"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/transport"
)

func main() {
	if launch.Flags.Server == "" {
		finish(hostAndPlay(launch.Flags))
		return
	}
	dial, err := player.Dialer(launch.Flags)
	if err != nil {
		cli.Misuse(err)
	}
	finish(play(context.Background(), dial, launch.Flags))
}

// hostAndPlay plays on a server of the demo's own.
func hostAndPlay(flags cli.Flags) error {
	listener, dial, err := listen(flags)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	server, ctx := errgroup.WithContext(ctx)
	server.Go(func() error { return host.Run(ctx, listener) })
	err = play(ctx, dial, flags)
	stop()
	if failed := server.Wait(); failed != nil {
		return failed
	}
	return err
}

// play shows the game until its window closes, its time is up or ctx ends.
func play(ctx context.Context, dial transport.Dialer, flags cli.Flags) error {
	g, err := newGame(ctx.Done(), dial, flags)
	if err != nil {
		return err
	}
	defer g.close()

	ebiten.SetWindowTitle("netlerp arena")
	ebiten.SetWindowSize(windowWidth, windowHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetCursorMode(ebiten.CursorModeHidden)
	ebiten.SetScreenClearedEveryFrame(false) // the floor covers it
	followZoom()
	if err := ebiten.RunGame(g); err != nil || flags.Duration == 0 {
		return err
	}
	if status := g.player.Conn.Status(); status.Connections == 0 {
		return player.NotJoined(status, flags.Duration)
	}
	return g.report(os.Stdout)
}
