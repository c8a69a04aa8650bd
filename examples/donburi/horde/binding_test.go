package horde_test

// This file checks netlerp itself against donburi. Leave it out of a copy of the game.

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/worldtest"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

var (
	body   = donburi.NewComponentType[rig.Body]()
	buffer = donburi.NewComponentType[worldtest.Buffer]()
)

func newWorld() worldtest.World[donburi.Entity, *donburi.Entry] {
	w := donburi.NewWorld()
	return worldtest.World[donburi.Entity, *donburi.Entry]{
		World:     w,
		Len:       w.Len,
		Create:    func() donburi.Entity { return w.Create(body, buffer) },
		Bare:      func() donburi.Entity { return w.Create(body) },
		Buffer:    buffer.Get,
		SetBuffer: buffer.Set,
		Body:      body.Get,
		Entity:    (*donburi.Entry).Entity,
		Remove:    (*donburi.Entry).Remove,
	}
}

func TestDonburiHasTheTrapsOfTheStandIn(t *testing.T) { worldtest.Quirks(t, newWorld) }

func TestBinding(t *testing.T) { worldtest.Run(t, newWorld) }

func BenchmarkRender(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			r, w := rig.New(b, 125*time.Millisecond, netclient.Config{}), newWorld()
			r.Store.Close()
			systems.Bind(r.Sys, r.Stream, w.World, buffer.Get, func(rig.Entity) donburi.Entity { return w.Create() }, body.SetValue, w.Remove)
			entities := make([]rig.Entity, n)
			for i := range entities {
				entities[i].ID = netclient.ID(i)
			}
			r.Serve(time.Second, func(time.Duration) []rig.Entity { return entities })
			r.PlayTo(520 * time.Millisecond)
			b.ReportAllocs()
			for b.Loop() {
				r.Clock.Elapsed++
				r.Sys.Render()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*w.Len()), "ns/entity")
		})
	}
}
