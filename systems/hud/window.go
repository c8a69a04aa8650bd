//go:build !js

package hud

import "github.com/hajimehoshi/ebiten/v2"

// windowSize is in device-independent pixels. On a phone, the monitor is the window.
func windowSize() (width, height int) {
	width, height = ebiten.WindowSize()
	if monitor := ebiten.Monitor(); monitor != nil && (height == 0 || ebiten.IsFullscreen()) {
		return monitor.Size()
	}
	return width, height
}
