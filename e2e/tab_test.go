package e2e_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// browsers are in order of preference. On Ubuntu, only Google's build has a sandbox that works.
var browsers = []string{
	"google-chrome", "chromium", "chromium-browser",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Applications/Chromium.app/Contents/MacOS/Chromium",
}

// A tab is a page in a browser.
type tab struct {
	screen
	ctx context.Context
}

// newTab starts a browser that treats hidden tabs as a player's does. Its page
// is small, since it is drawn with no GPU.
func newTab(t *testing.T, options ...chromedp.ExecAllocatorOption) *tab {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(options,
		chromedp.ExecPath(installed(t, "chromium", browsers...)), chromedp.Headless, chromedp.NoFirstRun,
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("force-color-profile", "srgb"), chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("password-store", "basic"), chromedp.Flag("use-mock-keychain", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
	)...)
	t.Cleanup(cancel)
	return attach(ctx, t)
}

// attach opens a tab in the browser of ctx.
func attach(ctx context.Context, t *testing.T, options ...chromedp.ContextOption) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(ctx, options...)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(640, 540)))
	b := &tab{ctx: ctx}
	b.screen = screen{printed: new(output), capture: b.screenshot, key: b.sendKey}

	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err != nil {
				return // the tab has closed
			}
			fmt.Fprintln(b.printed, message.Text)
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the console:\n%s", b.printed)
		}
	})
	return b
}

func run[T any](t *testing.T, b *tab, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(b.ctx, action)
	must(t, err)
	return result
}

func evaluate[T any](t *testing.T, b *tab, expression string) T {
	t.Helper()
	return run(t, b, chromedp.Evaluate[T](expression))
}

func call[P, R any](t *testing.T, b *tab, command cdp.Command[P, R], params P) {
	t.Helper()
	_, err := chromedp.Call(b.ctx, command, params)
	must(t, err)
}

func (b *tab) open(t *testing.T, url string) {
	t.Helper()
	run(t, b, chromedp.Navigate(url))
}

// beforeEachPage has the tab run a script before that of every page from now on.
func (b *tab) beforeEachPage(t *testing.T, script string) {
	t.Helper()
	call(t, b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// says waits for the page to show each of some texts.
func (b *tab) says(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		var shown string
		if !within(patience, func() bool {
			shown = evaluate[string](t, b, `document.body.innerText`)
			return strings.Contains(shown, text)
		}) {
			t.Fatalf("the page says %q, and not %q", shown, text)
		}
	}
}

func (b *tab) screenshot(t *testing.T) image.Image {
	t.Helper()
	shot, err := chromedp.Call(b.ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{OptimizeForSpeed: new(true)})
	must(t, err)
	img, err := png.Decode(bytes.NewReader(shot.Data))
	must(t, err)
	return img
}

func (b *tab) sendKey(t *testing.T, name string, down bool) {
	t.Helper()
	event := input.DispatchKeyEventParams{Type: "keyUp", Key: name, Code: name}
	if down {
		event.Type = "rawKeyDown"
	}
	if len(name) == 1 {
		event.Code = "Key" + name
	}
	call(t, b, input.DispatchKeyEvent, event)
}

// mouse presses or releases the left button, which it leaves in that state.
func (b *tab) mouse(t *testing.T, at image.Point, down bool) {
	t.Helper()
	event := input.DispatchMouseEventParams{Type: "mouseReleased", X: float64(at.X), Y: float64(at.Y), Button: "left", ClickCount: 1}
	if down {
		event.Type, event.Buttons = "mousePressed", 1
	}
	call(t, b, input.DispatchMouseEvent, event)
}

func (b *tab) click(t *testing.T, at image.Point) {
	t.Helper()
	b.mouse(t, at, true)
	b.mouse(t, at, false)
}

// touch sends an event that leaves fingers at these places.
func (b *tab) touch(t *testing.T, kind input.DispatchTouchEventType, fingers ...image.Point) {
	t.Helper()
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for i, at := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: float64(at.X), Y: float64(at.Y), ID: new(float64(i))})
	}
	call(t, b, input.DispatchTouchEvent, event)
}

func (b *tab) tap(t *testing.T, at image.Point) {
	t.Helper()
	b.touch(t, "touchStart", at)
	b.touch(t, "touchEnd")
}
