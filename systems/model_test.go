package systems_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
	"github.com/netlerp/netlerp/netclient"
)

// picture works out what must be drawn at view from every snapshot received, with no ring or queue.
func picture(received map[time.Duration]rig.Snapshot, view time.Duration) map[netclient.ID]rig.Body {
	world, at := map[netclient.ID]rig.Entity{}, time.Duration(0)
	next, nextAt := world, view
	for _, stamp := range slices.Sorted(maps.Keys(received)) {
		s := received[stamp]
		if next = maps.Clone(world); !s.Partial {
			clear(next)
		}
		for _, id := range s.Removed {
			delete(next, id)
		}
		for _, e := range s.Entities {
			next[e.ID] = e
		}
		if nextAt = stamp; stamp > view {
			break
		}
		world, at = next, stamp
	}
	drawn := map[netclient.ID]rig.Body{}
	for id, a := range world {
		drawn[id] = a.State
		if b, ok := next[id]; ok && nextAt > view && a.Life == b.Life && a.Teleports == b.Teleports {
			drawn[id] = rig.Blend(a.State, b.State, float64(view-at)/float64(nextAt-at))
		}
	}
	return drawn
}

func drawSnapshot(t *rapid.T, at time.Duration, partials bool) rig.Snapshot {
	s := rig.Snapshot{Time: at, Partial: partials && rapid.Bool().Draw(t, "partial")}
	for _, id := range rapid.Permutation([]netclient.ID{1, 2, 3, 4}).Draw(t, "order") {
		switch fate := rapid.IntRange(0, 9).Draw(t, "fate"); {
		case fate == 9 && s.Partial:
			s.Removed = append(s.Removed, id)
		case fate < 8:
			body := rig.Body{X: float64(rapid.IntRange(0, 99).Draw(t, "x")), Frame: int(at / ms)}
			s.Entities = append(s.Entities, rig.Entity{ID: id, Life: uint8(fate / 7), Teleports: uint8(fate / 6), State: body})
		}
	}
	return s
}

func TestThePictureMatchesASimpleModel(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		millis := func(most int, label string) time.Duration {
			return time.Duration(rapid.IntRange(0, most).Draw(t, label)) * ms
		}
		r := rig.New(t, millis(400, "fixed delay"), netclient.Config{})
		g := worldtest.Bind(r, newWorld())
		interval, partials := 8*ms+millis(42, "interval"), rapid.Bool().Draw(t, "partials")
		received := map[time.Duration]rig.Snapshot{}
		for at := range rig.Every(interval, 0, 60*interval) {
			s := drawSnapshot(t, at, partials)
			for range [...]int{1, 1, 1, 0, 2}[rapid.IntRange(0, 4).Draw(t, "copies")] {
				arrival := at + millis(int(5*interval/ms), "delay")
				r.Deliver(arrival, s)
				r.Schedule(arrival, func() { received[at] = s })
			}
		}
		for now := time.Duration(0); now < 80*interval; now += ms + millis(120, "frame") {
			if r.Wait(now); rapid.Bool().Draw(t, "update") {
				r.Sys.Network()
			}
			r.Sys.Render()
			view, playing := r.Client.Advance()
			want := picture(received, view)
			if got := maps.Collect(r.Store.All()); playing && !maps.Equal(got, want) {
				t.Fatalf("at view %v the store has %v, want %v", view, got, want)
			}
			testkit.Equal(t, "entities in the world", g.Len(), len(want))
			for id, body := range want {
				testkit.Equal(t, "body in the world", g.Find(id).body, body)
			}
		}
	})
}
