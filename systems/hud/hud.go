// Package hud is a debug overlay for an Ebitengine game. It shows a client's
// figures, a graph of the last few seconds, and the samples of one entity.
//
// # Reading it
//
// The graph is headroom: how far the newest snapshot is ahead of the playhead.
// Where it touches zero the picture stalls, and a line in the colour of the
// cause marks the place: a snapshot was lost, one was late, or the game's own
// frame was long. A stall counts as a loss until its snapshot turns up. The
// ticks beneath are arrivals, taller for a bunch and amber for a late one.
//
// The eight boxes are an entity's samples, oldest first, each with its distance
// from the playhead in milliseconds. The lit pair is being blended.
package hud

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

// HUD is the overlay. While hidden, it measures and allocates nothing.
// It belongs to the game's goroutine.
type HUD struct {
	// Visible is false at first. The key flips it, and so may the game.
	Visible bool
	// RoundTrip and Rewind are for the game to supply, as a client cannot
	// measure them: the time to the server and back, and how far the server
	// rewound for the last shot. Each is left out while it is zero.
	RoundTrip, Rewind time.Duration

	sys      *systems.Systems
	key      ebiten.Key
	watched  netclient.ID
	watching bool
	panel    *panel.Panel // nil while hidden, so that each showing starts a fresh graph
}

// New returns a hidden HUD for the client of sys, which key toggles.
func New(sys *systems.Systems, key ebiten.Key) *HUD {
	return &HUD{sys: sys, key: key}
}

// Watch chooses the entity whose samples are shown. Until then, and whenever
// that entity is absent, it is the first of [systems.Systems.Rings].
func (h *HUD) Watch(id netclient.ID) { h.watched, h.watching = id, true }

// Update reads the key. Call it in every Update.
func (h *HUD) Update() {
	if inpututil.IsKeyJustPressed(h.key) {
		h.Visible = !h.Visible
	}
}

// Draw measures the frame and draws the HUD in the top left corner of screen,
// at a size that suits it. Call it last in Draw. To put the HUD elsewhere,
// pass a sub-image.
func (h *HUD) Draw(screen *ebiten.Image) {
	if !h.Visible {
		h.panel = nil
		return
	}
	if h.panel == nil {
		h.panel = new(panel.Panel)
	}
	paint(screen, h.panel.Next(panel.Frame{
		Now: time.Now(), Stats: h.sys.Client().Stats(), Ring: h.ring(), RoundTrip: h.RoundTrip, Rewind: h.Rewind,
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
