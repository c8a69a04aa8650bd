package attach_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/systems"
)

const (
	tick = time.Second / 60

	driver, passenger, spectator netclient.ID = 1, 2, 3
	theCar                       netclient.ID = 7

	topSpeed = 5.0 // px in a tick
)

type person struct {
	X, Y float64
	Car  netclient.ID
	Side float64 // of the car
}

type car struct{ X, Y, Angle, Speed float64 }

type keys struct{ Gas, Door bool }

var carSeat = netclient.Seat[person, car]{
	Carrier: func(p person) (netclient.ID, bool) { return p.Car, p.Car != 0 },
	Place: func(p person, c car) person {
		p.X, p.Y = c.X-p.Side*math.Sin(c.Angle), c.Y+p.Side*math.Cos(c.Angle)
		return p
	},
}

func blendPerson(a, b person, t float64) person {
	a.X, a.Y = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)
	return a
}

func blendCar(a, b car, t float64) car {
	a.X, a.Y, a.Angle = blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t), blend.Float(a.Angle, b.Angle, t)
	return a
}

func personAt(p *person) (x, y *float64) { return &p.X, &p.Y }
func carAt(c *car) (x, y *float64)       { return &c.X, &c.Y }

func apart(a, b person) float64 { return math.Hypot(a.X-b.X, a.Y-b.Y) }

// move is the game's step. The car is nil on a client that does not predict it.
func move(p person, in keys, c *car) person {
	switch {
	case in.Door && p.Car != 0:
		p.Car = 0
	case in.Door && c != nil:
		p.Car = theCar
	}
	if p.Car == 0 || c == nil {
		return p
	}
	if p.Side < 0 && in.Gas {
		c.Speed = min(c.Speed+0.1, topSpeed)
		c.Angle += c.Speed / 250
		c.X, c.Y = c.X+c.Speed*math.Cos(c.Angle), c.Y+c.Speed*math.Sin(c.Angle)
	}
	return carSeat.Place(p, *c)
}

// road is a server with a car, its driver, a passenger and a spectator, and a screen for each.
type road struct {
	t       *testing.T
	clock   testkit.Clock
	ticks   int
	car     car
	screens []*screen
	people  *netserver.Compensator[person]
	cars    *netserver.Compensator[car]
}

type packet struct {
	people netclient.Snapshot[person]
	cars   netclient.Snapshot[car]
}

