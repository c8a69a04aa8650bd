package netserver_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
)

// twoStreams is a client with a stream of zigzagging players and one of circling
// targets, which come in the same packets. Only the players' view is claimed.
type twoStreams struct {
	players, targets func(*rig.Body) (x, y *float64) // their positions, or nil
	straggle         time.Duration                   // how much later each 100th snapshot's targets are pushed
}

// judged is one stream, at both ends.
type judged struct {
	stream      *netclient.Stream[rig.Body]
	store       *systems.Store[rig.Body]
	compensator *netserver.Compensator[rig.Body]
	outcome
}

func (j *judged) judge(r *rig.Rig, claim netclient.View) {
	drawn, _ := j.store.Get(1)
	r.Schedule(r.Clock.Elapsed+rig.Latency, func() {
		rewind := j.compensator.Rewind(claim, nil)
		e, _ := rewind.At(1)
		j.count(rewind.Verdict, math.Hypot(e.State.X-drawn.X, e.State.Y-drawn.Y) <= 1e-9)
	})
}

func (s twoStreams) play(t *testing.T) (players, targets outcome) {
	t.Helper()
	const length = 20 * time.Second
	r := rig.New(t, 0, netclient.Config{})
	p := &judged{stream: r.Stream, store: r.Store}
	q := &judged{stream: netclient.NewStream(r.Client, rig.Blend)}
	q.store = systems.NewStore(r.Sys, q.stream)
	for j, position := range map[*judged]func(*rig.Body) (x, y *float64){p: s.players, q: s.targets} {
		j.compensator = newCompensator(t, netserver.CompensatorConfig{})
		netclient.SetPosition(j.stream, position)
		netserver.SetPosition(j.compensator, position)
	}

	link, err := netsim.NewLink[[2]rig.Snapshot](lossy, 1)
	testkit.Must(t, err)
	for now := range rig.Every(2*tick, 0, length) {
		sin, cos := math.Sincos(2 * now.Seconds())
		packet := [2]rig.Snapshot{
			{Time: now, Entities: []rig.Entity{circle(1, 300*math.Abs(math.Mod(now.Seconds(), 0.61)-0.305), 0, 4)}},
			{Time: now, Entities: []rig.Entity{circle(1, 100*cos, 100*sin, 4)}},
		}
		link.Send(now, packet)
		r.Schedule(now, func() {
			testkit.Must(t, p.compensator.Record(packet[0]))
			testkit.Must(t, q.compensator.Record(packet[1]))
		})
	}
	for arrival, packet := range link.Receive(length) {
		if r.Deliver(arrival, packet[0]); packet[1].Time%(200*tick) == 0 {
			arrival += s.straggle
		}
		r.Schedule(arrival, func() { testkit.Must(t, q.stream.Push(packet[1])) })
	}
	for now := range rig.Every(7*ms, 0, length) {
		if r.Frame(now); now > time.Second {
			claim := p.stream.View()
			p.judge(r, claim)
			q.judge(r, claim)
		}
	}
	return p.outcome, q.outcome
}

func TestOneStreamsViewRewindsAnotherOfTheSamePackets(t *testing.T) {
	for name, s := range map[string]twoStreams{
		"both have a position": {players: rig.Position, targets: rig.Position},
		"only the targets do":  {targets: rig.Position},
	} {
		players, targets := s.play(t)
		want := outcome{frames: players.frames, exact: players.frames}
		testkit.Equal(t, "the players when "+name, players, want)
		testkit.Equal(t, "the targets when "+name, targets, want)
	}
}

func TestAFrameBetweenTwoStreamsPushesLowersTheVerdict(t *testing.T) {
	players, targets := twoStreams{players: rig.Position, targets: rig.Position, straggle: 7 * ms}.play(t)
	testkit.Equal(t, "wrong rewinds of the players", players.wrong, 0)
	if targets.overclaimed > 0 || targets.wrong == 0 || targets.exact < targets.frames*3/4 {
		t.Fatalf("%+v; want some rewinds of the targets wrong, none of those exact, and most of the rest exact", targets)
	}
}
