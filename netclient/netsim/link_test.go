package netsim_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const (
	ms      = time.Millisecond
	forever = time.Duration(math.MaxInt64)
)

type arrival struct{ sent, at time.Duration }

func (a arrival) delay() time.Duration { return a.at - a.sent }

func newLink(t testkit.T, p netsim.Profile, seed uint64) *netsim.Link[time.Duration] {
	t.Helper()
	link, err := netsim.NewLink[time.Duration](p, seed)
	testkit.Must(t, err)
	return link
}

func receive(link *netsim.Link[time.Duration], now time.Duration) (got []arrival) {
	for at, sent := range link.Receive(now) {
		got = append(got, arrival{sent, at})
	}
	return got
}

// carry sends n messages 10 ms apart, and returns all that come out.
func carry(t testkit.T, p netsim.Profile, seed uint64, n int) (got []arrival) {
	t.Helper()
	link := newLink(t, p, seed)
	for i := range n {
		now := time.Duration(i) * 10 * ms
		link.Send(now, now)
		got = append(got, receive(link, now)...)
	}
	return append(got, receive(link, forever)...)
}

func same[V comparable](t testkit.T, got, want []V) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func refused(t testkit.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("error = %v, want one that says %q", err, want)
	}
}

func share(got []arrival, is func(arrival) bool) float64 {
	return 1 - float64(len(slices.DeleteFunc(slices.Clone(got), is)))/float64(len(got))
}

func inOrder(got []arrival) bool {
	return slices.IsSortedFunc(got, func(a, b arrival) int { return int(a.sent/ms - b.sent/ms) })
}

func TestZeroProfileDeliversAtOnce(t *testing.T) {
	same(t, carry(t, netsim.Profile{}, 1, 3), []arrival{{0, 0}, {10 * ms, 10 * ms}, {20 * ms, 20 * ms}})
}

func TestMessagesWaitForTheirTime(t *testing.T) {
	link := newLink(t, netsim.Profile{Latency: 40 * ms}, 1)
	link.Send(-50*ms, 1)
	link.Send(-50*ms, 2)
	next, _ := link.Next()
	testkit.Equal(t, "next arrival", next, -10*ms)
	same(t, receive(link, -10*ms-1), nil)
	for range link.Receive(-10 * ms) {
		break
	}
	same(t, receive(link, time.Second), []arrival{{2, -10 * ms}})
	_, waiting := link.Next()
	testkit.Equal(t, "anything in flight", waiting, false)
}

func TestJitterFillsItsRangeAndKeepsOrder(t *testing.T) {
	got := carry(t, netsim.Profile{Latency: 25 * ms, Jitter: 30 * ms}, 1, 5000)
	testkit.Equal(t, "in order", inOrder(got), true)
	testkit.Equal(t, "share out of range", share(got, func(a arrival) bool { return a.delay() < 25*ms || a.delay() > 55*ms }), 0)
	testkit.Near(t, "share in the top tenth", share(got, func(a arrival) bool { return a.delay() > 52*ms }), 0.1, 0.02)
}

func TestLossesComeAtTheirRateAndInTheirBursts(t *testing.T) {
	const n = 200_000
	for burst, wantRun := range map[float64]float64{0: 1 / 0.9, 4: 4} {
		got := carry(t, netsim.Profile{Loss: 0.1, Burst: burst}, 1, n)
		runs := 0
		for i := 1; i < len(got); i++ {
			if got[i].sent-got[i-1].sent > 10*ms {
				runs++
			}
		}
		testkit.Near(t, "share lost", float64(n-len(got))/n, 0.1, 0.005)
		testkit.Near(t, "mean run of losses", float64(n-len(got))/float64(runs), wantRun, wantRun/20)
	}
	same(t, carry(t, netsim.Profile{Loss: 1}, 1, 100), nil)
}

func TestHeldBackMessagesAreOvertaken(t *testing.T) {
	got := carry(t, netsim.Profile{Reorder: 0.1}, 1, 10_000)
	testkit.Equal(t, "in order", inOrder(got), false)
	testkit.Near(t, "share held back", share(got, func(a arrival) bool { return a.delay() == 50*ms }), 0.1, 0.01)
	testkit.Near(t, "share on time", share(got, func(a arrival) bool { return a.delay() == 0 }), 0.9, 0.01)
}

func TestDuplicatesComeAtTheirRate(t *testing.T) {
	got := carry(t, netsim.Profile{Duplicate: 0.2}, 1, 10_000)
	testkit.Near(t, "arrivals", float64(len(got)), 12_000, 150)
	testkit.Equal(t, "distinct arrivals", len(slices.Compact(got)), 10_000)
}

func TestStallsReleaseEverythingAtOnce(t *testing.T) {
	got := carry(t, netsim.Profile{StallEvery: 900 * ms, Stall: 100 * ms}, 1, 200_000)
	testkit.Equal(t, "arrivals", len(got), 200_000)
	testkit.Near(t, "share stalled", share(got, func(a arrival) bool { return a.delay() > 0 }), 0.1, 0.01)
	first := slices.IndexFunc(got, func(a arrival) bool { return a.delay() > 0 })
	testkit.Equal(t, "the tenth stalled arrival", got[first+9].at, got[first].at)
}

