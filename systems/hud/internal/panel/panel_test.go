package panel_test

import (
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

const ms = time.Millisecond

var window = panel.Screen{Size: image.Pt(1280, 720), Density: 1}

// busy is a frame that has every figure.
func busy(screen panel.Screen) panel.Frame {
	return panel.Frame{
		Screen: screen,
		Stats: netclient.Stats{
			Delay: 83400 * time.Microsecond, Target: 1500 * ms, Jitter: 12 * ms, Loss: 0.081, Late: 12345, Snapshots: 1,
			Interval: time.Second / 30, Speed: 1.049, Pace: 0.5, Entities: 9, PendingInputs: 6, Corrections: 2, CorrectionSize: 3.44,
			Guessed: 0.62, GuessError: 0.257, StallsLost: 1, StallsLate: 2, StallsHitch: 4,
		},
		Ring:      systems.Ring{ID: 7, View: 1075 * ms, Times: [8]time.Duration{1000 * ms, 1050 * ms, 1150 * ms}, Len: 3},
		RoundTrip: 64 * ms, Rewind: 150 * ms, BytesSent: 1, BytesReceived: 1,
	}
}

func next(stats netclient.Stats) *panel.Picture {
	return new(panel.Panel).Next(panel.Frame{Screen: window, Stats: stats})
}

func find(p *panel.Picture, text string) int {
	return slices.IndexFunc(p.Labels, func(l panel.Label) bool { return l.Text == text })
}

// figure is the value beside a name, or "" if the name is not shown.
func figure(p *panel.Picture, name string) string {
	if i := find(p, name); i >= 0 {
		return p.Labels[i+1].Text
	}
	return ""
}

func words(labels []panel.Label) string {
	var texts []string
	for _, label := range labels {
		texts = append(texts, strings.TrimSpace(label.Text))
	}
	return strings.Join(texts, " ")
}

func TestFiguresAreTheClients(t *testing.T) {
	picture := new(panel.Panel).Next(busy(window))
	for name, want := range map[string]string{
		"delay": "83 ms", "target": "1.5 s", "jitter": "12 ms", "loss": "8.1%", "late": "12k", "rate": "30 Hz",
		"speed": "1.05x", "pace": "0.50x", "entities": "9", "pending": "6", "corrected": "2", "last by": "3.4",
		"guessed": "62%", "off by": "0.26", "ping": "64 ms", "rewind": "150 ms",
	} {
		testkit.Equal(t, name, figure(picture, name), want)
	}
}

func TestWhatIsNotMeasuredIsNotShown(t *testing.T) {
	picture := next(netclient.Stats{Snapshots: 500}) // before a reset
	for _, name := range []string{"delay", "jitter", "loss", "rate"} {
		testkit.Equal(t, name, figure(picture, name), "-")
	}
	for _, name := range []string{"pending", "corrected", "last by", "guessed", "pace", "ping", "rewind", "down", "up"} {
		testkit.Equal(t, name, figure(picture, name), "")
	}
	testkit.Equal(t, "says that nothing has come", find(picture, "no snapshots yet") >= 0, true)
}

func TestSilenceIsSaidAndLeavesNoStaleFigures(t *testing.T) {
	frame := busy(window)
	frame.Stats.Silence = 20400 * ms
	picture := new(panel.Panel).Next(frame)
	testkit.Equal(t, "says so", find(picture, "no snapshots for 20 s") >= 0, true)
	for _, name := range []string{"delay", "target", "jitter", "loss", "rate", "speed", "guessed", "ping"} {
		testkit.Equal(t, name, figure(picture, name), "-")
	}
	frame.Compact = true
	testkit.Equal(t, "the compact form", words(new(panel.Panel).Next(frame).Labels), "no snapshots for 20 s")
}

func TestASlowSenderIsNotTakenForSilent(t *testing.T) {
	frame := busy(window)
	frame.Stats.Interval, frame.Stats.Silence = 2*time.Second, 3*time.Second
	testkit.Equal(t, "rate", figure(new(panel.Panel).Next(frame), "rate"), "0.5 Hz")
}

func TestSlowFramesAreBlamedOnTheGame(t *testing.T) {
	for frameTime, slow := range map[time.Duration]bool{time.Second / 30: false, time.Second / 16: true} {
		var p panel.Panel
		var clock testkit.Clock
		frame := busy(window)
		for ; clock.Elapsed < 2*time.Second; clock.Elapsed += frameTime {
			frame.Now = clock.Now()
			p.Next(frame)
		}
		testkit.Equal(t, "the full form says so", find(p.Next(frame), "the game is slow at 16 fps") >= 0, slow)
		frame.Compact = true
		testkit.Equal(t, "the compact form says so", strings.HasPrefix(words(p.Next(frame).Labels), "slow game 16 fps"), slow)
	}
}

func TestAStreamThatStopsGuessingIsNamedAsTheCause(t *testing.T) {
	frame := busy(window)
	for streams, want := range []bool{false, true} {
		frame.Stats.NoPosition = streams
		text := words(new(panel.Panel).Next(frame).Labels)
		testkit.Equal(t, "says why", strings.Contains(text, "not guessing - a stream lacks SetPosition"), want)
	}
}

func TestAFeaturesFiguresStayWhenTheyFallToZero(t *testing.T) {
	var p panel.Panel
	frame := busy(window)
	p.Next(frame)
	frame.Stats = netclient.Stats{Snapshots: 2, Interval: 50 * ms}
	picture := p.Next(frame)
	testkit.Equal(t, "pending", figure(picture, "pending"), "0")
	testkit.Equal(t, "guessed", figure(picture, "guessed"), "0.0%")
}

func TestTotalsOfBytesAreShownAsRates(t *testing.T) {
	var p panel.Panel
	var clock testkit.Clock
	frame := panel.Frame{Screen: window, BytesReceived: 1e9}
	after := func(length time.Duration, down, up uint64) string {
		var picture *panel.Picture
		for range length / (10 * ms) {
			clock.Elapsed += 10 * ms
			frame.Now, frame.BytesReceived, frame.BytesSent = clock.Now(), frame.BytesReceived+down/100, frame.BytesSent+up/100
			picture = p.Next(frame)
		}
		return figure(picture, "down") + " " + figure(picture, "up")
	}
	testkit.Equal(t, "at first", after(500*ms, 4200, 300), "- -")
	testkit.Equal(t, "steady", after(time.Second, 4200, 300), "4.2 kB/s 0.3 kB/s")
	frame.BytesReceived, frame.BytesSent = 0, 0
	testkit.Equal(t, "just after the totals begin again", after(900*ms, 4200, 300), "4.2 kB/s 0.3 kB/s")
	testkit.Equal(t, "stopped", after(3*time.Second, 0, 0), "0 kB/s 0 kB/s")
}

func TestTheCompactFormIsOneLineOfWhatFits(t *testing.T) {
	for width, want := range map[int]string{
		320: "delay 83 ms loss 8.1% stalls 7 ping 64 ms guessed 62%",
		128: "delay 83 ms loss 8.1% stalls 7",
		64:  "delay 83 ms",
	} {
		frame := busy(panel.Screen{Size: image.Pt(width, 180)})
		frame.Compact = width > 64 // which has no room for the full form
		picture := new(panel.Panel).Next(frame)
		testkit.Equal(t, "text", words(picture.Labels), want)
		testkit.Equal(t, "height", picture.Size.Y, 9)
	}
}

func TestThePlayheadLiesAmongTheSamples(t *testing.T) {
	frame := busy(window)
	picture := new(panel.Panel).Next(frame)
	testkit.Equal(t, "labels", words(picture.Labels[len(picture.Labels)-4:]), "entity 7 75 25 75")

	for view, want := range map[time.Duration]float64{900 * ms: 0, 1025 * ms: 0.5, 1075 * ms: 1.25, 1150 * ms: 2, 1900 * ms: 2} {
		frame.Ring.View = view
		picture := new(panel.Panel).Next(frame)
		boxes := picture.Boxes[len(picture.Boxes)-9:] // eight slots, and the playhead's mark
		centre := func(i int) float64 { return float64(boxes[i].Min.X+boxes[i].Max.X) / 2 }
		slot := centre(1) - centre(0)
		testkit.Near(t, "pixels to the playhead", centre(8)-centre(0), want*slot, 1)
	}
}
