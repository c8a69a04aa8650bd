package netserver_test

import (
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
)

// orbits is a world of bodies of radius 4 that circle at 600 px/s. Body 1 does
// only that; the others also teleport, are reborn, and come and go.
func orbits(t time.Duration) []rig.Entity {
	var entities []rig.Entity
	for id := netclient.ID(1); id <= 5; id++ {
		era := uint8(t / (330 * ms))
		sin, cos := math.Sincos(10*t.Seconds() + float64(id))
		e := circle(id, 200*float64(id)+60*cos, 60*sin, 4)
		switch {
		case id == 2:
			e.Teleports, e.State.Y = era, 500*float64(era)
		case id == 3:
			e.Life, e.State.Y = era, -500*float64(era)
		case id == 4 && era%2 == 1:
			continue
		}
		entities = append(entities, e)
	}
	return entities
}

// duel joins a real client to a real compensator over a link.
type duel struct {
	link          netsim.Profile
	seed          uint64
	extrapolation time.Duration
	every         int  // of the ticks recorded, which are sent
	timeOnly      bool // the client claims a bare time
	eased         bool // it eases back from a plain extrapolation

	position func(*rig.Body) (x, y *float64) // nil for straight blending
	maxGuess time.Duration
	delay    time.Duration // 0 for the adaptive one
	toggle   bool          // the client switches its position off and on
	rule     bool          // teleports are found by distance
	cheat    func(*netclient.View)
}

// play calls judge for each frame, with what was drawn and what the server makes of its claim.
func (d duel) play(t testkit.T, judge func(drawn map[netclient.ID]rig.Body, rewind netserver.Rewind[rig.Body])) {
	config := netclient.Config{Extrapolation: d.extrapolation, MaxGuess: d.maxGuess}
	if !d.eased {
		config.ReturnHalfLife = -1
	}
	r := rig.New(t, d.delay, config)
	c := newCompensator(t, netserver.CompensatorConfig{History: 4 * time.Second, MaxSpan: 2 * time.Second, Extrapolation: d.extrapolation, MaxGuess: d.maxGuess})
	netclient.SetPosition(r.Stream, d.position)
	netserver.SetPosition(c, d.position)
	if d.rule {
		far := func(from, to rig.Body) bool { return math.Abs(to.Y-from.Y) > 300 }
		r.Stream.SetTeleportRule(far)
		c.SetTeleportRule(far)
	}
	link, err := netsim.NewLink[rig.Snapshot](d.link, d.seed)
	testkit.Must(t, err)
	var sent netserver.SentLog[rig.Body]
	const length = 5 * time.Second
	for n := range int(length / tick) {
		now := time.Duration(n) * tick
		s := rig.Snapshot{Time: now, Entities: orbits(now)}
		seen := rig.Snapshot{Time: now, Entities: slices.DeleteFunc(orbits(now), func(e rig.Entity) bool { return e.ID == 5 && n%40 > 25 })}
		if n%d.every == 0 {
			link.Send(now, seen)
		}
		r.Schedule(now, func() {
			if testkit.Must(t, c.Record(s)); n%d.every == 0 {
				sent.Add(seen)
			}
		})
	}
	for arrival, s := range link.Receive(length) {
		r.Deliver(arrival, s)
	}
	for now := range rig.Every(7*ms, 0, length) {
		r.Client.UsePositions(!d.toggle || now/time.Second != 2)
		r.Frame(now)
		drawn, claim := maps.Collect(r.Store.All()), r.Stream.View()
		if d.timeOnly {
			claim = netclient.View{Time: claim.Time}
		}
		if d.cheat != nil {
			d.cheat(&claim)
		}
		if claim.Time > 0 {
			r.Schedule(now+rig.Latency, func() { judge(drawn, c.Rewind(claim, &sent)) })
		}
	}
}

