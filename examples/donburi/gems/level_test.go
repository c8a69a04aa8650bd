package gems_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"
	"github.com/yohamta/donburi/filter"

	"github.com/netlerp/netlerp/examples/donburi/gems"
	"github.com/netlerp/netlerp/transport"
)

func count(l *gems.Level, c donburi.IComponentType) int {
	return donburi.NewQuery(filter.Contains(c)).Count(l.World)
}

func TestALevelChangeKeepsEveryEntityAndAShipLeavesWithItsChild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		must := func(err error) {
			if err != nil {
				t.Error(err)
			}
		}
		ctx, stop := context.WithCancel(t.Context())
		memory, stopped := transport.NewMemory(), make(chan error)
		go func() { stopped <- gems.Serve(ctx, memory) }()
		defer func() { stop(); must(<-stopped) }()
		client, err := gems.Connect(memory.Dial)
		must(err)
		defer client.Online.Close()
		other, err := gems.Connect(memory.Dial)
		must(err)

		level := gems.NewLevel(client)
		play := func(frames, ships int) {
			for range frames {
				time.Sleep(time.Second / 60)
				level.Update()
				must(client.Steer(gmath.Vec{X: 1}))
				level.Interpolate()
			}
			got := [...]int{count(level, gems.ShipState), count(level, gems.Flag), count(level, gems.LocalPlayer), count(level, gems.GemState)}
			if want := [...]int{ships, ships, 1, 8}; got != want {
				t.Errorf("ships, flags, local players and gems = %v, want %v", got, want)
			}
		}
		play(400, 5)

		level.Close()
		level = gems.NewLevel(client)
		play(1, 5)
		for flag := range gems.Flag.Iter(level.World) {
			ship, _ := transform.GetParent(flag)
			if at := gmath.Vec(transform.WorldPosition(flag)); !at.EqualApprox(gems.ShipState.Get(ship).Pos.Add(gmath.Vec{Y: -34})) {
				t.Errorf("a flag at %v has left its ship", at)
			}
		}
		me := gems.LocalPlayer.MustFirst(level.World)
		if x, samples := gems.ShipState.Get(me).Pos.X, gems.ShipBuffer.Get(me).Len(); x != gems.Width || samples != 0 {
			t.Errorf("the local player is at %v with %d samples, want the right edge and none", x, samples)
		}

		must(other.Online.Close())
		play(60, 4)
	})
}
