package attach_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/attach"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
)

const ms = time.Millisecond

// stacked seats a body 10 px beyond the one that its Frame names.
var stacked = netclient.Seat[rig.Body, rig.Body]{
	Carrier: func(b rig.Body) (netclient.ID, bool) { return netclient.ID(b.Frame), b.Frame != 0 }, //nolint:gosec // it is not negative
	Place: func(b, carrier rig.Body) rig.Body {
		b.X = carrier.X + 10
		return b
	},
}

// on is an entity that rides another. The server has it at x, which need not be its seat.
func on(id netclient.ID, carrier int, x float64) rig.Entity {
	return rig.Entity{ID: id, State: rig.Body{X: x, Frame: carrier}}
}

// stack is one stream whose entities ride each other, with the server's history of it.
type stack struct {
	*rig.Rig
	history *netserver.Compensator[rig.Body]
}

func newStack(t *testing.T, world func(time.Duration) []rig.Entity) stack {
	t.Helper()
	s := stack{rig.New(t, 100*ms, netclient.Config{}), must(netserver.NewCompensator(rig.Blend,
		func(b rig.Body) netserver.Circle { return netserver.Circle{X: b.X} }, netserver.CompensatorConfig{History: 3 * time.Second}))}
	netclient.Attach(s.Stream, s.Stream, stacked)
	s.Serve(2*time.Second, world)
	for at := range rig.Every(rig.Interval, 0, 2*time.Second) {
		testkit.Must(t, s.history.Record(rig.Snapshot{Time: at, Entities: world(at)}))
	}
	return s
}

// want ends the test unless both the picture and its rewind have an entity at x.
func (s stack) want(id netclient.ID, x float64) {
	s.T.Helper()
	s.WantX(id, x)
	rewind := s.history.Rewind(s.Stream.View(), nil)
	e, _ := netserver.Attach(rewind, rewind, stacked).At(id)
	testkit.Near(s.T, "rewound x", e.State.X, x, 1e-9)
}

func TestACarrierMayItselfRide(t *testing.T) {
	s := newStack(t, func(at time.Duration) []rig.Entity {
		return []rig.Entity{on(1, 3, 0), rig.At(2, rig.Walk(at)), on(3, 2, 0)}
	})
	for view := range s.Play(10*ms, time.Second) {
		s.want(3, rig.Walk(view)+10)
		s.want(1, rig.Walk(view)+20)
	}
}

func TestAChainIsSeatedUpToItsLimit(t *testing.T) {
	const top = attach.MaxDepth + 2
	s := newStack(t, func(time.Duration) (chain []rig.Entity) {
		for below := range top {
			chain = append(chain, on(netclient.ID(top-below), top-below-1, 0)) //nolint:gosec // it is not negative
		}
		return chain
	})
	s.PlayTo(500 * ms)
	s.want(top-1, 10*attach.MaxDepth)
	s.want(top, 0)
	testkit.Equal(t, "dropped", s.Client.Stats().Dropped, 1)
}

func TestRidersInACycleAreCountedAndRecover(t *testing.T) {
	s := newStack(t, func(at time.Duration) []rig.Entity {
		if at < time.Second {
			return []rig.Entity{on(1, 2, 100), on(2, 1, 200), on(3, 3, 300), on(4, 1, 400)}
		}
		return []rig.Entity{on(1, 2, 100), rig.At(2, 200), rig.At(3, 300), on(4, 1, 400)}
	})
	for range s.Play(10*ms, 900*ms) {
		for id := netclient.ID(1); id <= 4; id++ {
			s.want(id, 100*float64(id))
		}
	}
	testkit.Equal(t, "dropped", s.Client.Stats().Dropped, 4)
	s.PlayTo(1300 * ms)
	s.want(1, 210)
	s.want(4, 220)
}

func TestARiderWhoseCarrierIsMissingIsCountedAndRecovers(t *testing.T) {
	s := newStack(t, func(at time.Duration) []rig.Entity {
		if at < time.Second {
			return []rig.Entity{on(1, 2, rig.Walk(at))}
		}
		return []rig.Entity{on(1, 2, rig.Walk(at)), rig.At(2, rig.Walk(at))}
	})
	for view := range s.Play(10*ms, 990*ms) {
		s.want(1, rig.Walk(view))
	}
	s.PlayTo(1300 * ms)
	s.want(1, 140)
	testkit.Equal(t, "dropped", s.Client.Stats().Dropped, 1)
}

