package e2e_test

import (
	"fmt"
	"image"
	"math"
	"testing"

	"github.com/chromedp/chromedp"
)

// toggles are the names of the demo's buttons, in order.
var toggles = []string{"smoothing", "ghosts", "link", "policy", "lag compensation", "server's view", "guessing", "HUD"}

// worksEachButton presses the buttons once each, and checks that none fires a shot.
func (b *tab) worksEachButton(t *testing.T, press func(*testing.T, image.Point)) {
	t.Helper()
	buttons, before := b.buttons(t), b.figures(t)
	if len(buttons) != len(toggles) {
		t.Fatalf("the buttons are %v", buttons)
	}
	for _, r := range buttons {
		if min(r.Dx(), r.Dy()) < 44 {
			t.Errorf("the button at %v is too small for a finger", r)
		}
		press(t, middle(r))
	}
	after := b.afterASecond(t)
	for _, name := range toggles {
		if after.toggle(name) == before.toggle(name) {
			t.Errorf("%s is still %q", name, after.toggle(name))
		}
	}
	if after["shots"] != before["shots"] {
		t.Errorf("the buttons fired: %v", after)
	}
}

// fires does something, and waits for so many more shots.
func (b *tab) fires(t *testing.T, shots float64, do func()) {
	t.Helper()
	want := b.figures(t).number(t, "shots") + shots
	do()
	b.until(t, "the shots", func(f figures) bool { return f.number(t, "shots") >= want })
}

// stopsFiring waits for a second in which no shot is fired.
func (b *tab) stopsFiring(t *testing.T) {
	t.Helper()
	b.until(t, "the firing to stop", func(f figures) bool { return b.afterASecond(t)["shots"] == f["shots"] })
}

// dashes does something, and waits for the ship to go further than a tick's thrust takes it.
func (b *tab) dashes(t *testing.T, do func()) {
	t.Helper()
	before := b.afterASecond(t)
	do()
	b.until(t, "a dash", func(f figures) bool {
		return math.Hypot(f.number(t, "x")-before.number(t, "x"), f.number(t, "y")-before.number(t, "y")) > 50
	})
}

// atOnce sends the canvas some events, with no frame between them, and reports whether it cancelled any.
func (b *tab) atOnce(t *testing.T, class, init string, kinds ...string) (cancelled bool) {
	t.Helper()
	script := `var cancelled = false;`
	for _, kind := range kinds {
		script += fmt.Sprintf(`cancelled = !document.querySelector("canvas").dispatchEvent(
			new %s(%q, {bubbles: true, cancelable: true, %s})) || cancelled;`, class, kind, init)
	}
	return evaluate[bool](t, b, script)
}

func (b *tab) strike(t *testing.T, key string) (cancelled bool) {
	t.Helper()
	return b.atOnce(t, "KeyboardEvent", key, "keydown", "keyup")
}

func TestMouseAndKeyboardInABrowser(t *testing.T) {
	b := newTab(t).join(t, serveDemo(t), "link=perfect")

	t.Run("the browser keeps its own keys", func(t *testing.T) {
		for _, key := range []string{
			`code: "F5"`, `code: "F12"`, `code: "Tab"`, `code: "KeyR", ctrlKey: true`, `code: "KeyL", ctrlKey: true`,
			`code: "Digit1", ctrlKey: true`, `code: "Digit2", metaKey: true`, `code: "ArrowLeft", altKey: true`,
		} {
			if b.strike(t, key) {
				t.Errorf("the demo swallowed {%s}", key)
			}
		}
		if f := b.figures(t); f.toggle("smoothing") != "on" || f.toggle("ghosts") != "on" {
			t.Errorf("a shortcut worked a toggle: %v", f)
		}
	})
	t.Run("a key struck between frames counts", func(t *testing.T) {
		if cancelled := b.strike(t, `code: "Digit2"`); !cancelled || b.figures(t).toggle("ghosts") != "off" {
			t.Error("the demo did not take the key")
		}
	})
	t.Run("space alone dashes toward the sight", func(t *testing.T) {
		b.atOnce(t, "PointerEvent", `pointerType: "mouse", clientX: 320, clientY: 200`, "pointermove")
		b.dashes(t, func() { b.strike(t, `code: "Space"`) })
	})
	t.Run("a click between frames fires", func(t *testing.T) {
		b.fires(t, 1, func() {
			b.atOnce(t, "PointerEvent", `pointerType: "mouse", clientX: 300, clientY: 200`, "pointerdown", "pointerup")
		})
	})
	t.Run("a release outside the page stops the firing", func(t *testing.T) {
		b.fires(t, 2, func() { b.mouse(t, image.Pt(300, 200), true) })
		b.mouse(t, image.Pt(-50, 900), false)
		b.stopsFiring(t)
	})
	t.Run("a click on a button works it", func(t *testing.T) { b.worksEachButton(t, b.click) })
	t.Run("a narrow window names the keys", func(t *testing.T) {
		if !b.shows(t, keyCap, 300*len(toggles)) {
			t.Error("the buttons have no keys")
		}
	})
	t.Run("the canvas follows the zoom", func(t *testing.T) {
		run(t, b, chromedp.EmulateViewport(320, 240, chromedp.EmulateScale(2)))
		await(t, "a pixel of canvas for each of the display's", func() bool {
			return evaluate[bool](t, b, `{ const c = document.querySelector("canvas"); c.clientWidth == 320 && c.width == 640 }`)
		})
	})
}

