package timeline_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/timeline"
	"github.com/netlerp/netlerp/netclient/delay"
)

const ms = time.Millisecond

var defaults = timeline.Config{Price: 50 * ms, MaxDelay: time.Second}

func millis(t *rapid.T, name string, least, most int) time.Duration {
	return time.Duration(rapid.IntRange(least, most).Draw(t, name)) * ms
}

func drawConfig(t *rapid.T) timeline.Config {
	c := timeline.Config{Price: millis(t, "price", 1, 500), MinDelay: millis(t, "min", 0, 200), Overrun: millis(t, "overrun", 0, 400)}
	c.MaxDelay = c.MinDelay + millis(t, "range", 0, 1000)
	return c
}

func drawEpoch(t *rapid.T) time.Duration {
	return time.Duration(rapid.Int64Range(-1<<62, 1<<62-int64(time.Hour)).Draw(t, "epoch"))
}

type packet struct{ stamp, at time.Duration }

// drawLink returns snapshots that are lost, repeated and reordered, in order of arrival.
func drawLink(t *rapid.T) (packets []packet) {
	epoch, interval, jitter := drawEpoch(t), millis(t, "interval", 8, 200), rapid.IntRange(0, 240).Draw(t, "jitter")
	for i := range rapid.IntRange(1, 400).Draw(t, "snapshots") {
		sent := time.Duration(i) * interval
		for range rapid.SampledFrom([]int{1, 1, 1, 1, 0, 2}).Draw(t, "copies") {
			packets = append(packets, packet{epoch + sent, sent + millis(t, "lateness", 0, jitter)})
		}
	}
	slices.SortStableFunc(packets, func(a, b packet) int { return cmp.Compare(a.at, b.at) })
	return packets
}

// model is what a timeline must know of a link whose stamps are all sound.
type model struct {
	seen      map[time.Duration]bool
	newest    time.Duration
	reordered int
}

func (m *model) arrive(stamp time.Duration) timeline.Verdict {
	switch {
	case m.seen[stamp]:
		return timeline.Repeat
	case len(m.seen) == 0 || stamp > m.newest:
		m.newest = stamp
	default:
		m.reordered++
	}
	m.seen[stamp] = true
	return timeline.Fresh
}

func TestTimelineAgreesWithAModelOnAnyLink(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		config, packets := drawConfig(t), drawLink(t)
		line, m := timeline.New(config), model{seen: map[time.Duration]bool{}}
		var now, last time.Duration
		var skips int
		for playing := false; len(packets) > 0; {
			dt := millis(t, "frame", 1, 120)
			for now += dt; len(packets) > 0 && packets[0].at <= now; packets = packets[1:] {
				testkit.Equal(t, "verdict", line.Arrive(packets[0].stamp, packets[0].at), m.arrive(packets[0].stamp))
			}
			view, ok := line.Advance(now)
			again, _ := line.Advance(now)
			s, limit := line.Stats(), m.newest+config.Overrun
			testkit.Equal(t, "ok", ok, len(m.seen) > 0)
			testkit.Equal(t, "view asked for again", again, view)
			testkit.Equal(t, "newest", line.Newest(), m.newest)
			testkit.Equal(t, "arrivals", s.Arrivals, len(m.seen))
			testkit.Equal(t, "reordered", s.Reordered, m.reordered)
			switch step := view - last; {
			case s.Target < config.MinDelay || s.Target > config.MaxDelay:
				t.Fatalf("target %v is out of bounds", s.Target)
			case ok && view > limit:
				t.Fatalf("view is %v past its limit", view-limit)
			case playing && (step < 0 || step < dt-dt/20 && view != limit):
				t.Fatalf("view moved %v in %v, and not for want of snapshots", step, dt)
			case playing && step > dt+dt/20 && s.Skips == 0:
				t.Fatalf("view moved %v in %v, and no skip is counted", step, dt)
			case playing && step < dt-dt/20 && s.Skips > skips:
				t.Fatalf("a skip is counted in a frame that moved %v in %v", step, dt)
			}
			last, skips, playing = view, s.Skips, ok
		}
	})
}

