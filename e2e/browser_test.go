package e2e_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// chromium starts a browser that treats hidden tabs as a player's does, and returns its tab.
func chromium(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 4*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx,
		chromedp.ExecPath(installed(t, "chromium", "chromium", "chromium-browser", "google-chrome")),
		chromedp.Headless, chromedp.NoFirstRun, chromedp.WindowSize(900, 700),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("force-color-profile", "srgb"), chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("password-store", "basic"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
	)
	t.Cleanup(cancel)
	tab, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(tab))
	return tab
}

func run[T any](tab context.Context, t *testing.T, action chromedp.Action[T]) T {
	t.Helper()
	result, err := chromedp.Run(tab, action)
	must(t, err)
	return result
}

// openPage serves the demo, and opens it with a query.
func openPage(t *testing.T, query string) (context.Context, screen) {
	t.Helper()
	must(t, buildWeb())
	server, _ := serve(t, "-web", built)
	tab, console := chromium(t), new(output)
	messages := chromedp.Console(tab)
	go func() {
		for message, err := range messages {
			if err != nil {
				return // the tab has closed
			}
			fmt.Fprintln(console, message.Text)
		}
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the console:\n%s", console)
		}
	})
	run(tab, t, chromedp.Navigate(server.prints(t, `play at (\S+)\n`)+"?"+query))

	return tab, screen{
		printed: console,
		capture: func() image.Image {
			img, err := png.Decode(bytes.NewReader(run(tab, t, chromedp.CaptureScreenshot())))
			must(t, err)
			return img
		},
		key: func(name string, down bool) {
			event := input.DispatchKeyEventParams{Type: "keyUp", Key: name, Code: name}
			if down {
				event.Type = "rawKeyDown"
			}
			if len(name) == 1 {
				event.Code = "Key" + name
			}
			_, err := chromedp.Call(tab, input.DispatchKeyEvent, event)
			must(t, err)
		},
	}
}

func bringToFront(tab context.Context, t *testing.T) {
	t.Helper()
	_, err := chromedp.Call(tab, page.BringToFront, cdp.Empty{})
	must(t, err)
}

func TestInABrowserShipsMoveAndF3TogglesTheHUD(t *testing.T) {
	for _, transport := range transports {
		t.Run(transport, func(t *testing.T) {
			_, s := openPage(t, "transport="+transport)
			s.seeMotion(t)
			s.toggleHUD(t)
			if f := s.figures(t); f["transport"] != transport {
				t.Errorf("it joined by another transport: %v", f)
			}
		})
	}
}

func TestAHiddenTabIsBackInStepOnReturn(t *testing.T) {
	const hidden = 6 * time.Second
	for _, transport := range transports {
		t.Run(transport, func(t *testing.T) {
			tab, s := openPage(t, "link=lan&transport="+transport)
			s.seeMotion(t)
			before := s.figures(t)
			hide(tab, t, hidden)

			// The first figures may be those of the last frame before the tab was hidden.
			var after figures
			await(t, "the snapshots sent meanwhile", func() bool {
				after = s.figures(t)
				return after.number(t, "snapshots")-before.number(t, "snapshots") > 15*hidden.Seconds()
			})
			// A client that played them all would be behind the newest by as long as it was hidden.
			// No policy asks for more than a second, however slow the machine.
			if after.number(t, "headroom_ms") > 2000 || after.number(t, "entities") != 9 || after["connections"] != before["connections"] {
				t.Errorf("before: %v\nafter: %v", before, after)
			}
			s.seeMotion(t)
		})
	}
}

// hide puts another tab in front for a time, and checks that the browser stops this one's frames.
func hide(tab context.Context, t *testing.T, length time.Duration) {
	t.Helper()
	other, closeOther := chromedp.NewContext(tab, chromedp.WithNewWindow(false))
	defer closeOther()
	bringToFront(other, t)
	await(t, "the tab to be hidden", func() bool { return run(tab, t, chromedp.Evaluate[bool](`document.hidden`)) })

	run(tab, t, chromedp.Evaluate[int](`var drawn = 0; requestAnimationFrame(function count() { drawn++; requestAnimationFrame(count) })`))
	time.Sleep(length)
	if drawn := run(tab, t, chromedp.Evaluate[int](`drawn`)); drawn > 1 { // one may have been under way
		t.Fatalf("the hidden tab drew %d frames", drawn)
	}
	bringToFront(tab, t)
}

func TestThePageShowsWhatIsWrongWithItsQuery(t *testing.T) {
	tab, _ := openPage(t, "link=%3Cb%3Edialup")
	await(t, "the error, as text", func() bool {
		return run(tab, t, chromedp.Evaluate[bool](`document.body.innerText.includes('"<b>dialup" is neither a file nor a preset')`))
	})
}
