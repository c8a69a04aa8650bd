// Package e2e builds the demo's commands and tests them as they are used: in a
// window, in a browser and over loopback sockets. It is a module of its own so
// that no game inherits its dependencies.
//
// Run it with -count=1, as Go cannot see what it depends on. On Linux it needs
// Xvfb, xdotool, Mesa's drivers and Chrome or Chromium, and fails if one is
// missing. On macOS it runs what it can and ends with a list of what it left
// out, which go test prints if it is given no package argument.
// The tests wait for conditions and assert no frame rate, so a busy machine only slows them.
package e2e
