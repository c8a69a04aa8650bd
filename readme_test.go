package netlerp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// playCoins is a test for the README's game. Ann chases the coin, and Bob watches.
const playCoins = `package main

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/netlerptest"
)

func TestCoins(t *testing.T) {
	netlerptest.Run(t, game, rules, "mobile", 2, func(t *testing.T, m *netlerptest.Match) {
		ann, bob := m.Clients[0], m.Clients[1]
		m.Play(30*time.Second, func() { mouse.Set(ann, Mouse(*coin.Get(ann))) })
		mouse.Set(ann, Mouse{-100, 0})
		m.Play(5 * time.Second)
		me, _ := ships.Me(ann)
		seen, _ := ships.Find(bob, ships.ID(ann, me))
		if seen.Name != "player 1" || seen.Score < 10 || seen.X > -99 {
			t.Fatalf("bob sees %+v", *seen)
		}
	})
}
`

func TestTheReadmesGameIsShortAndPlays(t *testing.T) {
	source := program.FindStringSubmatch(pages(t)["README.md"])[1]
	if lines := strings.Count(strings.ReplaceAll(source, "\n\n", "\n"), "\n"); lines > 60 {
		t.Errorf("the game has %d lines that are not blank, want at most 60", lines)
	}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		t.Skip("a program that imports Ebitengine needs a display; make test gives it one")
	}
	folder := t.TempDir()
	game, test := filepath.Join(folder, "main.go"), filepath.Join(folder, "main_test.go")
	testkit.Must(t, os.WriteFile(game, []byte(source), 0o600))
	testkit.Must(t, os.WriteFile(test, []byte(playCoins), 0o600))
	output, err := exec.Command("go", "test", "-v", game, test).CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: TestCoins") {
		t.Fatalf("error %v, and output:\n%s", err, output)
	}
}