// outcome counts a duel's frames.
type outcome struct {
	frames, exact int
	wrong         int // the server does not reproduce them to 1e-9
	overclaimed   int // wrong, and yet called exact
}

func (o *outcome) count(verdict netserver.Verdict, same bool) {
	if o.frames++; !same {
		o.wrong++
	}
	if verdict == netserver.Exact {
		if o.exact++; !same {
			o.overclaimed++
		}
	}
}

func (d duel) judge(t testkit.T) (o outcome) {
	d.play(t, func(drawn map[netclient.ID]rig.Body, rewind netserver.Rewind[rig.Body]) {
		rewound := map[netclient.ID]rig.Body{}
		for e := range rewind.All() {
			rewound[e.ID] = e.State
		}
		o.count(rewind.Verdict, maps.EqualFunc(drawn, rewound, func(a, b rig.Body) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) <= 1e-9 }))
	})
	if o.frames < 400 {
		t.Fatalf("only %d frames were judged", o.frames)
	}
	return o
}

func (d duel) mismatches(t testkit.T) int { return d.judge(t).wrong }

// anyDuel draws a link, and how often the server sends.
func anyDuel(t *rapid.T) duel {
	millis := func(most int, label string) time.Duration {
		return time.Duration(rapid.IntRange(0, most).Draw(t, label)) * ms
	}
	share := func(label string) float64 { return float64(rapid.IntRange(0, 25).Draw(t, label)) / 100 }
	return duel{
		link: netsim.Profile{
			Latency: millis(150, "latency"), Jitter: millis(100, "jitter"), Loss: share("loss"),
			Reorder: share("reorder"), Duplicate: share("duplicate"), StallEvery: 2 * time.Second, Stall: ms + millis(400, "stall"),
		},
		seed:          rapid.Uint64().Draw(t, "seed"),
		extrapolation: rapid.SampledFrom([]time.Duration{0, 100 * ms}).Draw(t, "extrapolation"),
		every:         rapid.IntRange(1, 3).Draw(t, "every"),
	}
}

func TestTheRewindEqualsThePictureOnAnyLink(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		testkit.Equal(t, "mismatches", anyDuel(t).mismatches(t), 0)
	})
}

var lossy = netsim.Profile{Latency: 25 * ms, Jitter: 15 * ms, Loss: 0.08}

func TestABareTimeMissesThePictureOnlyUnderLoss(t *testing.T) {
	wrongAboutBody1 := func(link netsim.Profile) (wrong int) {
		duel{link: link, seed: 1, every: 1, timeOnly: true}.play(t, func(drawn map[netclient.ID]rig.Body, rewind netserver.Rewind[rig.Body]) {
			if e, _ := rewind.At(1); math.Hypot(e.State.X-drawn[1].X, e.State.Y-drawn[1].Y) > 1e-9 {
				wrong++
			}
		})
		return wrong
	}
	testkit.Equal(t, "mismatches with no loss", wrongAboutBody1(netsim.Profile{Latency: 25 * ms, Jitter: 15 * ms}), 0)
	if wrongAboutBody1(lossy) == 0 || (duel{link: lossy, seed: 1, every: 1, timeOnly: true}).mismatches(t) == 0 {
		t.Fatal("no mismatch under loss: the comparison cannot fail")
	}
}

func TestAShotDeadCentreAtAFastCurvingTargetHits(t *testing.T) {
	shots := 0
	duel{link: lossy, seed: 2, every: 3}.play(t, func(drawn map[netclient.ID]rig.Body, rewind netserver.Rewind[rig.Body]) {
		target := drawn[1]
		hits := rewind.AlongRay(nil, netserver.Ray{X: target.X, Y: -100, DY: 1})
		if shots++; len(hits) != 1 || hits[0].State != target || rewind.Verdict != netserver.Exact {
			t.Fatalf("a shot at %v hit %v (%v)", target, hits, rewind.Verdict)
		}
	})
	testkit.Near(t, "shots", float64(shots), 690, 25)
}
