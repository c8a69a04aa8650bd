package store_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/store"
	"github.com/netlerp/netlerp/internal/testkit"
)

const ms, interval = time.Millisecond, 50 * time.Millisecond

type (
	record   = store.Record[float64]
	snapshot = store.Snapshot[float64]
	buffer   = components.InterpolationBuffer[float64]
)

func newQueue(maxEntities int) *store.Queue[float64] {
	return store.NewQueue(store.Config[float64]{Blends: true, Ahead: 4, MaxEntities: maxEntities, MaxQueued: 256, MaxAge: 3 * time.Second})
}

// advance moves a queue's playhead as far towards a time as its snapshots reach.
func advance(q *store.Queue[float64], to time.Duration) {
	q.Advance(new(store.Window), func(w *store.Window) time.Duration { return min(to, w.Newest) })
}

// world applies a reader's changes in the plainest way, and checks that they make sense.
type world struct {
	t       testkit.T
	reader  *store.Reader[float64]
	buffers map[store.ID]*buffer
}

func newWorld(t testkit.T, q *store.Queue[float64]) *world {
	return &world{t, q.NewReader(), map[store.ID]*buffer{}}
}

func (s *world) apply(changes *store.Changes[float64]) {
	if changes.Restarted {
		clear(s.buffers)
	}
	ids := slices.Sorted(maps.Keys(s.buffers))
	for _, a := range changes.Appends {
		testkit.Equal(s.t, "an appended sample is new", s.buffers[ids[a.Index]].Insert(a.Sample), true)
	}
	for _, r := range changes.Refills {
		s.buffers[ids[r.Index]] = &r.Buffer
	}
	for _, spawn := range changes.Spawns {
		testkit.Equal(s.t, "spawned twice", s.buffers[spawn.Record.ID] != nil, false)
		s.buffers[spawn.Record.ID] = &spawn.Buffer
	}
	for _, d := range changes.Despawns {
		testkit.Equal(s.t, "a despawned entity was there", s.buffers[d.ID] != nil, true)
		if delete(s.buffers, d.ID); d.Reborn {
			s.buffers[d.ID] = &d.Successor.Buffer
		}
	}
}

func (s *world) draw(view time.Duration) map[store.ID]float64 {
	changes, _ := s.reader.Frame(interval)
	s.apply(changes)
	drawn := map[store.ID]float64{}
	for id, b := range s.buffers {
		drawn[id], _ = b.At(view, blend.Float[float64])
	}
	return drawn
}

// model keeps every message for ever, and works out the world from the start each time.
type model map[time.Duration][]snapshot

func (m model) worldAfter(t time.Duration, before map[store.ID]record) map[store.ID]record {
	world := maps.Clone(before)
	if slices.ContainsFunc(m[t], func(s snapshot) bool { return !s.Partial }) {
		clear(world)
	}
	for _, piece := range m[t] {
		for _, r := range piece.Records {
			world[r.ID] = r
		}
		for _, id := range piece.Removed {
			delete(world, id)
		}
	}
	return world
}

func (m model) draw(view time.Duration) map[store.ID]float64 {
	world, at := map[store.ID]record{}, time.Duration(0)
	drawn := map[store.ID]float64{}
	for _, t := range slices.Sorted(maps.Keys(m)) {
		next := m.worldAfter(t, world)
		if t > view {
			for id, a := range world {
				if b, ok := next[id]; ok && a.Life == b.Life && a.Teleports == b.Teleports {
					drawn[id] = blend.Float(a.State, b.State, float64(view-at)/float64(t-at))
				}
			}
			break
		}
		world, at = next, t
		clear(drawn)
		for id, r := range world {
			drawn[id] = r.State
		}
	}
	return drawn
}

func (m model) latest() map[store.ID]record {
	world := map[store.ID]record{}
	for _, t := range slices.Sorted(maps.Keys(m)) {
		world = m.worldAfter(t, world)
	}
	return world
}

