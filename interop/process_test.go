//go:build interop && linux

package interop_test

import (
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
)

// longWait is how long anything may take on a busy machine.
const longWait = 2 * time.Minute

func patience(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), longWait)
	t.Cleanup(cancel)
	return ctx
}

// installed is the path of a program, which may go by several names.
func installed(t *testing.T, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not on the PATH; make interop gets it", names[0])
	return ""
}

// refusingProxy returns the loopback port of an HTTP proxy that forwards nothing.
func refusingProxy(t *testing.T) (port string) {
	t.Helper()
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	_, port, _ = net.SplitHostPort(proxy.Listener.Addr().String())
	return port
}

// start runs a program with dir as its folder and its home, none of the user's
// environment, and a refusingProxy for any request to another host. It ends,
// with its children, at stop or with the test.
func start(t *testing.T, dir, path string, args ...string) (stop func()) {
	t.Helper()
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	proxy := "127.0.0.1:" + refusingProxy(t)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir,
		"HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy,
		"MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1",
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL} // also after Ctrl+C
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	stop = func() {
		cancel()
		_ = cmd.Wait() // it was killed
	}
	t.Cleanup(func() {
		stop()
		output.Close()
		if text, _ := os.ReadFile(output.Name()); t.Failed() {
			t.Logf("%v said:\n%s", cmd, text)
		}
	})
	testkit.Must(t, cmd.Start())
	return stop
}

// freePort is free on loopback for TCP and UDP. It lies below the range from
// which the system hands out ports, so no connection takes it in the meantime.
func freePort(t *testing.T) string {
	t.Helper()
	for range 100 {
		port := strconv.Itoa(20000 + rand.N(10000))
		tcp, err := net.Listen("tcp", "127.0.0.1:"+port)
		if err != nil {
			continue
		}
		tcp.Close()
		if udp, err := net.ListenPacket("udp", "127.0.0.1:"+port); err == nil {
			udp.Close()
			return port
		}
	}
	t.Fatal("found no free port")
	return ""
}

// awaitPort waits until a program listens on a TCP port of loopback.
func awaitPort(t *testing.T, port string) {
	t.Helper()
	for ctx := patience(t); ; time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			conn.Close()
			return
		} else if ctx.Err() != nil {
			t.Fatal(err)
		}
	}
}

func writeFile(t *testing.T, dir, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(dir, name)
	testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func goTool(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	testkit.Must(t, err)
	return string(out)
}
