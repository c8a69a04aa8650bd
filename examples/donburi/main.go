// Horde is a co-op shooter on Ebitengine, donburi and gmath.
//
//	go run .                       play alone
//	go run . -host :4433           host, and print an invitation
//	go run . -join INVITATION      join a host
//	go run . -link mobile          try any of those on a poor network
package main

import (
	"log"
	"math/rand/v2"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/examples/donburi/horde"
	"github.com/netlerp/netlerp/systems/hud"
)

const (
	screenWidth, screenHeight = 800, 600
	maxTyped                  = 50 // runes, which fit a line's 200 bytes
	splatTicks                = 90
)

// These components are the client's own, and are never sent.
var (
	shade = donburi.NewComponentType[uint8]()
	splat = donburi.NewComponentType[int]() // ticks left
)

func main() {
	if err := horde.Game.Run(horde.Rules(horde.Size), netlerp.Flags(), play); err != nil {
		log.Fatal(err)
	}
}

type window struct {
	client   *netlerp.Client
	world    donburi.World
	hud      *hud.HUD
	camera   gmath.Vec // the top left corner of the screen, in the level
	chatting bool
	typed    []rune
}

func play(c *netlerp.Client) error {
	w := &window{client: c, world: horde.WorldOf(c), hud: hud.New(c.Systems, ebiten.KeyF3)}
	w.hud.Corner = hud.TopRight
	horde.Zombies.Dress(c, func(zombie *donburi.Entry) { donburi.Add(zombie, shade, new(rand.N[uint8](60))) }, nil)
	horde.Splats.On(c, w.addSplat)
	ebiten.SetWindowTitle("Horde")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	return ebiten.RunGame(w)
}

func (w *window) Update() error {
	w.fadeSplats()
	w.hud.RoundTrip = w.client.Online.Status().RoundTrip
	w.hud.Update()
	if err := w.menu(); err != nil {
		return err
	}
	return horde.Update(w.client, w.controls())
}

// menu reads the keys of the lobby and the chat.
func (w *window) menu() error {
	switch pressed := inpututil.IsKeyJustPressed; {
	case pressed(ebiten.KeyEnter):
		text := string(w.typed)
		w.chatting, w.typed = !w.chatting, nil
		if text != "" {
			return horde.Say.Send(w.client, horde.Line{Text: text})
		}
	case w.chatting && pressed(ebiten.KeyBackspace):
		w.typed = w.typed[:max(len(w.typed)-1, 0)]
	case w.chatting:
		w.typed = ebiten.AppendInputChars(w.typed)
		w.typed = w.typed[:min(len(w.typed), maxTyped)]
	case pressed(ebiten.KeyP):
		return horde.Ready.Send(w.client, true)
	case pressed(ebiten.KeyV):
		return horde.Ready.Send(w.client, false)
	}
	return nil
}

func (w *window) controls() horde.Controls {
	x, y := ebiten.CursorPosition()
	held := horde.Controls{
		Aim:  gmath.Vec{X: float64(x - screenWidth/2), Y: float64(y - screenHeight/2)}.Angle(),
		Fire: ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft),
	}
	if !w.chatting {
		held.X = axis(ebiten.KeyA, ebiten.KeyD)
		held.Y = axis(ebiten.KeyW, ebiten.KeyS)
		held.Use = ebiten.IsKeyPressed(ebiten.KeyE)
	}
	return held
}

func axis(less, more ebiten.Key) (direction int8) {
	if ebiten.IsKeyPressed(less) {
		direction--
	}
	if ebiten.IsKeyPressed(more) {
		direction++
	}
	return direction
}

func (w *window) addSplat(at gmath.Vec) {
	entry := w.world.Entry(w.world.Create(splat, horde.Position))
	horde.Position.SetValue(entry, at)
	splat.SetValue(entry, splatTicks)
}

func (w *window) fadeSplats() {
	for _, entry := range slices.Collect(splat.Iter(w.world)) {
		if *splat.Get(entry)--; *splat.Get(entry) == 0 {
			entry.Remove()
		}
	}
}

func (*window) Layout(int, int) (width, height int) { return screenWidth, screenHeight }