// wreck is a rider 40 px from where the server has it, whose carrier goes after a second.
func wreck(at time.Duration) []rig.Entity {
	if at < time.Second {
		return []rig.Entity{on(1, 2, 0), rig.At(2, 30)}
	}
	return []rig.Entity{on(1, 2, 0)}
}

func TestARiderOutlivesItsCarrierWithNoJump(t *testing.T) {
	s := newStack(t, wreck)
	last := 40.0
	for range s.Play(10*ms, 1300*ms) {
		testkit.Near(t, "x", s.X(1), last, 2.5)
		last = s.X(1)
	}
	s.want(1, 0)
}

func TestTheFadeKeepsOutOfTheLevel(t *testing.T) {
	s := newStack(t, wreck)
	s.Stream.SetPhysics(netclient.Physics[rig.Body]{Slide: func(_, to rig.Body) rig.Body {
		to.X = min(to.X, 25) // a wall
		return to
	}})
	s.PlayTo(1010 * ms)
	s.WantX(1, 25)
}

func TestATeleportOrANewLifeOutOfASeatIsNotFaded(t *testing.T) {
	for name, after := range map[string]rig.Entity{
		"teleport": {ID: 1, Teleports: 1, State: rig.Body{X: 500}},
		"new life": {ID: 1, Life: 1, State: rig.Body{X: 500}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t, func(at time.Duration) []rig.Entity {
				if at < time.Second {
					return wreck(at)
				}
				return []rig.Entity{after, rig.At(2, 30)}
			})
			s.PlayTo(990 * ms)
			s.want(1, 40)
			s.Show(time.Second)
			s.want(1, 500)
		})
	}
}

func TestAHopOutOfASeatIsRewoundAsItWasDrawn(t *testing.T) {
	s := newStack(t, func(at time.Duration) []rig.Entity {
		if at < time.Second {
			return []rig.Entity{on(1, 2, 40), rig.At(2, 30)}
		}
		return []rig.Entity{rig.At(1, 90), rig.At(2, 30)}
	})
	for view := range s.Play(10*ms, 1300*ms) {
		s.want(1, math.Min(90, math.Max(40, 40+float64((view-950*ms)/ms))))
	}
}

func TestARiderSitsOnThePredictedPlayer(t *testing.T) {
	s := newStack(t, func(time.Duration) []rig.Entity { return []rig.Entity{rig.At(1, 0), on(2, 1, 10)} })
	me := must(netclient.NewPredictor(s.Stream, func(b rig.Body, dx float64) rig.Body {
		b.X += dx
		return b
	}, func(a, b rig.Body) bool { return a == b }, netclient.PredictorConfig{}))
	me.Control(1)
	for range s.Play(10*ms, 500*ms) {
		me.Step(3)
	}
	s.Show(510 * ms)
	drawn, _ := me.Drawn()
	if drawn.X < 50 {
		t.Fatalf("the player is only %v px ahead of the server", drawn.X)
	}
	s.WantX(2, drawn.X+10)
}

func TestOneStreamRidesTwoKindsOfCarrier(t *testing.T) {
	s := newStack(t, func(time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(1, 100), on(2, 1, 0), {ID: 3, State: rig.Body{Y: 1}}}
	})
	cars := netclient.NewStream(s.Client, blendCar)
	systems.NewStore(s.Sys, cars)
	netclient.Attach(s.Stream, cars, netclient.Seat[rig.Body, car]{
		Carrier: func(b rig.Body) (netclient.ID, bool) { return theCar, b.Y == 1 },
		Place: func(b rig.Body, c car) rig.Body {
			b.X = c.X
			return b
		},
	})
	for at := range rig.Every(rig.Interval, 0, time.Second) {
		snapshot := netclient.Snapshot[car]{Time: at}
		snapshot.Add(theCar, car{X: rig.Walk(at)})
		s.Schedule(at+rig.Latency, func() { testkit.Must(t, cars.Push(snapshot)) })
	}
	for view := range s.Play(10*ms, 500*ms) {
		s.WantX(2, 110)
		s.WantX(3, rig.Walk(view))
	}
}
