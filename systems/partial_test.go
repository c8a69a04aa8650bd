package systems_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

func partial(t time.Duration, entities ...rig.Entity) rig.Snapshot {
	return rig.Snapshot{Time: t, Entities: entities, Partial: true}
}

func TestAnEntityLeftOutOfPartialSnapshotsRests(t *testing.T) {
	r, _ := newGame(t, 100*ms)
	r.Send(one(0, 0))
	for at := range rig.Every(rig.Interval, rig.Interval, 5000*ms) {
		r.Send(partial(at))
	}
	r.Send(partial(5050*ms, rig.At(1, 5)))
	for range r.Play(0, 5000*ms) {
		r.WantX(1, 0)
	}
	r.Show(5025 * ms)
	r.WantX(1, 2.5)
}

func TestARealLossOfPartialSnapshotsIsBlendedAcross(t *testing.T) {
	r, _ := newGame(t, 200*ms)
	for at := range rig.Every(rig.Interval, 0, 2000*ms) {
		if at < 1000*ms || at > 1100*ms {
			r.Send(partial(at, rig.Walker(at)...))
		}
	}
	for view := range r.Play(0, 1700*ms) {
		r.WantX(1, rig.Walk(view))
	}
}

func TestAPartialSnapshotThatComesAfterItsTimeStillCounts(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Send(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0), rig.At(2, 0)}})
	for at := range rig.Every(rig.Interval, 100*ms, 1000*ms) {
		r.Send(partial(at))
	}
	r.Deliver(400*ms, rig.Snapshot{Time: 50 * ms, Partial: true, Entities: []rig.Entity{rig.At(1, 7)}, Removed: []netclient.ID{2}})
	r.PlayTo(500 * ms)
	r.WantX(1, 7)
	g.WantLog("spawn 1 at 0", "spawn 2 at 0", "despawn 2")
}

func TestPartialSnapshotsOfOneTimeAddUp(t *testing.T) {
	r, _ := newGame(t, 100*ms)
	for at := range rig.Every(rig.Interval, 0, 1000*ms) {
		r.Send(partial(at, rig.At(2, -rig.Walk(at))))
		r.Send(partial(at, rig.At(1, rig.Walk(at))))
	}
	for view := range r.Play(0, 800*ms) {
		r.WantX(1, rig.Walk(view))
		r.WantX(2, -rig.Walk(view))
	}
}

func TestASpawnAndDespawnOfOneStampLeaveNothing(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Send(rig.Snapshot{})
	for at := range rig.Every(rig.Interval, rig.Interval, 1500*ms) {
		r.Send(partial(at))
	}
	r.Send(partial(1000*ms, rig.At(1, 5)))
	r.Send(rig.Snapshot{Time: 1000 * ms, Partial: true, Removed: []netclient.ID{1}})
	r.Deliver(1050*ms, partial(990*ms, rig.At(1, 4)))
	r.Deliver(1200*ms, partial(990*ms, rig.At(1, 4)))
	r.PlayTo(1300 * ms)
	g.WantLog("spawn 1 at 4", "despawn 1")
	testkit.Equal(t, "entities", g.Len(), 0)
}

func TestARemovalBesideItsEntityEndsOnlyTheOldLife(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Send(partial(0, rig.At(7, 500), rig.At(8, 1)))
	for at := range rig.Every(rig.Interval, rig.Interval, 1000*ms) {
		s := partial(at)
		if at <= 300*ms { // repeated until acknowledged
			s.Entities, s.Removed = []rig.Entity{{ID: 7, Life: 1, State: rig.Body{X: 20}}, rig.At(8, 2)}, []netclient.ID{7, 8}
		}
		r.Send(s)
	}
	r.PlayTo(800 * ms)
	g.WantLog("spawn 7 at 500", "spawn 8 at 1", "despawn 7", "spawn 7 at 20", "despawn 8")
}

func TestEveryPieceOfTheSnapshotsAfterASleepCounts(t *testing.T) {
	r, g := newGame(t, 100*ms)
	r.Serve(500*ms, rig.Walker)
	for at := range rig.Every(rig.Interval, 550*ms, 1500*ms) {
		stamp := at + 10*time.Minute
		if at == 550*ms {
			r.Deliver(at+rig.Latency, rig.Snapshot{Time: stamp, Partial: true, Removed: []netclient.ID{1}})
		}
		for id := range netclient.ID(6) {
			r.Deliver(at+rig.Latency, partial(stamp, rig.At(10+id, 0)))
		}
	}
	r.PlayTo(1200 * ms)
	testkit.Equal(t, "the removed entity is there", r.Has(1), false)
	testkit.Equal(t, "entities", g.Len(), 6)
}
