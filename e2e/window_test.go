package e2e_test

import (
	"encoding/binary"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// xvfb starts an X server, and returns its display and the file that holds its pixels.
func xvfb(t *testing.T) (display, framebuffer string) {
	t.Helper()
	needsLinux(t, "Xvfb")
	folder := t.TempDir()
	server := start(t, "", installed(t, "xvfb", "Xvfb"),
		"-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1120x750x24", "-fbdir", folder)
	return ":" + server.prints(t, `(\d+)\n`), filepath.Join(folder, "Xvfb_screen0")
}

// readXWD reads a framebuffer: a header, a palette, and then pixels of blue, green, red and a spare byte.
func readXWD(t *testing.T, path string) image.Image {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	header, width, height, stride, palette := field(0), field(4), field(5), field(12), 12*field(19)
	pix := data[header+palette:]
	for i := 0; i < len(pix); i += 4 {
		pix[i], pix[i+2], pix[i+3] = pix[i+2], pix[i], 255
	}
	return &image.RGBA{Pix: pix, Stride: stride, Rect: image.Rect(0, 0, width, height)}
}

// openWindow starts the demo on a display that its window fills, so that it gets the keys.
func openWindow(t *testing.T, args ...string) screen {
	t.Helper()
	display, framebuffer := xvfb(t)
	xdotool := installed(t, "xdotool", "xdotool")
	demo := start(t, display, command(t, "demo"), args...)
	return screen{
		printed: &demo.stderr,
		capture: func(t *testing.T) image.Image {
			t.Helper()
			if demo.ended() {
				t.Fatal("the demo has ended")
			}
			return readXWD(t, framebuffer)
		},
		key: func(t *testing.T, name string, down bool) {
			t.Helper()
			action := map[bool]string{true: "keydown", false: "keyup"}[down]
			if len(name) == 1 {
				name = strings.ToLower(name)
			}
			if status := start(t, display, xdotool, action, name).wait(t); status != 0 {
				t.Fatalf("xdotool ended with status %d", status)
			}
		},
	}
}

func TestInAWindowShipsMoveAndF3TogglesTheHUD(t *testing.T) {
	s := openWindow(t)
	s.seeMotion(t)
	s.toggleHUD(t)
}

func TestKeysCycleTheLinkAndThePolicy(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.csv")
	must(t, os.WriteFile(trace, []byte("send_ms,delay_ms\n0,20\n30,45\n60,25\n"), 0o600))
	s := openWindow(t, "-link", trace)
	s.seeMotion(t)
	if f := s.figures(t); f["link"] != trace || f["policy"] != "adaptive" {
		t.Fatalf("at first: %v", f)
	}
	s.press(t, "3", "change the link", func() bool { return s.figures(t)["link"] != trace })
	s.press(t, "4", "change the policy", func() bool { return s.figures(t)["policy"] != "adaptive" })
	s.seeMotion(t)
}

func TestDurationEndsTheDemoWithOneLineOfJSON(t *testing.T) {
	display, _ := xvfb(t)
	_, address := serve(t)
	for transport, args := range map[string][]string{
		"websocket":    nil,
		"webtransport": {"-server", address, "-transport", "webtransport", "-link", "wifi"},
	} {
		f := runUntil(t, func(f figures) bool {
			return f.number(t, "frames") > 1 && f.number(t, "snapshots") > 1 && f.number(t, "entities") >= 9 && f.number(t, "delay_ms") > 0
		}, display, command(t, "demo"), args...)
		if f["transport"] != transport {
			t.Errorf("with the flags %q: %v", args, f)
		}
	}
}
