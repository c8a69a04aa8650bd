// Package hud is a debug overlay for an Ebitengine game. It shows a client's
// figures, a graph of the last few seconds, and the samples of one entity. It is
// see-through, and drawn in whole pixels, so it is sharp at any Layout.
//
// The HUD is 208 pixels wide, enlarged by whole numbers until its rows are at
// least 11 CSS pixels tall. A short screen gets fewer figures, and at last the
// compact form. Pixel art, such as a 320×180 screen, gets a font half that size.
//
// docs/hud.md in the module says how to read it.
package hud

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

// HUD is the overlay. While hidden with no Button, it measures, draws and
// allocates nothing. It belongs to the game's goroutine, which may change its
// fields at any time.
type HUD struct {
	// Visible is false at first. The key flips it, and so may the game.
	Visible bool
	// Compact shows one line of figures in place of the whole HUD.
	Compact bool
	// Corner is where on the screen it goes.
	Corner Corner
	// Button lets a player with no keyboard work the HUD. A small button stands
	// for it while it is hidden, and each tap or click on it goes on to the next
	// of compact, full and hidden. See [HUD.Contains].
	Button bool

	// RoundTrip and Rewind are for the game to supply, as a client cannot
	// measure them: the time to the server and back, and how far the server
	// rewound for the last shot. Each is left out while it is zero.
	RoundTrip, Rewind time.Duration
	// BytesSent and BytesReceived are running totals, which the game may supply
	// in each frame. The HUD shows them as bytes a second.
	BytesSent, BytesReceived uint64

	sys      *systems.Systems
	key      ebiten.Key
	watched  netclient.ID
	watching bool
	panel    *panel.Panel // nil while hidden, so that each showing starts a fresh graph
	surface  surface
}

// New returns a hidden HUD for the client of sys, which key toggles.
func New(sys *systems.Systems, key ebiten.Key) *HUD {
	return &HUD{sys: sys, key: key}
}

// Watch chooses the entity whose samples are shown. Until then, and whenever
// that entity is absent, it is the first of [systems.Systems.Rings].
func (h *HUD) Watch(id netclient.ID) { h.watched, h.watching = id, true }

// Update reads the key, and taps and clicks if there is a Button. Call it in every Update.
func (h *HUD) Update() {
	if inpututil.IsKeyJustPressed(h.key) {
		h.Visible = !h.Visible
	}
	if !h.Button || !h.tapped() {
		return
	}
	switch {
	case !h.Visible:
		h.Visible, h.Compact = true, true
	case h.Compact:
		h.Compact = false
	default:
		h.Visible = false
	}
}

func (h *HUD) tapped() bool {
	var room [4]ebiten.TouchID
	for _, id := range inpututil.AppendJustPressedTouchIDs(room[:0]) {
		if h.Contains(ebiten.TouchPosition(id)) {
			return true
		}
	}
	return inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && h.Contains(ebiten.CursorPosition())
}

// Contains reports whether a point of the screen is on the HUD or its button, as
// last drawn, or within a fingertip of the corner that it is in. A game with a
// Button should ignore a press that begins there.
func (h *HUD) Contains(x, y int) bool { return image.Pt(x, y).In(h.surface.target) }

// Draw measures the frame and draws the HUD in a corner of screen, at a size
// that suits it. Call it last in Draw. To put the HUD elsewhere, pass a sub-image.
func (h *HUD) Draw(screen *ebiten.Image) {
	if !h.Visible {
		h.panel, h.surface.target = nil, image.Rectangle{}
		if h.Button {
			measured := measure(screen)
			h.surface.draw(screen, measured.Density, h.Corner, panel.Button(measured))
		}
		return
	}
	if h.panel == nil {
		h.panel = new(panel.Panel)
	}
	measured := measure(screen)
	h.surface.draw(screen, measured.Density, h.Corner, h.panel.Next(panel.Frame{
		Screen: measured, Compact: h.Compact,
		Now: time.Now(), Stats: h.sys.Client().Stats(), Ring: h.ring(),
		RoundTrip: h.RoundTrip, Rewind: h.Rewind, BytesSent: h.BytesSent, BytesReceived: h.BytesReceived,
	}))
}

func (h *HUD) ring() (first systems.Ring) {
	for ring := range h.sys.Rings() {
		if !h.watching || ring.ID == h.watched {
			return ring
		}
		if first.Len == 0 {
			first = ring
		}
	}
	return first
}
