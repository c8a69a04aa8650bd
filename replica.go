package netlerp

import (
	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

// A replica is a client's entities of a kind.
type replica[S any, R comparable] struct {
	*table[S, R]
	client  *Client
	stream  *netclient.Stream[S]
	dress   func(R)
	undress func(R)
	predicted[S, R]
}

// shown is what a client has of an entity that is in the picture.
type shown[S any] struct {
	buffer components.InterpolationBuffer[S]
	at     point // if the kind has a body
}

// records is the world that package systems sees. Its entities are records, so
// that one lasts even if the game removes the entity that it stands for.
type records[S any, R comparable] struct{}

func (records[S, R]) Valid(r *record[S, R]) bool          { return r != nil }
func (records[S, R]) Entry(r *record[S, R]) *record[S, R] { return r }

func (k *Kind[S, R]) join(c *Client) (any, error) {
	p := &replica[S, R]{table: newTable(k, &c.end), client: c, stream: k.tags.NewStream(c.Systems.Client())}
	p.side = p
	p.stream.SetPhysics(k.physics)
	buffer := func(r *record[S, R]) *components.InterpolationBuffer[S] { return &r.shown.buffer }
	systems.Bind(c.Systems, p.stream, records[S, R]{}, buffer, p.spawn, p.show, p.despawn)
	c.feeds = append(c.feeds, k.stream.Feed(p.stream))
	c.replicas = append(c.replicas, p)
	c.predicting = append(c.predicting, p.joinPrediction)
	if c.view == nil {
		c.view = p.stream.View
	}
	return p.table, nil
}

// Dress has a client call spawned for each entity of the kind that appears, as
// to give it a sprite, and despawning before each goes. Either may be nil.
// Call it before the first Render, which is where they run.
func (k *Kind[S, R]) Dress(c *Client, spawned, despawning func(R)) {
	p := k.replica(c)
	p.dress, p.undress = spawned, despawning
}

// Stream is the kind's stream on a client, for what package netclient offers besides.
func (k *Kind[S, R]) Stream(c *Client) *netclient.Stream[S] { return k.replica(c).stream }

func (p *replica[S, R]) spawn(e netclient.Entity[S]) *record[S, R] {
	return &record[S, R]{id: e.ID, shown: new(shown[S])}
}

// show writes a state into the game's entity, which it makes if there is none.
func (p *replica[S, R]) show(r *record[S, R], state S) {
	if p.kind.body.isSet() {
		r.shown.at = p.kind.position(state)
	}
	entity, alive := p.storage.get(r.handle)
	if !alive {
		entity = p.embody(r, &r.shown.buffer)
	}
	p.save(entity, &state)
	if !alive && p.dress != nil {
		p.dress(entity)
	}
}

// embody gives a record a new entity.
func (p *replica[S, R]) embody(r *record[S, R], buffer *components.InterpolationBuffer[S]) R {
	delete(p.byHandle, r.handle)
	r.handle = p.storage.create(buffer)
	p.track(r)
	entity, _ := p.storage.get(r.handle)
	return entity
}

func (p *replica[S, R]) despawn(r *record[S, R]) {
	if c := p.client; len(c.afterRender) > 0 {
		c.afterRender = append(c.afterRender, func() { p.despawnNow(r) })
	} else {
		p.despawnNow(r)
	}
}

func (p *replica[S, R]) despawnNow(r *record[S, R]) {
	if entity, alive := p.storage.get(r.handle); alive && p.undress != nil {
		p.undress(entity)
	}
	p.storage.remove(r.handle)
	p.forget(r)
}
