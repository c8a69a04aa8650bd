package main

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp/examples/donburi/horde"
)

const tile = 80

var (
	ground = color.RGBA{24, 28, 32, 255}
	grout  = color.RGBA{33, 38, 44, 255}
	stone  = color.RGBA{104, 112, 124, 255}
	blue   = color.RGBA{100, 165, 255, 255}
	gold   = color.RGBA{255, 210, 90, 255}
	red    = color.RGBA{235, 80, 70, 255}
	rust   = color.RGBA{190, 100, 40, 255}

	lootColours = map[horde.LootKind]color.RGBA{horde.Medkit: red, horde.Ammo: gold, horde.Coffee: {200, 130, 255, 255}}
)

func (w *window) Draw(screen *ebiten.Image) {
	w.client.Render()
	w.follow()
	w.drawLevel(screen)
	w.drawThings(screen)
	w.drawBodies(screen)
	w.drawText(screen)
	w.hud.Draw(screen)
}

// follow points the camera at the player or, for a spectator, at somebody else.
func (w *window) follow() {
	target, ok := horde.Players.Me(w.client)
	if !ok {
		target, ok = horde.IsPlayer.First(w.world)
	}
	centre := horde.Camp
	if ok {
		centre = *horde.Position.Get(target)
	}
	w.camera = centre.Sub(gmath.Vec{X: screenWidth / 2, Y: screenHeight / 2})
}

func (w *window) drawLevel(screen *ebiten.Image) {
	screen.Fill(ground)
	for x := 0.0; x < horde.Width; x += tile {
		w.rect(screen, gmath.Vec{X: x}, 2, horde.Height, grout)
	}
	for y := 0.0; y < horde.Height; y += tile {
		w.rect(screen, gmath.Vec{Y: y}, horde.Width, 2, grout)
	}
	for entry := range splat.Iter(w.world) {
		w.disc(screen, *horde.Position.Get(entry), 7, color.NRGBA{150, 20, 20, uint8(2 * *splat.Get(entry))})
	}
	for _, wall := range horde.Walls {
		w.rect(screen, wall.Min, wall.Width(), wall.Height(), stone)
	}
}

func (w *window) drawThings(screen *ebiten.Image) {
	for pickup := range horde.IsPickup.Iter(w.world) {
		w.rect(screen, horde.Position.Get(pickup).Sub(gmath.Vec{X: 6, Y: 6}), 12, 12, lootColours[*horde.Loot.Get(pickup)])
	}
	for car := range horde.IsCar.Iter(w.world) {
		w.ahead(screen, car, -26, 26, 32, rust)
		w.ahead(screen, car, 21, 26, 26, gold)
	}
	for bullet := range horde.IsBullet.Iter(w.world) {
		w.disc(screen, *horde.Position.Get(bullet), 2.5, gold)
	}
}

func (w *window) drawBodies(screen *ebiten.Image) {
	for zombie := range horde.IsZombie.Iter(w.world) {
		skin := color.RGBA{60, 120 + *shade.Get(zombie), 70, 255}
		if zombie.HasComponent(horde.Biting) {
			skin.R = 200
		}
		w.drawBody(screen, zombie, skin)
	}
	for player := range horde.IsPlayer.Iter(w.world) {
		if player.HasComponent(horde.Frenzy) {
			w.disc(screen, *horde.Position.Get(player), horde.Body+3, lootColours[horde.Coffee])
		}
		w.drawBody(screen, player, blue)
		name, at := *horde.Name.Get(player), horde.Position.Get(player).Sub(w.camera)
		ebitenutil.DebugPrintAt(screen, name, int(at.X)-3*len(name), int(at.Y)-36)
	}
}

func (w *window) drawBody(screen *ebiten.Image, body *donburi.Entry, skin color.Color) {
	at := *horde.Position.Get(body)
	w.ahead(screen, body, 0, 17, 4, skin)
	w.disc(screen, at, horde.Body, skin)
	if health := horde.Health.Get(body); health.HP < health.Max {
		w.rect(screen, at.Sub(gmath.Vec{X: 10, Y: 17}), 20*float64(health.HP)/float64(health.Max), 3, red)
	}
}

func (w *window) drawText(screen *ebiten.Image) {
	var text strings.Builder
	match := horde.Match.Get(w.client)
	switch me, playing := horde.Players.Me(w.client); {
	case playing:
		fmt.Fprintf(&text, "Kills %d   Ammo %d   WASD: move   Mouse: shoot   E: car   V: watch", match.Kills, horde.Gun.Get(me).Ammo)
	case match.Started:
		fmt.Fprintf(&text, "Kills %d   You are watching   P: play", match.Kills)
	default:
		fmt.Fprintf(&text, "Lobby (%v)   P: play   V: watch", w.client.Online.Status().State)
	}
	text.WriteString("   Enter: chat   F3: HUD\n\n")
	for member := range horde.Members.All(w.client) {
		if !match.Started {
			fmt.Fprintf(&text, "%s %s\n", member.Name, intent(member))
		}
	}
	for line := range horde.Lines.All(w.client) {
		fmt.Fprintf(&text, "<%s> %s\n", line.From, line.Text)
	}
	if w.chatting {
		fmt.Fprintf(&text, "> %s_", string(w.typed))
	}
	ebitenutil.DebugPrintAt(screen, text.String(), 8, 6)
}

func intent(member *horde.Member) string {
	switch {
	case !member.Ready:
		return "is deciding"
	case member.Playing:
		return "will play"
	}
	return "will watch"
}

func (w *window) rect(screen *ebiten.Image, corner gmath.Vec, width, height float64, colour color.Color) {
	at := corner.Sub(w.camera).AsVec32()
	vector.DrawFilledRect(screen, at.X, at.Y, float32(width), float32(height), colour, false)
}

func (w *window) disc(screen *ebiten.Image, centre gmath.Vec, radius float32, colour color.Color) {
	at := centre.Sub(w.camera).AsVec32()
	vector.DrawFilledCircle(screen, at.X, at.Y, radius, colour, false)
}

// ahead draws a bar along the way that an entity faces, between two distances from it.
func (w *window) ahead(screen *ebiten.Image, entry *donburi.Entry, near, far float64, width float32, colour color.Color) {
	at, facing := horde.Position.Get(entry).Sub(w.camera), *horde.Facing.Get(entry)
	from, to := at.MoveInDirection(near, facing).AsVec32(), at.MoveInDirection(far, facing).AsVec32()
	vector.StrokeLine(screen, from.X, from.Y, to.X, to.Y, width, colour, false)
}
