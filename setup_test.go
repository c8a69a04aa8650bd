//go:build unix

package netlerp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// makeTest runs make test on a system of that name with nothing installed but a
// go that only repeats its arguments.
func makeTest(t *testing.T, system string) (string, error) {
	t.Helper()
	bin := t.TempDir()
	for name, body := range map[string]string{"uname": "echo " + system, "go": `echo "ran go $*"`, "id": "echo 0"} {
		testkit.Must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	}
	for _, name := range []string{"make", "bash", "env", "echo"} {
		path, err := exec.LookPath(name)
		testkit.Must(t, err)
		testkit.Must(t, os.Symlink(path, filepath.Join(bin, name)))
	}
	cmd := exec.Command(filepath.Join(bin, "make"), "test")
	cmd.Env = []string{"PATH=" + bin}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestMacOSRunsWhatItCanAndSaysWhatWasLeftOut(t *testing.T) {
	output, err := makeTest(t, "Darwin")
	if err != nil || !strings.Contains(output, "ran go test -race ./...") || !strings.Contains(output, "ran go test -C e2e") || !strings.Contains(output, "Left out: ") {
		t.Fatalf("error %v, and output:\n%s", err, output)
	}
}

func TestLinuxWithNoAptNamesWhatIsMissing(t *testing.T) {
	output, err := makeTest(t, "Linux")
	if err == nil || !strings.Contains(output, "Please install") || !strings.Contains(output, " xvfb ") || strings.Contains(output, "ran go") {
		t.Fatalf("error %v, and output:\n%s", err, output)
	}
}