func TestTouchOnAPhone(t *testing.T) {
	b := newTab(t)
	run(t, b, chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.join(t, serveDemo(t), "link=perfect")
	if width := evaluate[int](t, b, `innerWidth`); width != 390 {
		t.Fatalf("the page is shrunk from a width of %d", width)
	}
	finger := image.Pt(195, 450)

	t.Run("a drag flies", func(t *testing.T) {
		before := b.figures(t)
		b.touch(t, "touchStart", finger)
		b.touch(t, "touchMove", finger.Add(image.Pt(0, -60)))
		// The arena is turned to fit, with its left wall at the top.
		after := b.until(t, "the ship to go up", func(f figures) bool { return f.number(t, "x") < before.number(t, "x")-10 })
		if after.number(t, "shots") > 0 || math.Abs(after.number(t, "y")-before.number(t, "y")) > 1 {
			t.Errorf("before: %v\nafter: %v", before, after)
		}
		b.touch(t, "touchEnd")
	})
	t.Run("a tap fires", func(t *testing.T) { b.fires(t, 1, func() { b.tap(t, finger) }) })
	t.Run("a button dashes", func(t *testing.T) {
		aboveTheBar := image.Pt(342, b.buttons(t)[0].Min.Y-52)
		b.dashes(t, func() { b.tap(t, aboveTheBar) })
	})
	t.Run("a second finger fires", func(t *testing.T) {
		b.touch(t, "touchStart", finger)
		b.touch(t, "touchMove", finger.Add(image.Pt(60, 0)))
		b.fires(t, 2, func() { b.touch(t, "touchStart", finger.Add(image.Pt(60, 0)), image.Pt(100, 300)) })
		b.touch(t, "touchEnd")
		b.stopsFiring(t)
	})
	t.Run("a tap on a button works it", func(t *testing.T) { b.worksEachButton(t, b.tap) })
	t.Run("a drag that starts on the HUD flies", func(t *testing.T) {
		await(t, "the HUD", func() bool { return b.shows(t, hudText, 1000) })
		before := b.figures(t)
		b.touch(t, "touchStart", image.Pt(100, 150))
		b.touch(t, "touchMove", image.Pt(100, 210))
		b.until(t, "the ship to go down", func(f figures) bool { return f.number(t, "x") > before.number(t, "x")+10 })
		b.touch(t, "touchEnd")
	})
	t.Run("a tap on the HUD makes it compact", func(t *testing.T) {
		await(t, "the HUD", func() bool { return b.shows(t, hudText, 1000) })
		b.tap(t, image.Pt(100, 150))
		await(t, "one line", func() bool { return !b.shows(t, hudText, 1000) && b.shows(t, hudText, 100) })
	})
}

func TestTheHUDsButtonNeedsNoKeyboard(t *testing.T) {
	folder := t.TempDir()
	must(t, buildSite(folder, "./systems/hud/testdata/game"))
	b := newTab(t)
	run(t, b, chromedp.EmulateViewport(640, 360, chromedp.EmulateTouch))
	b.start(t, serveFolder(t, folder).url)

	// With no server, the compact form has only its red alarm.
	form := func() string {
		switch text, _ := b.find(t, hudText); {
		case text > 1000:
			return "full"
		case b.shows(t, hudAlarm, 100):
			return "compact"
		case text > 50:
			return "button"
		}
		return ""
	}
	await(t, "the button", func() bool { return form() == "button" })
	corner := image.Pt(610, 30) // off the button, but within a fingertip
	for _, want := range []string{"compact", "full"} {
		b.touch(t, "touchStart", corner)
		await(t, "a touch to bring the "+want+" form", func() bool { return form() == want })
		b.touch(t, "touchEnd")
		run(t, b, chromedp.Evaluate[bool](tenFrames, chromedp.EvalAwaitPromise)) // for Ebitengine to see the release
	}
	b.mouse(t, corner, true)
	await(t, "a click to hide it", func() bool { return form() == "button" })
}

const tenFrames = `(async () => { for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame); return true })()`
