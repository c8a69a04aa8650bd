package horde_test

import (
	"slices"
	"testing"
	"time"

	"github.com/quasilyte/gmath"
	"github.com/yohamta/donburi"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/examples/donburi/horde"
	"github.com/netlerp/netlerp/netlerptest"
)

// start has ann and bob play, and a third watch.
func start(t *testing.T, zombies int, test func(t *testing.T, m *netlerptest.Match, ann, bob, watcher *netlerp.Client)) {
	t.Helper()
	netlerptest.Run(t, horde.Game, horde.Rules(zombies), "wifi", 3, func(t *testing.T, m *netlerptest.Match) {
		for i, playing := range []bool{true, true, false} {
			if horde.Match.Get(m.Clients[0]).Started {
				t.Fatal("the match has started before everybody chose")
			}
			if err := horde.Ready.Send(m.Clients[i], playing); err != nil {
				t.Fatal(err)
			}
			m.Play(time.Second)
		}
		test(t, m, m.Clients[0], m.Clients[1], m.Clients[2])
	})
}

func me(c *netlerp.Client) *donburi.Entry {
	entry, _ := horde.Players.Me(c)
	return entry
}

func TestASpectatorSeesTheWholeHordeAndChats(t *testing.T) {
	start(t, horde.Size, func(t *testing.T, m *netlerptest.Match, ann, _, watcher *netlerp.Client) {
		if err := horde.Say.Send(watcher, horde.Line{From: "forged", Text: "behind you"}); err != nil {
			t.Fatal(err)
		}
		m.Play(time.Second)
		all, near := slices.Collect(horde.Zombies.All(watcher)), slices.Collect(horde.Zombies.All(ann))
		if me(watcher) != nil || len(all) != horde.Size || len(near) == 0 || len(near) == horde.Size {
			t.Errorf("the spectator is %v and sees %d zombies, and a player sees %d", me(watcher), len(all), len(near))
		}
		if line := *slices.Collect(horde.Lines.All(ann))[0]; line != (horde.Line{From: "player 3", Text: "behind you"}) {
			t.Errorf("the chat has %+v", line)
		}
	})
}

func TestShotsKillAndEverybodySeesThem(t *testing.T) {
	start(t, horde.Size, func(t *testing.T, m *netlerptest.Match, ann, _, watcher *netlerp.Client) {
		var own, watched int
		horde.Splats.On(ann, func(gmath.Vec) { own++ })
		horde.Splats.On(watcher, func(gmath.Vec) { watched++ })
		m.Play(12*time.Second, func() { horde.Input.Set(ann, aimAtNearest(ann)) })
		horde.Input.Set(ann, horde.Controls{})
		m.Play(2 * time.Second)
		kills := horde.Match.Get(watcher).Kills
		t.Logf("%d kills; the shooter saw %d hits, and the spectator %d", kills, own, watched)
		if kills < 8 || watched < 3*kills || own < watched-2 || own > watched+2 {
			t.Error("want 8 kills, of three hits each, and both to have seen about the same")
		}
	})
}

func aimAtNearest(c *netlerp.Client) (held horde.Controls) {
	nearest := 400.0
	for zombie := range horde.Zombies.All(c) {
		if me(c) == nil {
			break
		}
		if way := horde.Position.Get(zombie).Sub(*horde.Position.Get(me(c))); way.Len() < nearest {
			nearest = way.Len()
			held = horde.Controls{Aim: way.Angle(), Fire: true}
		}
	}
	return held
}

func TestAPassengerRidesInTheCar(t *testing.T) {
	start(t, 0, func(t *testing.T, m *netlerptest.Match, ann, bob, _ *netlerp.Client) {
		car, _ := horde.IsCar.First(horde.WorldOf(m.Server))
		parked := *horde.Position.Get(car)
		for player := range horde.Players.All(m.Server) {
			horde.Position.SetValue(player, parked)
		}
		for _, c := range []*netlerp.Client{ann, bob} {
			horde.Input.Set(c, horde.Controls{Use: true})
			m.Play(time.Second)
		}
		horde.Cars.Predict(ann, horde.WorldOf(ann).Entry(horde.Seat.Get(me(ann)).Car), true)
		horde.Input.Set(ann, horde.Controls{Y: -1})
		m.Play(time.Second, func() {
			for _, c := range m.Clients {
				for rider := range horde.Players.All(c) {
					car := horde.WorldOf(c).Entry(horde.Seat.Get(rider).Car)
					if apart := horde.Position.Get(rider).DistanceTo(*horde.Position.Get(car)); apart > 12 {
						t.Fatalf("%s is drawn %v from the middle of the car", *horde.Name.Get(rider), apart)
					}
				}
			}
		})
		if driven := horde.Position.Get(car).DistanceTo(parked); driven < 100 {
			t.Errorf("the car has gone %v", driven)
		}
	})
}
