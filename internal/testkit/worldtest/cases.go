package worldtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// suite is one case's game, and a way to get more worlds.
type suite[E comparable, R any] struct {
	*Game[E, R]
	newWorld func() World[E, R]
}

// Run runs the binding's cases, each on a new world.
func Run[E comparable, R any](t *testing.T, newWorld func() World[E, R]) {
	t.Helper()
	for name, run := range map[string]func(suite[E, R]){
		"TheBufferIsTheEntitysOwnComponent":             suite[E, R].ownComponent,
		"AnEntityThatTheGameRemovesWaitsForNextLife":    suite[E, R].removedByTheGame,
		"ARebindBringsEveryLiveEntityOnTheNextFrame":    suite[E, R].rebind,
		"AnEventMayChangeTheLevel":                      suite[E, R].rebindInAnEvent,
		"RecycledSlotsKeepTheirOwnSamples":              suite[E, R].recycledSlots,
		"ALocalEntityIsLeftToTheGameAndComesBackNear":   suite[E, R].localForAWhile,
		"APredictedSpawnBecomesTheServersOrIsWithdrawn": suite[E, R].predictedSpawns,
		"AFaultySpawnGetsAClearMessage":                 suite[E, R].faultySpawns,
	} {
		t.Run(name, func(t *testing.T) {
			run(suite[E, R]{Bind(rig.New(t, 100*ms, netclient.Config{}), newWorld()), newWorld})
		})
	}
}

func (s suite[E, R]) ownComponent() {
	s.Rig.Serve(2000*ms, rig.Walker)
	for view := range s.Rig.Play(0, 1500*ms) {
		s.WantX(1, rig.Walk(view))
		moved := *s.Buffer(s.Find(1))
		s.Buffer(s.Find(1)).Clear()
		s.SetBuffer(s.Find(1), &moved)
	}
	testkit.Equal(s.Rig.T, "samples", s.Buffer(s.Find(1)).Len(), 8)
}

func (s suite[E, R]) removedByTheGame() {
	s.Rig.Serve(2000*ms, func(t time.Duration) []rig.Entity {
		return []rig.Entity{{ID: 1, Life: uint8(t / time.Second), State: rig.Body{X: rig.Walk(t)}}}
	})
	s.Rig.PlayTo(500 * ms)
	s.Remove(s.Find(1))
	own := s.Create() // takes the slot over
	entry := s.Entry(own)
	for range s.Rig.Play(510*ms, 990*ms) {
		_, bound := s.Binding.Entity(1)
		testkit.Equal(s.Rig.T, "bound", bound, false)
	}
	s.Rig.Show(1000 * ms)
	s.WantLog("spawn 1 at 0", "spawn 1 at 100")
	testkit.Equal(s.Rig.T, "the game's own entry", s.Entity(entry), own)
	testkit.Equal(s.Rig.T, "the game's own body", *s.Body(entry), rig.Body{})
}

func (s suite[E, R]) rebind() {
	s.Rig.Send(rig.Snapshot{Entities: []rig.Entity{rig.At(1, 0), rig.At(2, 70)}})
	for t := range rig.Every(rig.Interval, rig.Interval, 2000*ms) {
		s.Rig.Send(rig.Snapshot{Time: t, Entities: rig.Walker(t), Partial: true})
	}
	s.Rig.PlayTo(1000 * ms)
	s.Binding.Close()
	next := Bind(s.Rig, s.newWorld())
	own := next.Create() // the same value as an entity of the old world
	s.Rig.Show(1010 * ms)
	next.WantX(1, 101)
	next.WantX(2, 70)
	testkit.Equal(s.Rig.T, "the game's own body", *next.Body(next.Entry(own)), rig.Body{})
	testkit.Equal(s.Rig.T, "entities left in the old world", s.Len(), 0)
}

func (s suite[E, R]) rebindInAnEvent() {
	var next *Game[E, R]
	levels := netclient.NewEvents(s.Rig.Client, func(netclient.Event[int]) {
		s.Binding.Close()
		next = Bind(s.Rig, s.newWorld())
	})
	testkit.Must(s.Rig.T, levels.Push(netclient.Event[int]{Time: 500 * ms}))
	s.Rig.Serve(1000*ms, rig.Walker)
	s.Rig.PlayTo(510 * ms)
	s.WantLog("spawn 1 at 0", "despawn 1")
	next.WantX(1, 51)
}

func (s suite[E, R]) recycledSlots() {
	world := func(t time.Duration) (entities []rig.Entity) {
		for id := range netclient.ID(200) {
			first, second := id%2 == 0 && (id%4 == 0 || t < 500*ms), id%4 == 1 && t >= 550*ms
			if first || second {
				entities = append(entities, rig.At(id, 1000*float64(id)+rig.Walk(t)))
			}
		}
		return entities
	}
	s.Rig.Serve(1000*ms, world)
	s.Rig.PlayTo(500 * ms)
	testkit.Equal(s.Rig.T, "entities after the despawns", s.Len(), 50)
	for view := range s.Rig.Play(550*ms, 800*ms) {
		testkit.Equal(s.Rig.T, "entities", s.Len(), 100)
		for _, e := range world(view) {
			s.WantX(e.ID, e.State.X)
			s.Rig.WantX(e.ID, e.State.X)
		}
	}
}

func (s suite[E, R]) localForAWhile() {
	s.Rig.Serve(4000*ms, rig.Walker)
	s.Rig.PlayTo(990 * ms)
	s.Rig.Stream.SetLocal(1, true)
	s.Body(s.Find(1)).X = -5
	for range s.Rig.Play(1000*ms, 2990*ms) {
		s.WantX(1, -5)
		testkit.Equal(s.Rig.T, "samples", s.Buffer(s.Find(1)).Len(), 0)
		testkit.Equal(s.Rig.T, "in the store", s.Rig.Has(1), false)
	}
	s.Rig.Stream.SetLocal(1, false) // the newest snapshot is that of 3050
	for view := range s.Rig.Play(3000*ms, 3500*ms) {
		s.WantX(1, max(305, rig.Walk(view)))
		s.Rig.WantX(1, max(305, rig.Walk(view)))
	}
	s.WantLog("spawn 1 at 0")
}

func (s suite[E, R]) faultySpawns() {
	w := s.newWorld()
	dead := w.Create()
	w.Remove(w.Entry(dead))
	for want, spawn := range map[string]func() E{
		"ID 1 has no InterpolationBuffer": w.Bare,
		"ID 1 lacks a component":          w.Create,
		"ID 1 is dead":                    func() E { return dead },
		"<nil>":                           func() (none E) { return none },
	} {
		r := rig.New(s.Rig.T, 100*ms, netclient.Config{})
		systems.Bind(r.Sys, r.Stream, w.World, w.Buffer, func(rig.Entity) E { return spawn() }, func(R, rig.Body) { panic("no such component") }, w.Remove)
		r.Serve(200*ms, rig.Walker)
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, want) {
					r.T.Fatalf("message = %q, want %q", message, want)
				}
			}()
			r.PlayTo(0)
		}()
	}
}
