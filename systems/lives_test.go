package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
	"github.com/netlerp/netlerp/netclient"
)

func newGame(t *testing.T, delay time.Duration) (*rig.Rig, *worldtest.Game[entity, *entry]) {
	t.Helper()
	r := rig.New(t, delay, netclient.Config{})
	return r, worldtest.Bind(r, newWorld())
}

func TestNothingIsDrawnOnTheWayOfATeleport(t *testing.T) {
	world := func(t time.Duration) []rig.Entity {
		if t < 1050*ms {
			return rig.Walker(t)
		}
		return []rig.Entity{{ID: 1, Teleports: 1, State: rig.Body{X: 795 + rig.Walk(t)}}}
	}
	for name, c := range map[string]struct {
		deliver func(*rig.Rig)
		jump    time.Duration
	}{
		"in order": {func(r *rig.Rig) { r.Send(rig.Snapshot{Time: 1050 * ms, Entities: world(1050 * ms)}) }, 1050 * ms},
		"lost":     {func(*rig.Rig) {}, 1100 * ms},
		"together": {func(r *rig.Rig) { r.Deliver(1140*ms, rig.Snapshot{Time: 1050 * ms, Entities: world(1050 * ms)}) }, 1050 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := newGame(t, 100*ms)
			r.Serve(1500*ms, world, 1050*ms)
			c.deliver(r)
			for view := range r.Play(0, 1300*ms) {
				if view < c.jump {
					r.WantX(1, min(rig.Walk(view), 100))
				} else {
					r.WantX(1, 795+rig.Walk(view))
				}
			}
		})
	}
}

func TestAnEntitySpawnsWhenThePlayheadReachesIt(t *testing.T) {
	r, g := newGame(t, 100*ms)
	for at := range rig.Every(rig.Interval, 0, 1500*ms) {
		if at == 1000*ms {
			r.Send(partial(at, rig.Entity{ID: 1, State: rig.Body{X: 40, Y: 60}}))
		} else {
			r.Send(partial(at))
		}
	}
	r.PlayTo(990 * ms)
	r.Show(999 * ms)
	g.WantLog()
	for range r.Play(1000*ms, 1300*ms) {
		body, _ := r.Store.Get(1)
		testkit.Equal(t, "body in the store", body, rig.Body{X: 40, Y: 60})
		testkit.Equal(t, "body in the world", g.Find(1).body, body)
	}
}

func TestARebornIDIsANewEntity(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(1500*ms, func(t time.Duration) []rig.Entity {
		if t <= 1000*ms {
			return []rig.Entity{rig.At(7, 500)}
		}
		return []rig.Entity{{ID: 7, Life: 1, State: rig.Body{X: 20}}}
	})
	for view := range r.Play(0, 1300*ms) {
		r.WantX(7, map[bool]float64{true: 500, false: 20}[view < 1050*ms])
	}
	g.WantLog("spawn 7 at 500", "despawn 7", "spawn 7 at 20")
}

func TestAnEntityOutOfViewIsGoneUntilItReturns(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(4500*ms, func(t time.Duration) []rig.Entity {
		switch {
		case t < 1000*ms:
			return rig.Walker(t)
		case t < 4000*ms:
			return nil
		}
		return []rig.Entity{rig.At(1, 700)}
	}, 500*ms, 4200*ms)
	for view := range r.Play(0, 4400*ms) {
		testkit.Equal(t, "there at "+view.String(), r.Has(1), view < 1000*ms || view >= 4000*ms)
	}
	g.WantLog("spawn 1 at 0", "despawn 1", "spawn 1 at 700")
}

func TestAnEventFiresOnceWhileItsBulletExists(t *testing.T) {
	for name, born := range map[string]time.Duration{"seen flying": 500 * ms, "between two frames": 950 * ms} {
		t.Run(name, func(t *testing.T) {
			r, g := newGame(t, 100*ms)
			hits := netclient.NewEvents(r.Client, func(e netclient.Event[netclient.ID]) {
				g.Find(e.Value)
				g.Log = append(g.Log, fmt.Sprint("hit at ", r.Stream.View().Time))
			})
			r.Serve(2000*ms, func(t time.Duration) []rig.Entity {
				if t < born || t >= 1000*ms {
					return nil
				}
				return []rig.Entity{rig.At(9, 3)}
			})
			for _, at := range []time.Duration{1040 * ms, 1090 * ms, 1500 * ms} {
				r.Schedule(at, func() { testkit.Must(t, hits.Push(netclient.Event[netclient.ID]{Time: 1000 * ms, Value: 9})) })
			}
			r.PlayTo(940 * ms)
			for range r.Play(1003*ms, 1800*ms) {
				testkit.Equal(t, "entities", g.Len(), 0)
			}
			g.WantLog("spawn 9 at 3", "hit at 1.003s", "despawn 9")
		})
	}
}

