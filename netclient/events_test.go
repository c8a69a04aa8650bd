package netclient_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

type note = netclient.Event[string]

// newNotes returns a playing rig, a kind of event, and a log of what fired and when.
func newNotes(t *testing.T) (*rig.Rig, *netclient.Events[string], *string) {
	t.Helper()
	r, log := rig.New(t, 100*ms, netclient.Config{}), new(string)
	r.Serve(6000*ms, rig.Walker)
	return r, netclient.NewEvents(r.Client, func(e note) { *log += fmt.Sprintf("%s@%v ", e.Value, r.Stream.View().Time) }), log
}

func TestEventsOfEveryTypeFireInTimeOrder(t *testing.T) {
	r, notes, log := newNotes(t)
	numbers := netclient.NewEvents(r.Client, func(e netclient.Event[int]) { *log += fmt.Sprint(e.Value, " ") })
	testkit.Must(t, notes.Push(note{ID: 2, Time: 309 * ms, Value: "d"}))
	testkit.Must(t, notes.Push(note{ID: 1, Time: 309 * ms, Value: "c"}))
	testkit.Must(t, numbers.Push(netclient.Event[int]{Time: 305 * ms, Value: 7}))
	testkit.Must(t, notes.Push(note{Time: 301 * ms, Value: "b"}))
	testkit.Must(t, notes.Push(note{Time: 300 * ms, Value: "a"}))
	r.PlayTo(1000 * ms)
	testkit.Equal(t, "log", *log, "a@300ms b@310ms 7 c@310ms d@310ms ")
}

func TestALateEventFiresOnceOnTheNextFrame(t *testing.T) {
	r, notes, log := newNotes(t)
	for _, at := range []time.Duration{4145 * ms, 4146 * ms, 5000 * ms} {
		r.Schedule(at, func() { testkit.Must(t, notes.Push(note{Time: 1000 * ms, Value: "a"})) })
	}
	r.PlayTo(5500 * ms)
	testkit.Equal(t, "log", *log, "a@4.01s ")
}

func TestAFloodOfFarEventsCannotCrowdOutARealOne(t *testing.T) {
	r, notes, log := newNotes(t)
	for id := range uint64(4096) {
		testkit.Must(t, notes.Push(note{ID: id, Time: time.Hour}))
	}
	testkit.Error(t, notes.Push(note{Time: 2 * time.Hour}), "4096 earlier events are waiting")
	testkit.Error(t, notes.Push(note{Time: math.MaxInt64}), "out of range")
	testkit.Must(t, notes.Push(note{Time: 200 * ms, Value: "a"}))
	r.PlayTo(300 * ms)
	testkit.Equal(t, "log", *log, "a@200ms ")
	testkit.Equal(t, "dropped", r.Client.Stats().EventsDropped, 1)
}

func TestALongHiddenTabKeepsTheNewestEvents(t *testing.T) {
	r, last := rig.New(t, 100*ms, netclient.Config{}), time.Duration(0)
	r.Serve(6000*ms, rig.Walker)
	events := netclient.NewEvents(r.Client, func(e netclient.Event[int]) { last = e.Time })
	for at := range rig.Every(ms, 0, 5900*ms) {
		r.Schedule(at+rig.Latency, func() { testkit.Must(t, events.Push(netclient.Event[int]{Time: at})) })
	}
	r.Show(5800 * ms)
	testkit.Equal(t, "the last to fire", last, 5800*ms)
}

func TestARepeatTooOldToRememberDoesNotFireAgain(t *testing.T) {
	r, fired := rig.New(t, 100*ms, netclient.Config{}), 0
	r.Serve(6000*ms, rig.Walker)
	events := netclient.NewEvents(r.Client, func(netclient.Event[int]) { fired++ })
	for at := range rig.Every(ms, ms, 5000*ms) {
		r.Schedule(at, func() { testkit.Must(t, events.Push(netclient.Event[int]{Time: at})) })
	}
	r.Schedule(5500*ms, func() { testkit.Must(t, events.Push(netclient.Event[int]{Time: ms})) })
	r.PlayTo(5800 * ms)
	testkit.Equal(t, "fired", fired, 5000)
}

func TestAResetForgetsEventsOldAndWaiting(t *testing.T) {
	r, notes, log := newNotes(t)
	testkit.Must(t, notes.Push(note{Time: 200 * ms, Value: "a"}))
	testkit.Must(t, notes.Push(note{Time: 900 * ms, Value: "never"}))
	r.PlayTo(300 * ms)
	r.Client.Reset()
	r.PlayTo(1000 * ms)
	testkit.Must(t, notes.Push(note{Time: 200 * ms, Value: "b"}))
	r.Show(1010 * ms)
	testkit.Equal(t, "log", *log, "a@200ms b@1.01s ")
}

func TestAnEventSurvivesAnOutageWhileFramesRun(t *testing.T) {
	r, fired := rig.New(t, 100*ms, netclient.Config{}), 0
	r.Serve(6000*ms, rig.Walker, slices.Collect(rig.Every(rig.Interval, 1000*ms, 4000*ms))...)
	events := netclient.NewEvents(r.Client, func(netclient.Event[int]) { fired++ })
	r.Schedule(1040*ms, func() { testkit.Must(t, events.Push(netclient.Event[int]{Time: 1000 * ms})) })
	r.PlayTo(5000 * ms)
	testkit.Equal(t, "fired", fired, 1)
}

func TestANewServersEventsAreNotTheOldOnes(t *testing.T) {
	for _, announced := range []bool{true, false} {
		r, notes, log := newNotes(t) // the old server stops at 6 s, and the new one starts at 7 s
		for at := range rig.Every(rig.Interval, 0, 8000*ms) {
			r.Deliver(7040*ms+at, rig.Snapshot{Time: at})
		}
		if announced {
			r.Schedule(6500*ms, r.Client.Reset)
		}
		for arrival, e := range map[time.Duration]note{
			1040 * ms: {Time: 1000 * ms, Value: "old"},
			6000 * ms: {Time: 6500 * ms, Value: "never reached"},
			7300 * ms: {Time: 6000 * ms, Value: "straggler"},
			8040 * ms: {Time: 1000 * ms, Value: "new"},
		} {
			r.Schedule(arrival, func() { testkit.Must(t, notes.Push(e)) })
		}
		r.PlayTo(14_500 * ms)
		testkit.Equal(t, "log", *log, "old@1s new@1s ")
	}
}

func TestAResetInAHandlerEndsTheFramesEvents(t *testing.T) {
	r, notes, log := newNotes(t)
	resets := netclient.NewEvents(r.Client, func(netclient.Event[int]) {
		r.Client.Reset()
		testkit.Must(t, notes.Push(note{Time: 0, Value: "of the next connection"}))
	})
	testkit.Must(t, resets.Push(netclient.Event[int]{Time: 200 * ms}))
	r.PlayTo(200 * ms)
	testkit.Equal(t, "log", *log, "")
}

func TestAnEventOnAnotherClockIsRefused(t *testing.T) {
	r, notes, _ := newNotes(t)
	r.PlayTo(0)
	testkit.Error(t, notes.Push(note{Time: 1_800_000_000 * time.Second}), "not on the clock of the snapshots")

	r.Client.Reset() // the next connection may have any clock, and its events may come first
	testkit.Must(t, notes.Push(note{Time: 1_800_000_000 * time.Second}))
}

func TestEventsWithNoHandlerSaySo(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	testkit.Error(t, netclient.NewEvents[string](r.Client, nil).Push(note{}), "no function")
}
