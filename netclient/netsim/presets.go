package netsim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
)

const ms = time.Millisecond

var presets = []struct {
	name    string
	profile Profile
}{
	{"perfect", Profile{}},
	{"lan", Profile{Latency: ms, Jitter: ms}},
	{"wifi", Profile{
		Latency: 15 * ms, Jitter: 12 * ms, Loss: 0.005,
		StallEvery: 8 * time.Second, Stall: 90 * ms,
	}},
	{"mobile", Profile{
		Latency: 40 * ms, Jitter: 35 * ms, Loss: 0.015, Burst: 2, Reorder: 0.005,
		StallEvery: 20 * time.Second, Stall: 250 * ms,
	}},
	{"lossy", Profile{Latency: 25 * ms, Jitter: 15 * ms, Loss: 0.08}},
	{"tcp", Profile{Latency: 30 * ms, Jitter: 10 * ms, Loss: 0.02, Retransmit: 120 * ms}},
	{"bad", Profile{
		Latency: 60 * ms, Jitter: 90 * ms, Loss: 0.1, Burst: 1.5, Reorder: 0.03, Duplicate: 0.02,
		StallEvery: 5 * time.Second, Stall: 120 * ms,
	}},
}

// Presets lists the names that [Load] knows, from "perfect" to "bad".
func Presets() []string {
	names := make([]string, len(presets))
	for i, preset := range presets {
		names[i] = preset.name
	}
	return names
}

// Load returns the preset of that name, or else a profile that replays the
// file at that path, which it reads as [ReadTrace] does.
func Load(presetOrFile string) (Profile, error) {
	for _, preset := range presets {
		if preset.name == presetOrFile {
			return preset.profile, nil
		}
	}
	file, err := os.Open(presetOrFile)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errors.ErrUnsupported) { // a browser has no files
		return Profile{}, fmt.Errorf("netsim: %q is neither a file nor a preset (%s)", presetOrFile, strings.Join(Presets(), ", "))
	}
	if err != nil {
		return Profile{}, fmt.Errorf("netsim: %w", err)
	}
	defer file.Close()
	trace, err := readTrace(file)
	if err != nil {
		return Profile{}, fmt.Errorf("netsim: %s: %w", presetOrFile, err)
	}
	return Profile{Trace: trace}, nil
}