func TestEveryShortLivedBulletExistsForItsEvent(t *testing.T) {
	r, g := newGame(t, 100*ms)
	found := 0
	hits := netclient.NewEvents(r.Client, func(e netclient.Event[netclient.ID]) {
		g.WantX(e.Value, float64(e.Value))
		r.WantX(e.Value, float64(e.Value))
		found++
	})
	for id := range netclient.ID(300) {
		at := netclient.TickTime(id, 128)
		r.Send(rig.Snapshot{Time: at, Entities: []rig.Entity{rig.At(id, float64(id))}})
		if id < 200 {
			testkit.Must(t, hits.Push(netclient.Event[netclient.ID]{Time: netclient.TickTime(id+1, 128), Value: id}))
		}
	}
	for now := range rig.Every(50*ms, 0, 2000*ms) {
		r.Frame(now)
	}
	testkit.Equal(t, "events", found, 200)
}

func TestABrieflyLocalEntityIsNeverAtAFalsePlace(t *testing.T) {
	r, _ := newGame(t, 100*ms)
	r.Serve(2000*ms, rig.Walker)
	r.PlayTo(500 * ms)
	r.Stream.SetLocal(1, true)
	r.Show(501 * ms)
	r.Stream.SetLocal(1, false)
	r.Sys.Network()
	testkit.Equal(t, "in the store before Render", r.Has(1), false)
	r.Show(502 * ms)
	r.WantX(1, 60)
}

func TestALocalEntityComesAndGoesWithNoDelay(t *testing.T) {
	r, g := newGame(t, 200*ms)
	r.Stream.SetLocal(1, true)
	r.Serve(2000*ms, func(t time.Duration) []rig.Entity {
		if t < 500*ms || t >= 1000*ms {
			return nil
		}
		return rig.Walker(t)
	})
	r.Schedule(1100*ms, func() { r.Stream.SetLocal(1, false) }) // the playhead has yet to pass its life
	for now := range rig.Every(10*ms, 0, 1900*ms) {
		r.Frame(now)
		testkit.Equal(t, "there at "+now.String(), g.Len() == 1, now >= 540*ms && now < 1040*ms)
	}
	g.WantLog("spawn 1 at 50", "despawn 1")
}

func TestAHiddenTabComesBackInStepWithNoReplay(t *testing.T) {
	for _, partials := range []bool{false, true} {
		r, g := newGame(t, 0)
		fired := 0
		booms := netclient.NewEvents(r.Client, func(netclient.Event[int]) { fired++ })
		for at := range rig.Every(rig.Interval, 0, 32*time.Second) {
			id := 10 + netclient.ID(at/time.Second) // a new one each second
			s := rig.Snapshot{Time: at, Entities: []rig.Entity{rig.At(1, rig.Walk(at)), rig.At(id, 0)}, Partial: partials}
			if partials {
				s.Removed = []netclient.ID{id - 1}
			}
			if !partials || at == 10*time.Second {
				s.Entities = append(s.Entities, rig.At(2, 77))
			}
			r.Send(s)
			r.Schedule(at+rig.Latency, func() { testkit.Must(t, booms.Push(netclient.Event[int]{Time: at})) })
		}
		r.PlayTo(500 * ms)
		g.Log, fired = nil, 0
		r.Frame(30_800 * ms)

		testkit.Near(t, "view", r.Stream.View().Time, 30_750*ms, 200*ms)
		g.WantX(1, rig.Walk(r.Stream.View().Time))
		g.WantX(2, 77)
		g.WantX(40, 0)
		testkit.Equal(t, "entities", g.Len(), 3)
		testkit.Near(t, "callbacks", float64(len(g.Log)), 2.5, 0.5)
		testkit.Near(t, "events fired", float64(fired), 20, 1)
		if kept := 616 - r.Client.Stats().Dropped; kept > 256+12 {
			t.Fatalf("%d snapshots were kept", kept)
		}
	}
}

func TestAResetDespawnsEverythingAndPlayResumes(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(1000*ms, rig.Walker)
	r.PlayTo(900 * ms)
	r.Client.Reset()
	r.Frame(1050 * ms)
	g.WantLog("spawn 1 at 0", "despawn 1")
	for at := range rig.Every(rig.Interval, 0, 1000*ms) {
		r.Deliver(2040*ms+at, one(at, 500+rig.Walk(at)))
	}
	for view := range r.Play(2000*ms, 2800*ms) {
		g.WantX(1, 300+rig.Walk(view))
	}
}

