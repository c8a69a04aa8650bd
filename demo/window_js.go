package main

import (
	"fmt"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/demo/internal/cli"
)

var (
	window = js.Global()
	// page is what demo/server's page offers the game. It is undefined in any other.
	page = window.Get("demoPage")
)

// density is how many of the screen's pixels make a point. It changes with the zoom.
func density() float32 { return float32(window.Get("devicePixelRatio").Float()) }

func hasTouchScreen() bool {
	return window.Call("matchMedia", "(pointer: coarse)").Get("matches").Bool()
}

// followZoom keeps the canvas at the display's resolution. Ebitengine sizes the canvas
// by the body and by the density that it read at the start, so the body makes up the difference.
func followZoom() {
	document := window.Get("document")
	body, canvas := document.Get("body").Get("style"), document.Call("querySelector", "canvas").Get("style")
	body.Set("position", "fixed")
	canvas.Set("position", "fixed")
	resize := func() {
		size := fmt.Sprintf("%.4f%%", 100*float64(density())/ebiten.Monitor().DeviceScaleFactor())
		body.Set("width", size)
		body.Set("height", size)
	}
	resize()
	window.Call("addEventListener", "resize", js.FuncOf(func(js.Value, []js.Value) any {
		resize()
		return nil
	}), map[string]any{"capture": true}) // before Ebitengine's own listener
}

// offerWebSocket has the page show or hide its link to a game without WebTransport.
func offerWebSocket(offered bool) {
	if page.Truthy() {
		page.Call("offerWebSocket", offered)
	}
}

// finish tells the page that the demo has ended. The program then stays, because
// Ebitengine leaves listeners behind, which would call into one that had exited.
func finish(err error) {
	switch {
	case !page.Truthy():
		cli.Check(err)
		return
	case err != nil:
		page.Call("finish", err.Error())
	default:
		page.Call("finish")
	}
	select {}
}
