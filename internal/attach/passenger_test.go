package attach_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// noJump is the longest step of a frame that is no jump. The timelines are 25 to 70 px apart.
const noJump = 3 * topSpeed

func onEachRoad(t *testing.T, test func(testkit.T, *road)) {
	t.Helper()
	for _, link := range []string{"wifi", "mobile"} {
		for _, guess := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/guess=%v", link, guess), func(t *testing.T) { test(t, newRoad(t, link, guess)) })
		}
	}
}

// setOff seats the passenger and brings the car up to speed.
func (r *road) setOff() {
	r.screen(passenger).keys.Door = true
	r.screen(driver).keys.Gas = true
	r.play(2*time.Second, nil)
}

func TestAPassengerSitsInTheSeatOnEveryScreenWithNoCorrection(t *testing.T) {
	onEachRoad(t, func(t testkit.T, r *road) {
		r.setOff()
		before := r.screen(passenger).client.Stats().Corrections
		r.play(5*time.Second, func(s *screen) {
			testkit.Near(t, fmt.Sprint("the passenger's distance from the seat on screen ", s.id), s.offSeat(passenger), 0, 1e-9)
			testkit.Near(t, fmt.Sprint("the driver's distance from the seat on screen ", s.id), s.offSeat(driver), 0, 1e-9)
		})
		testkit.Equal(t, "speed", r.car.Speed, topSpeed)
		testkit.Equal(t, "corrections", r.screen(passenger).client.Stats().Corrections, before)
		for _, s := range r.screens {
			testkit.Equal(t, "dropped", s.client.Stats().Dropped, 0)
		}
	})
}

func TestAPassengerStaysSeatedWhileEverythingElseChanges(t *testing.T) {
	r := newRoad(t, "bad", true)
	r.setOff()
	random := rand.New(rand.NewPCG(1, 2))
	r.play(20*time.Second, func(s *screen) {
		testkit.Near(t, "distance from the seat", s.offSeat(passenger), 0, 1e-9)
		if own, ok := s.me.Drawn(); ok {
			testkit.Equal(t, "the predictor's picture", own, s.drawn(s.id))
		}
		switch on := random.IntN(2) == 0; random.IntN(100) {
		case 0:
			s.client.UsePositions(on)
		case 1:
			s.driven.Predict(theCar, on)
		case 2:
			s.peopleStream.SetSparse(on)
		case 3:
			s.carStream.SetCoasting(on)
		case 4:
			s.me.Release()
		case 5, 6, 7:
			s.me.Control(s.id)
		}
	})
}

// longestStep plays on, and returns the furthest that any screen moves the passenger in one frame.
func (r *road) longestStep(d time.Duration) (longest float64) {
	last := map[netclient.ID]person{}
	for _, s := range r.screens {
		last[s.id] = s.drawn(passenger)
	}
	r.play(d, func(s *screen) {
		longest = max(longest, apart(last[s.id], s.drawn(passenger)))
		last[s.id] = s.drawn(passenger)
	})
	return longest
}

func TestGettingOutOfAMovingCarDoesNotJump(t *testing.T) {
	onEachRoad(t, func(t testkit.T, r *road) {
		r.setOff()
		r.screen(passenger).keys.Door = true
		testkit.Near(t, "longest step", r.longestStep(time.Second), 0, noJump)
		for _, s := range r.screens {
			testkit.Near(t, "distance from where the server left them", apart(s.drawn(passenger), r.screen(passenger).body), 0, 0.1)
		}
	})
}

func TestGettingIntoAPassingCarDoesNotJump(t *testing.T) {
	onEachRoad(t, func(t testkit.T, r *road) {
		r.screen(driver).keys.Gas = true
		r.play(4*time.Second, nil)
		for r.car.Angle < 2*math.Pi-0.06 { // it comes round to where the passenger waits
			r.play(tick, nil)
		}
		r.screen(passenger).keys.Door = true
		testkit.Near(t, "longest step", r.longestStep(time.Second), 0, noJump)
		for _, s := range r.screens {
			testkit.Near(t, "distance from the seat", s.offSeat(passenger), 0, 1e-9)
		}
	})
}

func TestAPassengerIsRewoundWhereTheyWereSeen(t *testing.T) {
	onEachRoad(t, func(t testkit.T, r *road) {
		within := func(tolerance float64) func(*screen) {
			return func(s *screen) {
				if s.id != spectator {
					return
				}
				people, cars := r.people.Rewind(s.peopleStream.View(), nil), r.cars.Rewind(s.carStream.View(), nil)
				seen := s.drawn(passenger)
				hits := netserver.Attach(people, cars, carSeat).Near(nil, netserver.Circle{X: seen.X, Y: seen.Y, Radius: tolerance})
				if len(hits) != 1 || hits[0].ID != passenger {
					t.Fatalf("at %v, within %v px of the passenger, the rewind has %v", r.clock.Elapsed, tolerance, hits)
				}
			}
		}
		r.setOff()
		r.play(2*time.Second, within(1e-9))
		r.screen(passenger).keys.Door = true
		r.play(time.Second, within(1))
	})
}

func TestTheRewindSeatsAPassengerInTheCarThatTheShooterPredicts(t *testing.T) {
	r := newRoad(t, "wifi", false)
	r.setOff()
	s := r.screen(driver)
	predicted, _ := s.cars.Get(theCar)
	people, cars := r.people.Rewind(s.peopleStream.View(), nil), r.cars.Rewind(s.carStream.View(), nil)

	rewind := netserver.Attach(people, cars, carSeat, netclient.Entity[car]{ID: theCar, State: predicted})
	seated, _ := rewind.At(passenger)
	testkit.Near(t, "distance from where they were seen", apart(seated.State, s.drawn(passenger)), 0, 1e-9)
	testkit.Equal(t, "verdict", rewind.Verdict, netserver.Approximate)
	if delayed, _ := people.At(passenger); apart(delayed.State, seated.State) < 20 {
		t.Fatalf("the timelines are only %v px apart", apart(delayed.State, seated.State))
	}
}

func TestAnEventMayAskWhereThePassengerIs(t *testing.T) {
	r := newRoad(t, "wifi", false)
	r.setOff()
	s, fired := r.screen(passenger), false
	horn := netclient.NewEvents(s.client, func(netclient.Event[string]) {
		fired = true
		own, _ := s.me.Drawn()
		testkit.Near(t, "distance from the last frame's place", apart(own, s.drawn(passenger)), 0, 1e-9)
	})
	testkit.Must(t, horn.Push(netclient.Event[string]{Time: r.clock.Elapsed}))
	r.play(time.Second, nil)
	testkit.Equal(t, "fired", fired, true)
	testkit.Equal(t, "dropped", s.client.Stats().Dropped, 0)
}

func TestSeatedFramesAllocateNothing(t *testing.T) {
	r := newRoad(t, "wifi", true)
	r.setOff()
	s := r.screen(passenger)
	testkit.Equal(t, "allocations", testing.AllocsPerRun(5, func() {
		r.clock.Elapsed += time.Millisecond
		s.sys.Render()
		s.me.Drawn()
	}), 0)
}