func TestAServerThatRestartsUnannouncedKeepsItsFirstSnapshot(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(10*time.Second, rig.Walker)
	r.Deliver(11*time.Second, rig.Snapshot{Entities: []rig.Entity{rig.At(1, 5), rig.At(2, 6)}})
	for at := range rig.Every(rig.Interval, rig.Interval, 1000*ms) {
		r.Deliver(11*time.Second+at, partial(at))
	}
	r.PlayTo(11_500 * ms)
	g.WantLog("spawn 1 at 0", "despawn 1", "spawn 1 at 5", "spawn 2 at 6")
}

func TestAClosedStoreIsEmptyForGood(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(1000*ms, rig.Walker)
	r.PlayTo(200 * ms)
	r.Store.Close()
	r.PlayTo(500 * ms)
	testkit.Equal(t, "in the store", r.Has(1), false)
	g.WantX(1, 50)
}

func TestABulletCoastsUntilItIsDespawned(t *testing.T) {
	r, _ := newGame(t, 100*ms)
	r.Stream.SetCoasting(true)
	r.Serve(1500*ms, func(t time.Duration) []rig.Entity {
		if t >= 1000*ms {
			return nil
		}
		return []rig.Entity{rig.At(1, 9*rig.Walk(t))}
	})
	for view := range r.Play(0, 990*ms) {
		r.WantX(1, 9*rig.Walk(view))
		testkit.Equal(t, "the view is a bare time", r.Stream.View().To == 0, view == 0 || view >= 950*ms)
	}
	r.Show(1000 * ms)
	testkit.Equal(t, "still there", r.Has(1), false)
}

func TestARuleFindsTheTeleportsThatAServerDoesNotCount(t *testing.T) {
	place := func(t time.Duration) float64 { return rig.Walk(t) + 800*float64(t/time.Second) }
	for name, arrives := range map[string]time.Duration{"in order": 1040 * ms, "reordered": 1100 * ms} {
		r, _ := newGame(t, 200*ms)
		r.Stream.SetTeleportRule(func(from, to rig.Body) bool { return to.X-from.X > 200 })
		r.Serve(3000*ms, func(t time.Duration) []rig.Entity { return []rig.Entity{rig.At(1, place(t))} }, 1000*ms)
		r.Deliver(arrives, one(1000*ms, place(1000*ms)))
		for view := range r.Play(0, 2500*ms) {
			held := view.Truncate(time.Second) + 950*ms
			testkit.Near(t, name+": x", r.X(1), place(min(view, held)), 1e-9)
		}
		latest, _, _ := r.Stream.Latest(1)
		testkit.Equal(t, name+": teleports", latest.Teleports, 2)
	}
}

func TestAnEventNeverFindsALocalEntityInTheStore(t *testing.T) {
	r, fired := rig.New(t, 100*ms, netclient.Config{}), 0
	r.Stream.SetLocal(1, true)
	events := netclient.NewEvents(r.Client, func(e netclient.Event[int]) {
		testkit.Equal(t, "spawned as local, and in the store", r.Has(1), false)
		testkit.Equal(t, "made local, and in the store", r.Has(2), e.Time <= 700*ms)
		r.Stream.SetLocal(2, e.Time >= 700*ms)
		fired++
	})
	r.Serve(1500*ms, func(t time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(2, 0), rig.At(1, 0)}[:1+min(t/(500*ms), 1)]
	})
	for at := range rig.Every(10*ms, 0, 1000*ms) {
		testkit.Must(t, events.Push(netclient.Event[int]{Time: at}))
	}
	r.PlayTo(1000 * ms)
	testkit.Equal(t, "events", fired, 101)
}

func TestPlayResumesAfterAGameFunctionPanics(t *testing.T) {
	r, g := newGame(t, 100*ms)
	faulty := netclient.NewEvents(r.Client, func(netclient.Event[int]) { panic("a fault in the game") })
	testkit.Must(t, faulty.Push(netclient.Event[int]{Time: 500 * ms}))
	r.Serve(1500*ms, func(t time.Duration) []rig.Entity {
		return []rig.Entity{rig.At(2, rig.Walk(t)), rig.At(1, 7)}[:2-min(t/(500*ms), 1)]
	})
	r.PlayTo(490 * ms)
	func() {
		defer func() { testkit.Equal(t, "panicked", recover() != nil, true) }()
		r.Show(500 * ms)
	}()
	for view := range r.Play(510*ms, 1000*ms) {
		g.WantX(2, rig.Walk(view))
		testkit.Equal(t, "entities", g.Len(), 1)
	}
}
