package e2e_test

import (
	"image"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// A site is demo/server with its page.
type site struct {
	*process
	address, url string
}

func serveDemo(t *testing.T, args ...string) site {
	t.Helper()
	must(t, buildWeb())
	return serveFolder(t, built, args...)
}

func serveFolder(t *testing.T, folder string, args ...string) site {
	t.Helper()
	server, address := serve(t, append(args, "-web", folder)...)
	return site{server, address, server.prints(t, `play at (\S+)\n`)}
}

// start opens a page, and waits until its game has taken the keyboard.
func (b *tab) start(t *testing.T, url string) {
	t.Helper()
	b.open(t, url)
	await(t, "the game to start", func() bool { return evaluate[bool](t, b, `document.activeElement.tagName == "CANVAS"`) })
}

// join opens the demo with a query, and waits until the player has a ship.
func (b *tab) join(t *testing.T, s site, query string) *tab {
	t.Helper()
	b.start(t, s.url+"?"+query)
	b.until(t, "a ship", func(f figures) bool { return f.number(t, "x") > 0 })
	return b
}

func TestABrowserPlaysOverEitherTransportAndIsBackInStepAfterBeingHidden(t *testing.T) {
	const hidden = 6 * time.Second
	for _, transport := range transports {
		t.Run(transport, func(t *testing.T) {
			s := newTab(t).join(t, serveDemo(t), "link=lan&transport="+transport)
			s.toggleHUD(t)
			before := s.figures(t)
			if before["transport"] != transport {
				t.Errorf("it joined by another transport: %v", before)
			}
			s.hide(t, hidden)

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
func (b *tab) hide(t *testing.T, length time.Duration) {
	t.Helper()
	call(t, attach(b.ctx, t, chromedp.WithNewWindow(false)), page.BringToFront, cdp.Empty{})
	await(t, "the tab to be hidden", func() bool { return evaluate[bool](t, b, `document.hidden`) })

	evaluate[int](t, b, `var drawn = 0; requestAnimationFrame(function count() { drawn++; requestAnimationFrame(count) })`)
	time.Sleep(length)
	if drawn := evaluate[int](t, b, `drawn`); drawn > 1 { // one may have been under way
		t.Fatalf("the hidden tab drew %d frames", drawn)
	}
	call(t, b, page.BringToFront, cdp.Empty{})
}

// How soon it says so is tested in virtual time, in package player.
func TestTheDemoSaysWhenTheServerIsGoneAndKeepsItsScore(t *testing.T) {
	server := serveDemo(t)
	b := newTab(t).join(t, server, "link=lan")
	b.click(t, image.Pt(300, 200))
	before := b.until(t, "a shot", func(f figures) bool { return f.number(t, "shots") == 1 })
	saysSo := func() {
		t.Helper()
		await(t, "the notice", func() bool { return b.shows(t, alarm, 5000) })
		if f := b.figures(t); f["notice"] != "The server is not answering" {
			t.Errorf("the notice is %q", f["notice"])
		}
	}
	recovers := func() figures {
		t.Helper()
		return b.until(t, "the notice to go", func(f figures) bool { return f["notice"] == nil })
	}

	must(t, server.cmd.Process.Signal(syscall.SIGSTOP))
	saysSo()
	must(t, server.cmd.Process.Signal(syscall.SIGCONT))
	recovers()

	must(t, server.cmd.Process.Kill())
	server.wait(t)
	saysSo()
	serveDemo(t, "-listen", server.address)
	after := recovers()
	for _, name := range []string{"shots", "hits", "kills"} {
		if after[name] != before[name] || after["connections"] == before["connections"] {
			t.Fatalf("before: %v\nafter: %v", before, after)
		}
	}
}

func TestPlayersSeeEachOtherByNameUntilOneLeaves(t *testing.T) {
	server := serveDemo(t)
	first := newTab(t).join(t, server, "link=lan")
	if first.shows(t, nameTag, 300) {
		t.Error("a drone has a player's name tag")
	}
	second := attach(first.ctx, t, chromedp.WithNewWindow(true)).join(t, server, "link=lan")
	await(t, "each to see the other's name", func() bool { return first.shows(t, nameTag, 300) && second.shows(t, nameTag, 300) })

	second.open(t, "about:blank")
	left := first.figures(t)
	gone := first.until(t, "the ship to go", func(f figures) bool { return f.number(t, "entities") == 9 })
	// The server gives up on a silent player after 300 snapshots.
	if waited := gone.number(t, "snapshots") - left.number(t, "snapshots"); waited > 150 {
		t.Errorf("the ship stayed for %v snapshots", waited)
	}
}
