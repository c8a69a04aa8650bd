package gametest

import (
	"errors"
	"time"

	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// glue replicates zombies as a careful game would by hand, with no front door.
type glue[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any] struct {
	ECS[W, E, R, C]
	schema          *online.Schema
	zombies         *online.Stream[Zombie[E]]
	burning, shield C
}

func newGlue[W World[W, E, R, C], E ~uint64, R Entry[E, C], C any](ecs ECS[W, E, R, C]) *glue[W, E, R, C] {
	schema := online.NewSchema("glue/1")
	return &glue[W, E, R, C]{ecs, schema, online.DeclareStream[Zombie[E]](schema, "zombies", nil), as[C](ecs.Burning), as[C](ecs.Shield)}
}

func blendZombie[E any](a, b Zombie[E], t float64) Zombie[E] {
	a.Pos = blend.Vec(a.Pos, b.Pos, t)
	a.Turn = blend.Radians(a.Turn, b.Turn, t)
	if a.Shield.Has && b.Shield.Has {
		a.Shield.Value.Strength = blend.Float(a.Shield.Value.Strength, b.Shield.Value.Strength, t)
	}
	return a
}

func zombieXY[E any](z *Zombie[E]) (x, y *float64) { return &z.Pos.X, &z.Pos.Y }

func (g *glue[W, E, R, C]) serve(listener transport.Listener) (server[W], error) {
	world := g.NewWorld()
	history, err := netserver.NewCompensator(blendZombie[E], func(z Zombie[E]) netserver.Circle {
		return netserver.Circle{X: z.Pos.X, Y: z.Pos.Y, Radius: 4}
	}, netserver.CompensatorConfig{})
	if err != nil {
		return server[W]{}, err
	}
	netserver.SetPosition(history, zombieXY[E])
	s, err := online.Serve(g.schema, listener, online.ServerConfig{})

	var lastID netclient.ID
	idOf := func(entry R) netclient.ID {
		id := g.ID.Get(entry)
		if *id == 0 {
			lastID++
			*id = lastID
		}
		return *id
	}
	var all []netclient.Entity[Zombie[E]]
	gather := func(entry R) {
		transform := g.Transform.Get(entry)
		z := Zombie[E]{Pos: transform.Pos, Turn: transform.Turn, Health: *g.Health.Get(entry), Burning: entry.HasComponent(g.burning)}
		if prey := *g.Other.Get(entry); world.Valid(prey) {
			z.Prey = E(idOf(world.Entry(prey)))
		}
		if z.Shield.Has = entry.HasComponent(g.shield); z.Shield.Has {
			z.Shield.Value = *g.Shield.Get(entry)
		}
		all = append(all, netclient.Entity[Zombie[E]]{ID: idOf(entry), State: z})
	}
	var ticks int
	tick := func() error {
		ticks++
		now := netclient.TickTime(ticks, 60)
		if s.Tick(now); ticks%2 != 0 {
			return nil
		}
		all = all[:0]
		g.IsZombie.Each(world, gather)
		update := g.zombies.Update(all, nil)
		defer update.Release()
		return errors.Join(history.Record(netclient.Snapshot[Zombie[E]]{Time: now, Entities: all}), s.Publish(update))
	}
	return server[W]{world, tick, s}, err
}

func (g *glue[W, E, R, C]) join(dial transport.Dialer, now func() time.Time) (client[W, E], error) {
	world := g.NewWorld()
	timeline, err := netclient.New(netclient.Config{Now: now})
	if err != nil {
		return client[W, E]{}, err
	}
	stream, sys := netclient.NewStream(timeline, blendZombie[E]), systems.New(timeline)
	netclient.SetPosition(stream, zombieXY[E])

	var binding *systems.Binding[E]
	spawn := func(netclient.Entity[Zombie[E]]) E {
		return world.Create(as[C](g.IsZombie), as[C](g.Transform), as[C](g.Health), as[C](g.Other))
	}
	set := func(entry R, z Zombie[E]) {
		transform := g.Transform.Get(entry)
		transform.Pos, transform.Turn = z.Pos, z.Turn
		*g.Health.Get(entry) = z.Health
		prey := g.Other.Get(entry)
		if *prey = 0; z.Prey != 0 {
			*prey, _ = binding.Entity(netclient.ID(z.Prey))
		}
		toggle(entry, g.burning, z.Burning)
		if toggle(entry, g.shield, z.Shield.Has); z.Shield.Has {
			*g.Shield.Get(entry) = z.Shield.Value
		}
	}
	binding = systems.Bind(sys, stream, world, g.IsZombie.Get, spawn, set, func(entry R) { world.Remove(entry.Entity()) })
	c, err := online.Connect(g.schema, dial, timeline, online.ClientConfig{}, g.zombies.Feed(stream))
	frame := func() error {
		sys.Network()
		sys.Render()
		return nil
	}
	return client[W, E]{world, frame, stream, c}, err
}

func toggle[R Entry[E, C], E ~uint64, C any](entry R, component C, want bool) {
	if has := entry.HasComponent(component); want && !has {
		entry.AddComponent(component)
	} else if has && !want {
		entry.RemoveComponent(component)
	}
}
