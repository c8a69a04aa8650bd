package e2e_test

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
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
}

var buildCommands = sync.OnceValue(func() error {
	_, err := goTool(nil, "build", "-o", built, "./demo", "./demo/server", "./demo/bots")
	return err
})

var buildWeb = sync.OnceValue(func() error {
	if _, err := goTool([]string{"GOOS=js", "GOARCH=wasm"}, "build", "-o", filepath.Join(built, "demo.wasm"), "./demo"); err != nil {
		return err
	}
	root, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return err
	}
	return os.Symlink(filepath.Join(root, "lib", "wasm", "wasm_exec.js"), filepath.Join(built, "wasm_exec.js"))
})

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
	must(t, buildCommands())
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
	t.Fatalf("%s is not on the PATH; Debian's package is %s", names[0], debianPackage)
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
