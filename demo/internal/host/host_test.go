package host_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/demo/internal/hosttest"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

func connect(t *testing.T, dial transport.Dialer, config player.Config) *player.Player {
	t.Helper()
	p, err := player.Connect(dial, config)
	testkit.Must(t, err)
	t.Cleanup(func() { p.Conn.Close() })
	return p
}

// play runs a player's frames, at 60 a second.
func play(t *testing.T, p *player.Player, length time.Duration, input func() arena.Input) {
	t.Helper()
	for range length / arena.Tick {
		time.Sleep(arena.Tick)
		p.Systems.Network()
		p.Step(input())
		testkit.Must(t, p.Send())
		p.Systems.Render()
	}
}

func idle() arena.Input { return arena.Input{} }

func TestAPlayerGetsThirtySnapshotsASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, hosttest.Start(t, "perfect"), player.Config{})
		play(t, p, 10*time.Second, idle)
		stats := p.Timeline.Stats()
		testkit.Near(t, "snapshots", float64(stats.Snapshots), 300, 2)
		testkit.Equal(t, "entities", stats.Entities, host.Drones+1)
	})
}

func TestDronesNeverHurtANewcomer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, hosttest.Start(t, "perfect"), player.Config{})
		play(t, p, time.Second, idle)
		play(t, p, 2*time.Minute, func() arena.Input {
			own, _ := p.Own.State()
			testkit.Equal(t, "health", own.Health, arena.FullHealth)
			return idle()
		})
	})
}

func TestTheOwnShipAnswersAtOnceOverABadLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, hosttest.Start(t, "bad"), player.Config{})
		play(t, p, time.Second, idle)
		before, _ := p.Own.State()
		after, _ := p.Step(arena.Input{Move: arena.Vec{X: 1}})
		testkit.Equal(t, "moved in the first tick", after.Pos.X > before.Pos.X, true)

		play(t, p, time.Second, func() arena.Input { return arena.Input{Move: arena.Vec{Y: 1}} })
		testkit.Equal(t, "corrections", p.Timeline.Stats().Corrections, 0)
	})
}

// marksman shoots dead centre at the nearest ship on screen, twice a second for 30 s. It returns
// the share of shots that the server judged to be on target, and the furthest that it was off.
func marksman(t *testing.T, smoothing, compensation bool) (onTarget float64, worst float32) {
	t.Helper()
	var shots, good int
	p := connect(t, hosttest.Start(t, "bad"), player.Config{OnRuling: func(r arena.Ruling, aim player.Aim) {
		off := r.Target.Sub(aim.Target).Len()
		shots, worst = shots+1, max(worst, off)
		if r.Found && off <= arena.Radius && (r.Verdict == netserver.Exact) == compensation {
			good++
		}
	}})
	p.Smoothing = smoothing
	tick := 0
	play(t, p, 30*time.Second, func() arena.Input {
		own, _ := p.Own.State()
		if tick++; tick%30 != 0 || len(p.Remotes()) == 0 {
			return idle()
		}
		target := slices.MinFunc(p.Remotes(), func(a, b player.Remote) int {
			return cmp.Compare(a.Pos.Sub(own.Pos).Len(), b.Pos.Sub(own.Pos).Len())
		})
		return arena.Input{Fire: true, Target: target.ID, Aim: target.Pos.Sub(own.Pos).Angle(), Uncompensated: !compensation}
	})
	if shots < 30 {
		t.Fatalf("only %d shots were ruled on", shots)
	}
	return float64(good) / float64(shots), worst
}

func TestShotsAreJudgedInThePictureWithOrWithoutSmoothing(t *testing.T) {
	for _, smoothing := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			onTarget, worst := marksman(t, smoothing, true)
			testkit.Equal(t, "share on target", onTarget, 1)
			testkit.Equal(t, "furthest off", worst, 0)
		})
	}
}

func TestWithoutLagCompensationMostShotsMiss(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if onTarget, _ := marksman(t, true, false); onTarget > 0.3 {
			t.Errorf("%.0f%% were on target", 100*onTarget)
		}
	})
}

func TestAFatalHitShowsAsItsVictimVanishes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p *player.Player
		shown := func(id netclient.ID) bool {
			return slices.ContainsFunc(p.Remotes(), func(r player.Remote) bool { return r.ID == id })
		}
		var victim netclient.ID
		p = connect(t, hosttest.Start(t, "perfect"), player.Config{OnShot: func(shot arena.Shot) {
			if shot.Fatal && shot.Victim != p.ID() {
				victim = shot.Victim
				testkit.Equal(t, "the victim is on screen when hit", shown(victim), true)
			}
		}})
		for deadline := time.Now().Add(time.Minute); victim == 0; play(t, p, arena.Tick, idle) {
			testkit.Equal(t, "a minute with no kill", time.Now().After(deadline), false)
		}
		hit := victim
		play(t, p, 2*arena.Tick, idle)
		testkit.Equal(t, "the victim is on screen a snapshot later", shown(hit), false)
	})
}

func TestACrowdIsCutToTheNearestAndLeaversVanish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := hosttest.Start(t, "perfect")
		var crowd []*player.Player
		for range 2 * host.MostSeen {
			crowd = append(crowd, connect(t, dial, player.Config{}))
		}
		play(t, crowd[0], time.Second, idle)
		testkit.Equal(t, "entities in the crowd", crowd[0].Timeline.Stats().Entities, host.MostSeen+1)

		for _, p := range crowd[1:] {
			p.Conn.Close()
		}
		play(t, crowd[0], time.Second, idle)
		testkit.Equal(t, "entities once it has left", crowd[0].Timeline.Stats().Entities, host.Drones+1)
	})
}

func TestPlayersAreToldWhenTheServerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		p := connect(t, network.Dial, player.Config{})
		ctx, stop := context.WithTimeout(t.Context(), time.Second)
		defer stop()
		testkit.Must(t, host.Run(ctx, network))
		synctest.Wait()
		if err := p.Conn.Status().Err; !errors.Is(err, online.ErrClosed) {
			t.Errorf("the player was told %v", err)
		}
	})
}
