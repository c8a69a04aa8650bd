package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"syscall"
	"testing"
)

var transports = []string{"websocket", "webtransport"}

func TestBotsShootWithNoMismatch(t *testing.T) {
	_, address := serve(t)
	for _, transport := range transports {
		f := runUntil(t, func(f figures) bool {
			if f.number(t, "rewind_mismatches") != 0 {
				t.Errorf("over %s: %v", transport, f)
			}
			return f.number(t, "shots")-f.number(t, "shots_clamped") >= 10
		}, "", command(t, "bots"), "-server", address, "-n", "8", "-link", "lossy", "-transport", transport)
		if f.number(t, "connected") != 8 || f.number(t, "disconnects") != 0 || f.number(t, "snapshots_per_second") == 0 {
			t.Errorf("over %s: %v", transport, f)
		}
	}
}

func TestTheServerStopsCleanlyOnASignal(t *testing.T) {
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		server, _ := serve(t)
		must(t, server.cmd.Process.Signal(signal))
		if status := server.wait(t); status != 0 {
			t.Errorf("%v ended it with status %d", signal, status)
		}
	}
}

// refuses checks that a command fails, says why, and prints nothing else.
func refuses(t *testing.T, display, line, why string) {
	t.Helper()
	args := strings.Fields(line)
	p := start(t, display, command(t, args[0]), args[1:]...)
	status, said := p.wait(t), p.stderr.String()
	if status == 0 || !strings.Contains(said, why) || strings.Contains(said, "panic") || p.stdout.String() != "" {
		t.Errorf("%s: status %d and output %q, want a failure that mentions %q", line, status, &p.stdout, why)
	}
}

func TestMistakesAreExplainedEvenWithNoDisplay(t *testing.T) {
	_, taken := serve(t)
	for line, why := range map[string]string{
		"demo -link dialup":          "wifi",
		"demo -transport pigeon":     "websocket or webtransport",
		"demo -duration -1s":         "negative",
		"demo -duration 6":           "-duration",
		"demo -pin 00":               "needs -server",
		"demo extra":                 "unexpected argument",
		"bots -n 0":                  "from 1 to",
		"bots -duration 0s":          "more than 0",
		"bots -server nonsense":      "host:port",
		"server -listen nonsense":    "nonsense",
		"server -listen " + taken:    "in use",
		"server -web " + t.TempDir(): "demo.wasm",
	} {
		refuses(t, "", line, why)
	}
}

func TestWithNoDisplayTheDemoPointsToTheBrowser(t *testing.T) {
	needsLinux(t, "a system that can lack a display")
	refuses(t, "", "demo", "make web")
}

func TestClientsSayWhenThereIsNoArena(t *testing.T) {
	notAnArena := httptest.NewServer(http.NotFoundHandler())
	defer notAnArena.Close()
	flags := " -transport websocket -server " + notAnArena.URL

	refuses(t, "", "bots -duration 1h"+flags, "could not connect")
	t.Run("in a window", func(t *testing.T) {
		display, _ := xvfb(t)
		refuses(t, display, "demo -duration 1s"+flags, "could not connect")
	})
}

func TestTheCommandsBuildForWindows(t *testing.T) {
	must(t, build([]string{"GOOS=windows", "GOARCH=amd64"}, t.TempDir(), "./demo", "./demo/server", "./demo/bots"))
}
