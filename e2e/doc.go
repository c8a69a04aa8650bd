// Package e2e builds the demo's commands and tests them as they are used: in a
// window, in a browser and over loopback sockets. It is a module of its own so
// that no game inherits its dependencies.
//
// Run it with -count=1, as Go cannot see what it depends on. It needs Linux, with
// Xvfb, xdotool, Mesa's drivers and Chromium, and fails if one is missing.
// The tests wait for conditions and assert no speed, so a busy machine only slows them.
package e2e
