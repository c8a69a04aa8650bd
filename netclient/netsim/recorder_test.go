package netsim_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// record has snapshots with these stamps, in ms, all arrive after the same delay.
func record(stamps ...int) netsim.Trace {
	var r netsim.Recorder
	for _, stamp := range stamps {
		r.Record(time.Duration(stamp)*ms, time.Duration(stamp+7)*ms)
	}
	return r.Trace()
}

func lostStamps(trace netsim.Trace) (stamps []time.Duration) {
	for _, p := range trace {
		if p.Lost {
			stamps = append(stamps, p.Sent/ms)
		}
	}
	return stamps
}

func TestReplayingARecordingReproducesTheArrivals(t *testing.T) {
	bad, err := netsim.Load("bad")
	testkit.Must(t, err)
	bad.Duplicate = 0 // a client reports each packet once
	original := carry(t, bad, 1, 3000)
	first, floor := forever, forever
	var r netsim.Recorder
	for _, a := range original {
		r.Record(epoch+a.sent, a.at)
		first, floor = min(first, a.sent), min(floor, a.delay())
	}

	trace := read(t, write(t, r.Trace()))
	replayed := carry(t, netsim.Profile{Trace: trace}, 2, len(trace))
	for i, a := range replayed {
		replayed[i] = arrival{a.sent + first, a.at + first + floor}
	}
	same(t, replayed, original)
}

func TestGapsOfWholeIntervalsAreLosses(t *testing.T) {
	same(t, lostStamps(record(0, 50, 150, 200, 250, 400, 450)), []time.Duration{100, 300, 350})
	same(t, lostStamps(record(0, 33, 83, 116, 166, 199, 249)), nil)
}

func TestAChangeOfSendRateIsNoLoss(t *testing.T) {
	stamps := []int{0}
	for _, gap := range slices.Concat(slices.Repeat([]int{10}, 200), slices.Repeat([]int{50}, 40)) {
		stamps = append(stamps, stamps[len(stamps)-1]+gap)
	}
	same(t, lostStamps(record(stamps...)), nil)
}

func TestRestartsAndWildStampsAreJoinedUp(t *testing.T) {
	var r netsim.Recorder
	var want netsim.Trace
	for i, stamp := range []time.Duration{9000 * ms, 9050 * ms, forever, 9150 * ms, 0, 50 * ms} {
		at := time.Duration(i) * 50 * ms
		r.Record(stamp, at)
		want = append(want, netsim.Probe{Sent: 9000*ms + at})
	}
	same(t, r.Trace(), want)
}

func TestALongStallIsRecordedAsItWas(t *testing.T) {
	var r netsim.Recorder
	r.Record(0, 0)
	r.Record(50*ms, 5050*ms)
	same(t, r.Trace(), netsim.Trace{{}, {Sent: 50 * ms, Delay: 5 * time.Second}})
}

func TestRecorderKeepsTheNewestWithinItsLimits(t *testing.T) {
	var r netsim.Recorder
	for at := time.Duration(0); at < 100_500*ms; at += ms {
		r.Record(at, at)
	}
	trace := r.Trace()
	testkit.Equal(t, "probes", len(trace), 100_000)
	testkit.Equal(t, "oldest", trace[0].Sent, 500*ms)

	testkit.Equal(t, "probes around an hour's silence", len(record(0, 1, 2, 3_600_000)), 1_000_000)
	same(t, record(0, 50, 30_000_000, 30_000_050), netsim.Trace{{Sent: 30_000_000 * ms}, {Sent: 30_000_050 * ms}})
	same(t, record(), nil)
}

func TestRecorderIsSafeForConcurrentUse(t *testing.T) {
	var r netsim.Recorder
	var group sync.WaitGroup
	for g := range 4 {
		group.Go(func() {
			for i := range 50 {
				r.Record(time.Duration(4*i+g)*ms, 0)
				r.Trace()
			}
		})
	}
	group.Wait()
	testkit.Equal(t, "probes", len(r.Trace()), 200)
}
