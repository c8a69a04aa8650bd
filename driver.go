package netlerp

import (
	"time"

	"github.com/netlerp/netlerp/netclient"
)

// A driver predicts a client's own entity, and sends its inputs.
type driver[S, I any] struct {
	input     *Input[S, I]
	client    *Client
	predictor *netclient.Predictor[S, I]
	held      I
	own       S // in the step
	pending   []netclient.Input[I]
}

// anyDriver is a driver of any input, as the client drives it.
type anyDriver interface {
	anyPredictor() netclient.AnyPredictor
	update()
	time() time.Duration
}

func (in *Input[S, I]) join(c *Client) (any, error) {
	d, err := in.newDriver(c)
	c.driver = d
	return d, err
}

func newDriver[S, I any, R comparable](in *Input[S, I], steered *replica[S, R], step func(World, R, I)) (*driver[S, I], error) {
	c := steered.client
	d := &driver[S, I]{input: in, client: c}
	predict := func(own S, input I) S {
		d.own = own
		me := steered.enter(c.entity, &d.own)
		c.beginStep()
		in.references.toEntities(&c.end, &input)
		step(c, me, input)
		c.endStep()
		return d.own
	}
	var err error
	d.predictor, err = netclient.NewPredictor(steered.stream, predict, steered.kind.tags.Same, netclient.PredictorConfig{Tick: in.game.Tick()})
	if err != nil {
		return nil, err
	}
	steered.snapOwn = d.predictor.Snap
	d.predictor.SetRendered(true)
	return d, nil
}

func (d *driver[S, I]) anyPredictor() netclient.AnyPredictor { return d.predictor }

func (d *driver[S, I]) time() time.Duration { return d.predictor.Time() }

func (d *driver[S, I]) update() {
	c := d.client
	id, assigned := d.input.channel.Entity(c.Online)
	if !assigned {
		d.predictor.Release()
		c.entity = 0
		return
	}
	d.predictor.Control(id) // first, for it may replay the entity that it lets go of
	c.entity = id
	d.predictor.Step(d.held)
	d.pending = d.predictor.AppendPending(d.pending[:0])
	c.check(d.input.channel.SendPending(c.Online, d.pending))
	c.check(d.predictor.Err())
}

// beginStep brings the predicted entities into the world, and runs their Moves.
func (c *Client) beginStep() {
	for _, r := range c.replicas {
		r.beginStep()
	}
	c.stepping = true
	for _, r := range c.replicas {
		r.moveAll()
	}
}

func (c *Client) endStep() {
	c.stepping = false
	for _, r := range c.replicas {
		r.readBack()
	}
	for _, r := range c.replicas {
		r.endStep()
	}
}
