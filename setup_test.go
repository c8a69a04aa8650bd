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

// runMake runs make on a system of that name with nothing installed but a
// go that only repeats its arguments.
func runMake(t *testing.T, system string, targets ...string) (string, error) {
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
	cmd := exec.Command(filepath.Join(bin, "make"), targets...)
	cmd.Env = []string{"PATH=" + bin}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestMacOSRunsWhatItCanAndSaysWhatWasLeftOut(t *testing.T) {
	output, err := runMake(t, "Darwin", "test", "race", "e2e")
	for _, want := range []string{"ran go test ./...", "ran go test -race", "ran go test -C e2e", "Left out: "} {
		if err != nil || !strings.Contains(output, want) {
			t.Fatalf("want %q; got error %v, and output:\n%s", want, err, output)
		}
	}
}

func TestLinuxWithNoAptNamesWhatIsMissing(t *testing.T) {
	output, err := runMake(t, "Linux", "test")
	if err == nil || !strings.Contains(output, "Please install") || !strings.Contains(output, " xvfb ") || strings.Contains(output, "ran go") {
		t.Fatalf("error %v, and output:\n%s", err, output)
	}
}