func TestRetransmissionBlocksTheMessagesBehindIt(t *testing.T) {
	trace := netsim.Trace{{Sent: 0}, {Sent: 10 * ms, Lost: true}, {Sent: 20 * ms}, {Sent: time.Second}}
	got := carry(t, netsim.Profile{Trace: trace, Retransmit: 25 * ms, Duplicate: 1}, 1, 5)
	same(t, got, []arrival{{0, 0}, {10 * ms, 35 * ms}, {20 * ms, 35 * ms}, {30 * ms, 35 * ms}, {40 * ms, 40 * ms}})
}

func TestTraceLoopsWithoutItsClockOffset(t *testing.T) {
	for offset, floor := range map[time.Duration]time.Duration{0: 2 * ms, -time.Hour: 0, time.Hour: 0} {
		trace := netsim.Trace{
			{Sent: 500 * ms, Delay: offset + 2*ms},
			{Sent: 515 * ms, Lost: true},
			{Sent: 530 * ms, Delay: offset + 5*ms},
		}
		same(t, carry(t, netsim.Profile{Trace: trace}, 1, 6), []arrival{
			{0, floor}, {10 * ms, 10*ms + floor}, {30 * ms, 33*ms + floor}, {40 * ms, 43*ms + floor}, {50 * ms, 50*ms + floor},
		})
	}
}

func TestAnyPresetRepeatsFromItsSeedAndNeverDeliversEarly(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		profile, err := netsim.Load(rapid.SampledFrom(netsim.Presets()).Draw(t, "preset"))
		testkit.Must(t, err)
		seed := rapid.Uint64().Draw(t, "seed")
		got := carry(t, profile, seed, 300)
		same(t, carry(t, profile, seed, 300), got)
		testkit.Equal(t, "another seed agrees", slices.Equal(carry(t, profile, seed+1, 300), got), profile.Jitter == 0)
		testkit.Equal(t, "share early", share(got, func(a arrival) bool { return a.delay() < profile.Latency }), 0)
		testkit.Equal(t, "earliest first", slices.IsSortedFunc(got, func(a, b arrival) int { return int(a.at - b.at) }), true)
		if profile.Retransmit > 0 {
			testkit.Equal(t, "all came, in order", len(got) == 300 && inOrder(got), true)
		}
	})
}

func TestFullLinkRefusesMoreAndKeepsWhatItHas(t *testing.T) {
	link := newLink(t, netsim.Profile{}, 1)
	for i := range time.Duration(5000) {
		testkit.Equal(t, "accepted", link.Send(i, i), i < 4096)
	}
	got := receive(link, forever)
	testkit.Equal(t, "arrivals", len(got), 4096)
	testkit.Equal(t, "first", got[0].sent, 0)
	testkit.Equal(t, "accepted once emptied", link.Send(time.Second, 0), true)
}

func TestChangingTheProfileKeepsMessagesInFlightAndInOrder(t *testing.T) {
	link := newLink(t, netsim.Profile{Latency: 100 * ms}, 1)
	link.Send(0, 0)
	refused(t, link.SetProfile(netsim.Profile{Loss: 2}), "Loss")
	link.Send(10*ms, 10*ms)
	testkit.Must(t, link.SetProfile(netsim.Profile{}))
	link.Send(20*ms, 20*ms)
	link.Send(200*ms, 200*ms)
	same(t, receive(link, forever), []arrival{{0, 100 * ms}, {10 * ms, 110 * ms}, {20 * ms, 110 * ms}, {200 * ms, 200 * ms}})
}

func TestInvalidProfilesAreRefused(t *testing.T) {
	for want, profile := range map[string]netsim.Profile{
		"Latency is -1ms":   {Latency: -ms},
		"Jitter is 2h":      {Jitter: 2 * time.Hour},
		"Loss is 8":         {Loss: 8},
		"Reorder is NaN":    {Reorder: math.NaN()},
		"Burst is +Inf":     {Burst: math.Inf(1)},
		"set both Stall":    {Stall: ms},
		"at least two rows": {Trace: netsim.Trace{{}}},
		"goes back by 1ms":  {Trace: netsim.Trace{{Sent: ms}, {}}},
		"was lost":          {Trace: netsim.Trace{{Lost: true}, {Sent: ms, Lost: true}}},
	} {
		_, err := netsim.NewLink[int](profile, 1)
		refused(t, err, want)
	}
}

func TestLoadTakesAFileOrListsThePresets(t *testing.T) {
	profile, err := netsim.Load("testdata/v1.csv")
	testkit.Must(t, err)
	same(t, profile.Trace, version1)
	_, err = netsim.Load("wify")
	refused(t, err, `"wify" is neither a file nor a preset (perfect, lan, wifi, mobile, lossy, tcp, bad)`)
	_, err = netsim.Load("doc.go")
	refused(t, err, "doc.go: line 1: want a header")
}
