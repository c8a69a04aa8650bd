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

func (m *model) arrive(stamp time.Duration) timeline.Kind {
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
		var smoothed bool
		for playing := false; len(packets) > 0; {
			dt := millis(t, "frame", 1, 120)
			for now += dt; len(packets) > 0 && packets[0].at <= now; packets = packets[1:] {
				testkit.Equal(t, "kind", line.Arrive(packets[0].stamp, packets[0].at), m.arrive(packets[0].stamp))
			}
			f := line.Advance(now)
			view, ok, again, limit := f.View, f.Playing, line.Advance(now).View, m.newest+config.Overrun
			testkit.Equal(t, "ok", ok, len(m.seen) > 0)
			testkit.Equal(t, "view asked for again", again, view)
			testkit.Equal(t, "newest", line.Newest(), m.newest)
			testkit.Equal(t, "arrivals", line.Count(timeline.Arrivals), len(m.seen))
			testkit.Equal(t, "reordered", line.Count(timeline.Reordered), m.reordered)
			switch step := view - last; {
			case line.Target() < config.MinDelay || line.Target() > config.MaxDelay:
				t.Fatalf("target %v is out of bounds", line.Target())
			case ok && view > limit:
				t.Fatalf("view is %v past its limit", view-limit)
			case playing && step < 0:
				t.Fatalf("view went back by %v", -step)
			case smoothed || f.Now != now: // the calls happened to fit a display, whose refresh then sets the step
			case playing && step < dt-dt/20 && view != limit && f.Delay > -50*ms: // well past the present, it holds too
				t.Fatalf("view moved %v in %v, and not for want of snapshots", step, dt)
			case playing && step > dt+dt/20 && line.Count(timeline.Skips) == 0:
				t.Fatalf("view moved %v in %v, and no skip is counted", step, dt)
			case playing && step < dt-dt/20 && line.Count(timeline.Skips) > skips:
				t.Fatalf("a skip is counted in a frame that moved %v in %v", step, dt)
			}
			last, skips, playing = view, line.Count(timeline.Skips), ok
			smoothed = f.Now != now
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
			testkit.Equal(t, "view", line.Advance(now).View-epoch, now-latency-duration)
		}
	})
}

// figures are those that only a new, sound stamp may change.
type figures struct {
	newest, target, jitter, interval, lateness time.Duration
	loss                                       float64
	counts                                     [timeline.StallsHitch + 1]int
}

func figuresOf(line *timeline.Timeline) figures {
	f := figures{newest: line.Newest(), target: line.Target(), jitter: line.Jitter(), interval: line.Interval(), lateness: line.Lateness(), loss: line.Loss()}
	for counter := range timeline.Counter(len(f.counts)) {
		if counter != timeline.Wild {
			f.counts[counter] = line.Count(counter)
		}
	}
	return f
}

func doubted(kind timeline.Kind) bool { return kind == timeline.Stale || kind == timeline.Early }

func TestAnyStampsLeaveTheTimelineSound(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		line := timeline.New(drawConfig(t))
		epochs := []time.Duration{0, 700 * ms, -3 * time.Second, drawEpoch(t), -1 << 62, 1<<62 - time.Hour}
		var now, last time.Duration
		playing := false
		frame := func() {
			f := line.Advance(now)
			view, ok := f.View, f.Playing
			if playing && view < last {
				t.Fatalf("view went back by %v with no restart", last-view)
			}
			last, playing = view, ok
		}
		arrive := func(stamp time.Duration) {
			before := figuresOf(line)
			kind := line.Arrive(stamp, now)
			playing = playing && kind != timeline.Restarted
			if doubted(kind) || kind == timeline.Repeat {
				testkit.Equal(t, "figures after a stamp that is not new", figuresOf(line), before)
			}
			testkit.Equal(t, "its repeat is doubted", doubted(line.Arrive(stamp, now)), doubted(kind))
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
			"reset": func(*rapid.T) { line.Reset(false); playing = false },
			"": func(t *rapid.T) {
				if s := figuresOf(line); min(s.counts[timeline.Lost], s.counts[timeline.StallsLost], int(s.jitter), int(s.interval)) < 0 || !(s.loss >= 0 && s.loss <= 1) {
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
	// The mean of many runs is rounded down, so the runtime's own odd allocation does not count.
	testkit.Equal(t, "allocations in 1,000 snapshots", testing.AllocsPerRun(20, func() {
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
