package hud

import "syscall/js"

// windowSize is that of the page, in device-independent pixels. Ebitengine
// gives only the monitor's.
func windowSize() (width, height int) {
	window := js.Global()
	return window.Get("innerWidth").Int(), window.Get("innerHeight").Int()
}