// drawPieces returns the messages of one tick. fullEvery is how seldom the first is full.
func drawPieces(t *rapid.T, at time.Duration, fullEvery, stability int) []snapshot {
	pieces := []snapshot{{Time: at, Partial: rapid.IntRange(1, fullEvery).Draw(t, "partial") > 1}, {Time: at, Partial: true}}
	for _, id := range rapid.Permutation([]store.ID{1, 2, 3, 4, 5}).Draw(t, "order") {
		piece := &pieces[rapid.IntRange(0, 1).Draw(t, "piece")]
		r := record{ID: id, State: float64(rapid.IntRange(0, 99).Draw(t, "x"))}
		switch rapid.IntRange(0, stability).Draw(t, "fate") {
		case stability:
			piece.Removed = append(piece.Removed, id)
			continue
		case stability - 1:
			continue
		case stability - 2:
			r.Life = 1
		case stability - 3:
			r.Teleports = 1
		}
		piece.Records = append(piece.Records, r)
	}
	return pieces
}

func TestMessagesInAnyOrderAndAtAnyLatenessGiveTheModelsPicture(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		const ticks = 60
		fullEvery, stability := rapid.SampledFrom([]int{1, 4, 40}).Draw(t, "full every"), rapid.SampledFrom([]int{6, 200}).Draw(t, "stability")
		arrivals := map[int][]snapshot{}
		for tick := range ticks {
			for _, piece := range drawPieces(t, time.Duration(tick)*interval, fullEvery, stability) {
				for range [...]int{1, 1, 1, 0, 2}[rapid.IntRange(0, 4).Draw(t, "copies")] {
					due := tick + rapid.SampledFrom([]int{0, 0, 0, 0, 1, 2, 5, 30}).Draw(t, "lateness")
					arrivals[due] = append(arrivals[due], piece)
				}
			}
		}
		q, received, newest := newQueue(5), model{}, time.Duration(-1)
		stores := []*world{newWorld(t, q)}
		delay := time.Duration(rapid.IntRange(0, 700).Draw(t, "delay")) * ms
		for tick := range ticks + 31 {
			for _, piece := range arrivals[tick] {
				if _, err := q.Put(piece); err == nil { // it may be a repeat that another piece has added to
					received[piece.Time], newest = append(received[piece.Time], piece), max(newest, piece.Time)
				}
			}
			switch rapid.IntRange(0, 9).Draw(t, "the game") {
			case 7:
				continue // a long frame
			case 8:
				stores[0].apply(stores[0].reader.Samples())
			case 9:
				stores = append(stores[:1], newWorld(t, q)) // a level change
			}
			now := time.Duration(tick) * interval
			advance(q, now-delay)
			view := min(now-delay, newest)
			for _, s := range stores {
				if got, want := s.draw(view), received.draw(view); !maps.Equal(got, want) {
					t.Fatalf("at %v the picture is %v, want %v", view, got, want)
				}
			}
			testkit.Equal(t, "entities", q.Entities(), len(received.draw(view)))
			for id := range store.ID(6) {
				got, _, _ := q.Latest(id)
				testkit.Equal(t, "latest", got, received.latest()[id])
			}
		}
	})
}

func TestOnAnOrderedStreamAPausedServerCanChangeItsWorld(t *testing.T) {
	q := newQueue(5)
	q.Configure(func(c *store.Config[float64]) { c.Ordered = true })
	s := newWorld(t, q)
	for i, records := range [][]record{{{ID: 1}, {ID: 2}}, {{ID: 1}, {ID: 2}}, {{ID: 1, State: 7}, {ID: 3}}} {
		at := min(time.Duration(i)*interval, interval)
		_, err := q.Put(snapshot{Time: at, Records: records})
		testkit.Must(t, err)
		advance(q, at)
		drawn := s.draw(at)
		testkit.Equal(t, "entities", len(drawn), len(records))
		for _, r := range records {
			state, ok := drawn[r.ID]
			testkit.Equal(t, "drawn as listed", ok && state == r.State, true)
		}
	}
}
