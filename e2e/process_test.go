package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// output is text that a test reads while it is being written.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// process is a program that ends with its test, at the latest.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	done           chan struct{}
}

// start runs a program on an X display, or on none.
func start(t *testing.T, display, path string, args ...string) *process {
	t.Helper()
	p := &process{cmd: exec.Command(path, args...), done: make(chan struct{})}
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr = append(os.Environ(), "DISPLAY="+display), &p.stdout, &p.stderr
	must(t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait() // wait reads the status
		close(p.done)
	}()
	t.Cleanup(func() {
		_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
		if !within(10*time.Second, p.ended) {
			_ = p.cmd.Process.Kill()
		}
		if <-p.done; t.Failed() && p.stderr.String() != "" {
			t.Logf("%v said:\n%s", p.cmd, &p.stderr)
		}
	})
	return p
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// wait returns the exit status.
func (p *process) wait(t *testing.T) int {
	t.Helper()
	await(t, p.cmd.String()+" to end", p.ended)
	return p.cmd.ProcessState.ExitCode()
}

// prints waits for the program to print a match of a pattern, and returns its one group.
func (p *process) prints(t *testing.T, pattern string) string {
	t.Helper()
	re := regexp.MustCompile(pattern)
	await(t, p.cmd.String()+" to print "+pattern, func() bool { return p.ended() || re.MatchString(p.stdout.String()) })
	match := re.FindStringSubmatch(p.stdout.String())
	if match == nil {
		t.Fatalf("%v ended without printing %s", p.cmd, pattern)
	}
	return match[1]
}

// serve starts demo/server on a free port unless args name one, and returns its address.
func serve(t *testing.T, args ...string) (*process, string) {
	t.Helper()
	server := start(t, "", command(t, "server"), append([]string{"-listen", "127.0.0.1:0"}, args...)...)
	return server, server.prints(t, `listening on (\S+)\n`)
}

// figures are a line of JSON from the demo or the bots.
type figures map[string]any

func parseFigures(t *testing.T, text string) (f figures) {
	t.Helper()
	if strings.Count(text, "\n") != 1 || json.Unmarshal([]byte(text), &f) != nil {
		t.Fatalf("want one line of JSON, got %q", text)
	}
	return f
}

func (f figures) number(t *testing.T, name string) float64 {
	t.Helper()
	n, ok := f[name].(float64)
	if !ok {
		t.Fatalf("there is no number %q in %v", name, f)
	}
	return n
}

// toggle is the value on one of the demo's buttons.
func (f figures) toggle(name string) string {
	toggles, _ := f["toggles"].(map[string]any)
	value, _ := toggles[name].(string)
	return value
}

// runUntil runs a command with ever longer values of -duration, until one is
// long enough for this machine to connect and to get the figures wanted.
func runUntil(t *testing.T, enough func(figures) bool, display, path string, args ...string) (f figures) {
	t.Helper()
	for duration := 3 * time.Second; duration < patience/2; duration *= 2 {
		p := start(t, display, path, append(args, "-duration", duration.String())...)
		if status := p.wait(t); status != 0 && strings.Contains(p.stderr.String(), "has not answered") {
			continue
		} else if status != 0 {
			t.Fatalf("%v ended with status %d", p.cmd, status)
		}
		if f = parseFigures(t, p.stdout.String()); enough(f) {
			return f
		}
	}
	t.Fatalf("the longest run gave only %v", f)
	return nil
}