type screen struct {
	id     netclient.ID
	keys   keys
	body   person // on the server
	inputs *netserver.InputQueue[keys]
	up     *netsim.Link[[]netclient.Input[keys]]
	down   *netsim.Link[packet]

	client       *netclient.Client
	sys          *systems.Systems
	peopleStream *netclient.Stream[person]
	carStream    *netclient.Stream[car]
	people       *systems.Store[person]
	cars         *systems.Store[car]
	me           *netclient.Predictor[person, keys]
	driven       *netclient.Group[car]
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func newRoad(t *testing.T, link string, guess bool) *road {
	t.Helper()
	r := &road{t: t}
	r.people = must(netserver.NewCompensator(blendPerson, func(p person) netserver.Circle {
		return netserver.Circle{X: p.X, Y: p.Y, Radius: 4}
	}, netserver.CompensatorConfig{}))
	r.cars = must(netserver.NewCompensator(blendCar, func(car) netserver.Circle { return netserver.Circle{} }, netserver.CompensatorConfig{}))
	if guess {
		netserver.SetPosition(r.people, personAt)
		netserver.SetPosition(r.cars, carAt)
	}
	r.join(driver, person{Car: theCar, Side: -8}, link, guess)
	r.join(passenger, person{Y: 8, Side: 8}, link, guess)
	r.join(spectator, person{Y: -100}, link, guess)
	r.play(time.Second, nil)
	return r
}

func (r *road) join(id netclient.ID, body person, link string, guess bool) {
	profile := must(netsim.Load(link))
	s := &screen{
		id: id, body: body,
		inputs: must(netserver.NewInputQueue[keys](netserver.InputConfig{})),
		up:     must(netsim.NewLink[[]netclient.Input[keys]](profile, uint64(id))),
		down:   must(netsim.NewLink[packet](profile, uint64(id)+10)),
		client: must(netclient.New(netclient.Config{Now: r.clock.Now})),
	}
	s.peopleStream, s.carStream = netclient.NewStream(s.client, blendPerson), netclient.NewStream(s.client, blendCar)
	if guess {
		netclient.SetPosition(s.peopleStream, personAt)
		netclient.SetPosition(s.carStream, carAt)
	}
	netclient.Attach(s.peopleStream, s.carStream, carSeat)
	s.sys = systems.New(s.client)
	s.people, s.cars = systems.NewStore(s.sys, s.peopleStream), systems.NewStore(s.sys, s.carStream)

	s.me = must(netclient.NewPredictor(s.peopleStream, func(p person, in keys) person {
		c, _ := s.driven.Get(theCar)
		return move(p, in, c)
	}, func(a, b person) bool { return a.Car == b.Car && apart(a, b) < 1e-6 }, netclient.PredictorConfig{}))
	s.driven = must(netclient.NewGroup(s.me, s.carStream, func(a, b car) bool { return a == b }, netclient.GroupConfig[car]{}))
	s.me.Control(id)
	s.me.SetRendered(true)
	s.driven.Predict(theCar, id == driver)
	r.screens = append(r.screens, s)
}

func (r *road) screen(id netclient.ID) *screen { return r.screens[id-1] }

// play runs the server and every screen, and calls watch after each of their frames.
func (r *road) play(d time.Duration, watch func(*screen)) {
	for range d / tick {
		r.ticks++
		r.clock.Elapsed = netclient.TickTime(r.ticks, 60)
		r.serve()
		for _, s := range r.screens {
			if r.draw(s); watch != nil {
				watch(s)
			}
		}
	}
}

func (r *road) serve() {
	now := r.clock.Elapsed
	for _, s := range r.screens {
		for _, inputs := range s.up.Receive(now) {
			testkit.Must(r.t, s.inputs.Push(inputs...))
		}
		for in := range s.inputs.Due(now) {
			s.body = move(s.body, in.Value, &r.car)
		}
	}
	p := packet{netclient.Snapshot[person]{Time: now}, netclient.Snapshot[car]{Time: now}}
	p.cars.Add(theCar, r.car)
	for _, s := range r.screens {
		if s.body.Car != 0 {
			s.body = carSeat.Place(s.body, r.car)
		}
		p.people.Entities = append(p.people.Entities, netclient.Entity[person]{ID: s.id, Ack: s.inputs.Ack(), State: s.body})
	}
	if r.ticks%3 != 0 {
		return
	}
	testkit.Must(r.t, r.people.Record(p.people))
	testkit.Must(r.t, r.cars.Record(p.cars))
	for _, s := range r.screens {
		s.down.Send(now, p)
	}
}

func (r *road) draw(s *screen) {
	for _, p := range s.down.Receive(r.clock.Elapsed) {
		testkit.Must(r.t, s.peopleStream.Push(p.people))
		testkit.Must(r.t, s.carStream.Push(p.cars))
	}
	s.sys.Network()
	s.me.Step(s.keys)
	s.keys.Door = false
	s.up.Send(r.clock.Elapsed, s.me.Pending())
	s.sys.Render()
}

// drawn is a person as the screen shows them.
func (s *screen) drawn(id netclient.ID) person {
	p, ok := s.people.Get(id)
	if !ok {
		panic("a person is not drawn")
	}
	return p
}

// offSeat is how far the screen shows a person from their seat in the car that it shows.
func (s *screen) offSeat(id netclient.ID) float64 {
	c, _ := s.cars.Get(theCar)
	return apart(s.drawn(id), carSeat.Place(s.drawn(id), c))
}
