package hud_test

import (
	"bytes"
	"image"
	"log"
	"os"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud"
)

// suite runs the tests inside a game, which is the only place where pixels can be read.
type suite struct {
	m      *testing.M
	status int
}

func (s *suite) Update() error {
	s.status = s.m.Run()
	return ebiten.Termination
}

func (*suite) Draw(*ebiten.Image) {}

func (*suite) Layout(w, h int) (int, int) { return w, h }

func TestMain(m *testing.M) {
	s := &suite{m: m}
	if err := ebiten.RunGame(s); err != nil {
		log.Fatal(err)
	}
	os.Exit(s.status)
}

// playing returns systems that have drawn a second of entities 3 and 7.
func playing(t *testing.T) *systems.Systems {
	t.Helper()
	var clock testkit.Clock
	client, err := netclient.New(netclient.Config{Now: clock.Now})
	testkit.Must(t, err)
	sys, stream := systems.New(client), netclient.NewStream[int](client, nil)
	systems.NewStore(sys, stream)
	for ; clock.Elapsed < time.Second; clock.Elapsed += 50 * time.Millisecond {
		testkit.Must(t, stream.Push(netclient.Snapshot[int]{Time: clock.Elapsed, Entities: []netclient.Entity[int]{{ID: 3}, {ID: 7}}}))
		sys.Render()
	}
	return sys
}

// shown draws a new HUD on part of a blank screen, and returns the whole screen.
func shown(sys *systems.Systems, size image.Point, part image.Rectangle, adjust func(*hud.HUD)) *image.RGBA {
	h := hud.New(sys, ebiten.KeyF3)
	h.Visible = true
	adjust(h)
	screen := ebiten.NewImage(size.X, size.Y)
	defer screen.Deallocate()
	h.Draw(screen.SubImage(part).(*ebiten.Image))
	pixels := image.NewRGBA(screen.Bounds())
	screen.ReadPixels(pixels.Pix)
	return pixels
}

// covered is the bounds of all that has been drawn.
func covered(pixels *image.RGBA) (bounds image.Rectangle) {
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			if pixels.RGBAAt(x, y).A > 0 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

var small = image.Rect(0, 0, 640, 360)

func TestHiddenDrawsAndAllocatesNothing(t *testing.T) {
	sys := playing(t)
	testkit.Equal(t, "drawn", covered(shown(sys, small.Max, small, func(h *hud.HUD) { h.Visible = false })), image.Rectangle{})

	h, screen := hud.New(sys, ebiten.KeyF3), ebiten.NewImage(640, 360)
	testkit.Equal(t, "allocations", testing.AllocsPerRun(100, func() {
		h.Update()
		h.Draw(screen)
	}), 0)
}

func TestItLiesClearOfTheEdgesOfAnyScreenOrSubImage(t *testing.T) {
	sys := playing(t)
	for _, part := range []image.Rectangle{small, image.Rect(0, 0, 320, 180), image.Rect(300, 50, 640, 360)} {
		drawn := covered(shown(sys, small.Max, part, func(h *hud.HUD) { h.RoundTrip, h.Rewind = time.Second, time.Second }))
		if drawn.Dx() < 100 || !drawn.In(part.Inset(1)) {
			t.Errorf("on %v it covers %v", part, drawn)
		}
	}
}

func TestASubImageWithRoomGetsTheRegularFont(t *testing.T) {
	drawn := covered(shown(playing(t), image.Pt(640, 480), image.Rect(400, 0, 640, 240), func(*hud.HUD) {}))
	testkit.Equal(t, "width", drawn.Dx(), 208)
}

func TestEachFormGoesInTheChosenCorner(t *testing.T) {
	sys, part := playing(t), image.Rect(100, 50, 420, 230)
	for corner, inside := range map[hud.Corner]image.Point{
		hud.TopLeft: {102, 52}, hud.TopRight: {417, 52}, hud.BottomLeft: {102, 227}, hud.BottomRight: {417, 227},
	} {
		for form, adjust := range map[string]func(*hud.HUD){
			"full":    func(*hud.HUD) {},
			"compact": func(h *hud.HUD) { h.Compact = true },
			"button":  func(h *hud.HUD) { h.Visible, h.Button = false, true },
		} {
			var overlay *hud.HUD
			drawn := covered(shown(sys, small.Max, part, func(h *hud.HUD) {
				overlay, h.Corner = h, corner
				adjust(h)
			}))
			if !inside.In(drawn) || !drawn.In(part) || (drawn.Dy() < 10) != (form != "full") {
				t.Errorf("the %s form in corner %d covers %v", form, corner, drawn)
			}
			testkit.Equal(t, "contains its corner", overlay.Contains(inside.X, inside.Y), true)
			testkit.Equal(t, "contains the middle of the screen", overlay.Contains(260, 140), false)
		}
	}
}

func TestItIsEnlargedInWholePixels(t *testing.T) {
	large := image.Rect(0, 0, 1280, 960) // twice the window
	pixels := shown(playing(t), large.Max, large, func(*hud.HUD) {})
	drawn := covered(pixels)
	testkit.Equal(t, "width", drawn.Dx(), 2*208)
	for y := range drawn.Max.Y {
		for x := range drawn.Max.X {
			if pixels.RGBAAt(x, y) != pixels.RGBAAt(x&^1, y&^1) {
				t.Fatalf("the pixel at %d, %d is blurred", x, y)
			}
		}
	}
}

func TestItWatchesTheChosenEntityOrElseTheFirst(t *testing.T) {
	sys := playing(t)
	byDefault := shown(sys, small.Max, small, func(*hud.HUD) {})
	for id, want := range map[netclient.ID]bool{3: true, 7: false, 99: true} {
		watching := shown(sys, small.Max, small, func(h *hud.HUD) { h.Watch(id) })
		if same := bytes.Equal(watching.Pix, byDefault.Pix); same != want {
			t.Errorf("watching %d, looks like the default = %v, want %v", id, same, want)
		}
	}
}
