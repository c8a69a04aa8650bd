package systems_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
)

// lap is an entity that goes round a circle of 1,000 px at 240 px/s.
func lap(id netclient.ID, t time.Duration) rig.Entity {
	sin, cos := math.Sincos(0.24 * t.Seconds())
	return rig.Entity{ID: id, State: rig.Body{X: 1000 * cos, Y: 1000 * sin}}
}

// evenness counts the frames in which an entity's step is over 10% off 240 px/s.
type evenness struct {
	last           rig.Body
	frames, uneven int
}

func (e *evenness) note(body rig.Body) {
	if step := apart(body, e.last) / (240 * refresh.Seconds()); e.frames > 0 && math.Abs(step-1) > 0.1 {
		e.uneven++
	}
	e.last = body
	e.frames++
}

func (e *evenness) percent() float64 { return 100 * float64(e.uneven) / float64(e.frames) }

func TestAFarEntityIsEvenAtAnyRateAndCostsNearOnesNoLag(t *testing.T) {
	for name, every := range map[string]func(second int) int{
		"every 2nd":    func(int) int { return 2 },
		"every 6th":    func(int) int { return 6 },
		"changes tier": func(second int) int { return [...]int{1, 6, 2, 6, 1, 2}[second/7%6] },
	} {
		t.Run(name, func(t *testing.T) {
			r, g := newGame(t, 0)
			alone := rig.New(t, 0, netclient.Config{})
			r.Stream.SetSparse(true)
			for at := range rig.Every(rig.Interval, 0, 43*time.Second) {
				s := partial(at, lap(1, at))
				if alone.Send(s); int(at/rig.Interval)%every(int(at/time.Second)) == 0 {
					s = partial(at, lap(1, at), lap(2, at))
				}
				r.Send(s)
			}
			var far evenness
			for now := range rig.Every(refresh, 0, 42*time.Second) {
				r.Frame(now)
				if alone.Frame(now); now > 2*time.Second {
					body, _ := r.Store.Get(2)
					far.note(body)
					testkit.Near(t, "the near entity", r.X(1), alone.X(1), 1e-9)
					g.WantX(2, r.X(2))
				}
			}
			testkit.Near(t, "percent of frames uneven", far.percent(), 0, 0.5)
			g.WantLog("spawn 1 at 1000", "spawn 2 at 1000")
		})
	}
}

func TestAFarEntityEndsUpBlendedAndNotGuessed(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	r.Stream.SetSparse(true)
	for at := range rig.Every(rig.Interval, 0, 21*time.Second) {
		if at%(300*ms) == 0 { // it turns round at each of its snapshots
			r.Send(partial(at, rig.At(1, float64(at%(600*ms)/ms))))
		} else {
			r.Send(partial(at))
		}
	}
	for now := range rig.Every(refresh, 0, 20*time.Second) {
		if r.Frame(now); now > 10*time.Second {
			testkit.Near(t, "x", r.X(1), 150, 150+1e-9)
		}
	}
}

func TestALostPieceIsBlendedAcross(t *testing.T) {
	unevenWith := func(pieces int) float64 {
		r, random := rig.New(t, 0, netclient.Config{}), rand.New(rand.NewPCG(1, 2))
		r.Stream.SetSparse(true)
		for at := range rig.Every(rig.Interval, 0, 61*time.Second) {
			for id := range netclient.ID(pieces) {
				if random.Float64() > 0.03 {
					r.Send(partial(at, lap(id, at)))
				}
			}
		}
		var e evenness
		for now := range rig.Every(refresh, 0, 60*time.Second) {
			if r.Frame(now); now > 2*time.Second {
				body, _ := r.Store.Get(0)
				e.note(body)
			}
		}
		return e.percent()
	}
	if one, six := unevenWith(1), unevenWith(6); six > one || six > 0.5 {
		t.Fatalf("%.2f%% of frames are uneven with six pieces, and %.2f%% with one", six, one)
	}
}

func TestAnEntityThatMissesItsTurnForGoodSettlesWhereItWas(t *testing.T) {
	r := rig.New(t, 100*ms, netclient.Config{})
	r.Stream.SetSparse(true)
	for at := range rig.Every(rig.Interval, 0, 3000*ms) {
		if at <= 1000*ms {
			r.Send(partial(at, rig.Walker(at)...))
		} else {
			r.Send(partial(at))
		}
	}
	last := 0.0
	for range r.Play(0, 2500*ms) {
		testkit.Near(t, "step", r.X(1)-last, 0, 6)
		last = r.X(1)
	}
	r.WantX(1, 100)
	testkit.Equal(t, "view", r.Stream.View(), netclient.View{Time: 2500 * ms})
}

func TestEntitiesThatEachHaveTheirOwnStampsAreEvenAndLoseNothing(t *testing.T) {
	r := rig.New(t, 0, netclient.Config{})
	r.Stream.SetSparse(true)
	for at := range rig.Every(rig.Interval, 0, 11*time.Second) {
		for id := range netclient.ID(20) {
			own := at + time.Duration(id)*2300*time.Microsecond
			r.Send(partial(own, lap(id, own)))
		}
	}
	var e evenness
	for now := range rig.Every(refresh, 0, 10*time.Second) {
		if r.Frame(now); now > 2*time.Second {
			body, _ := r.Store.Get(7)
			e.note(body)
		}
	}
	testkit.Equal(t, "uneven frames", e.uneven, 0)
	testkit.Equal(t, "dropped", r.Client.Stats().Dropped, 0)
}
