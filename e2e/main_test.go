package e2e_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long anything may take.
const patience = 2 * time.Minute

// built is the folder of what the tests build.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "netlerp-e2e"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built)
	m.Run()
	for _, omission := range leftOut {
		fmt.Println("Left out:", omission)
	}
}

// leftOut lists the tests that cannot run on this system, with the reasons.
var leftOut []string

// needsLinux skips a test elsewhere. On Linux, none is ever skipped.
func needsLinux(t *testing.T, why string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		leftOut = append(leftOut, t.Name()+", which needs "+why)
		t.Skip("it needs", why)
	}
}

// The demo is built apart, since only it needs cgo and a window system's headers.
var (
	buildServers = sync.OnceValue(func() error { return build(nil, built, "./demo/server", "./demo/bots") })
	buildDemo    = sync.OnceValue(func() error { return build(nil, built, "./demo") })
	buildWeb     = sync.OnceValue(func() error { return buildSite(built, "./demo") })
)

func build(env []string, output string, packages ...string) error {
	_, err := goTool(env, append([]string{"build", "-o", output}, packages...)...)
	return err
}

// buildSite fills a folder for the server's -web flag, with a game's package as the demo.
func buildSite(folder, game string) error {
	if err := build([]string{"GOOS=js", "GOARCH=wasm"}, filepath.Join(folder, "demo.wasm"), game); err != nil {
		return err
	}
	root, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return err
	}
	return os.Symlink(filepath.Join(root, "lib", "wasm", "wasm_exec.js"), filepath.Join(folder, "wasm_exec.js"))
}

// goTool runs the go command in the root module.
func goTool(env []string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = "..", append(os.Environ(), env...), &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s", cmd, err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}

// command is the path of one of the demo's commands.
func command(t *testing.T, name string) string {
	t.Helper()
	if name == "demo" {
		must(t, buildDemo())
	} else {
		must(t, buildServers())
	}
	return filepath.Join(built, name)
}

// installed is the path of a program, which may go by several names.
func installed(t *testing.T, debianPackage string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	needsLinux(t, names[0])
	t.Fatalf("none of %q is installed; Debian's package is %s", names, debianPackage)
	return ""
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// within reports whether a condition comes true in time.
func within(limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	if !within(patience, condition) {
		t.Fatalf("waited %v for %s", patience, what)
	}
}