func TestFixedDelayOnAConstantLatencyIsExact(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		epoch, latency, interval := drawEpoch(t), millis(t, "latency", 0, 300), millis(t, "interval", 5, 200)
		duration := interval + millis(t, "spare", 0, 800)
		fixed, err := delay.NewFixed(delay.FixedConfig{Duration: duration})
		testkit.Must(t, err)
		line := timeline.New(defaults)
		line.SetPolicy(fixed)
		var sent time.Duration
		for now := latency; now < 5*time.Second; now += millis(t, "frame", 1, 700) {
			for ; sent+latency <= now; sent += interval {
				line.Arrive(epoch+sent, sent+latency)
			}
			view, _ := line.Advance(now)
			testkit.Equal(t, "view", view-epoch, now-latency-duration)
		}
	})
}

func TestAnyStampsLeaveTheTimelineSound(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		line := timeline.New(drawConfig(t))
		epochs := []time.Duration{0, 700 * ms, -3 * time.Second, drawEpoch(t), -1 << 62, 1<<62 - time.Hour}
		var now, last time.Duration
		playing := false
		frame := func() {
			view, ok := line.Advance(now)
			if playing && view < last {
				t.Fatalf("view went back by %v with no restart", last-view)
			}
			last, playing = view, ok
		}
		arrive := func(stamp time.Duration) {
			before := line.Stats()
			verdict := line.Arrive(stamp, now)
			playing = playing && verdict != timeline.Restarted
			after := line.Stats()
			if before.Wild = after.Wild; verdict == timeline.Suspect || verdict == timeline.Repeat {
				testkit.Equal(t, "figures after a stamp that is not new", after, before)
			}
			testkit.Equal(t, "its repeat is suspect", line.Arrive(stamp, now) == timeline.Suspect, verdict == timeline.Suspect)
		}
		t.Repeat(map[string]func(*rapid.T){
			"run": func(t *rapid.T) {
				epoch, gap := rapid.SampledFrom(epochs).Draw(t, "clock"), millis(t, "gap", 0, 300)
				for range rapid.IntRange(1, 20).Draw(t, "count") {
					now += gap
					arrive(epoch + now)
					frame()
				}
			},
			"wild":  func(t *rapid.T) { arrive(drawEpoch(t)) },
			"reset": func(*rapid.T) { line.Reset(); playing = false },
			"": func(t *rapid.T) {
				if s := line.Stats(); min(s.Lost, s.StallsLost, int(s.Jitter), int(s.Interval)) < 0 || !(s.Loss >= 0 && s.Loss <= 1) {
					t.Fatalf("figures out of range: %+v", s)
				}
			},
		})
		for range 200 { // whatever went before, a sound clock is drawn in the end
			now += 50 * ms
			arrive(time.Minute + now)
			frame()
		}
		testkit.Equal(t, "newest", line.Newest(), time.Minute+now)
		testkit.Near(t, "view", last, time.Minute+now, 2*time.Second)
	})
}

// player returns a function that plays one snapshot and two frames of a jittery link.
func player() func() {
	line, random := timeline.New(defaults), rand.New(rand.NewPCG(1, 2))
	var sent time.Duration
	return func() {
		sent += 33 * ms
		line.Arrive(sent, sent+time.Duration(random.Int64N(int64(15*ms))))
		line.Advance(sent + 16*ms)
		line.Advance(sent + 32*ms)
	}
}

func TestPlayingAllocatesNothing(t *testing.T) {
	play := player()
	testkit.Equal(t, "allocations", testing.AllocsPerRun(1, func() {
		for range 1000 {
			play()
		}
	}), 0)
}

func BenchmarkSnapshotAndTwoFrames(b *testing.B) {
	for play := player(); b.Loop(); {
		play()
	}
}
