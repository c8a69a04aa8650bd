// Package launch reads the demo's flags and looks for a display, before
// Ebitengine's init can panic for want of one.
//
// Go initialises packages in order of import path, as their imports allow.
// Ebitengine has to wait for package net, so this package must not import it.
package launch

import (
	"errors"
	"os"
	"runtime"
	"slices"

	"github.com/netlerp/netlerp/demo/internal/cli"
)

// Flags are the demo's. The default link is one on which smoothing shows at a glance.
var Flags = cli.Flags{Link: "bad"}

func init() {
	Flags.Parse()
	needsX := slices.Contains([]string{"linux", "freebsd", "netbsd", "openbsd"}, runtime.GOOS)
	if needsX && os.Getenv("DISPLAY") == "" {
		cli.Check(errors.New(`the demo needs a display, and DISPLAY is not set.
To play in a browser:   make web
To run it unseen:       xvfb-run -a go run ./demo -duration 6s`))
	}
}
