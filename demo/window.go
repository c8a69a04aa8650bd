//go:build !js

package main

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/netlerp/netlerp/demo/internal/cli"
)

// density is how many of the screen's pixels make a point.
func density() float32 { return float32(ebiten.Monitor().DeviceScaleFactor()) }

func hasTouchScreen() bool { return false }

// followZoom and offerWebSocket are for a page only.
func followZoom()         {}
func offerWebSocket(bool) {}

// finish ends the demo.
func finish(err error) { cli.Check(err) }
