package main

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/demo/internal/hosttest"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/transport"
)

// swarm plays eight bots for 20 s.
func swarm(t *testing.T, dial transport.Dialer, timeOnly bool) (report, error) {
	t.Helper()
	bots, err := join(dial, 8)
	testkit.Must(t, err)
	for _, b := range bots {
		b.TimeOnly = timeOnly
	}
	return play(t.Context(), bots, 20*time.Second)
}

func TestOverALossyLinkEveryRewindIsThePicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, err := swarm(t, hosttest.Start(t, "lossy"), false)
		testkit.Must(t, err)
		testkit.Equal(t, "connected", r.Connected, 8)
		testkit.Equal(t, "disconnects", r.Disconnects, 0)
		testkit.Equal(t, "mismatches", r.RewindMismatches, 0)
		testkit.Near(t, "snapshots a second, at 8% loss", r.SnapshotsPerSecond, 27.6, 0.6)
		if r.BytesUpPerSecond > 3000 || r.BytesDownPerSecond > 6000 {
			t.Errorf("want at most 3,000 bytes a second up and 6,000 down; got %+v", r)
		}
		if r.Shots < 100 || r.ShotsClamped*20 > r.Shots || r.Hits*4 < r.Shots*3 {
			t.Errorf("want 100 shots, at most 5%% clamped and three in four hits; got %+v", r)
		}
	})
}

func TestLightBotsShootAsWellAsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bots, err := join(hosttest.Start(t, "perfect"), fullBots+8)
		testkit.Must(t, err)
		_, err = play(t.Context(), bots, 5*time.Second)
		testkit.Must(t, err)
		if r := summarise(bots[fullBots:]); r.Shots < 30 || r.Hits*4 < r.Shots*3 || r.ShotsClamped+r.RewindMismatches > 0 {
			t.Errorf("want 30 shots, all rewound exactly, and three in four hits; got %+v", r)
		}
	})
}

func TestTimeOnlyClaimsAreCaughtOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, err := swarm(t, hosttest.Start(t, "lossy"), true)
		testkit.Must(t, err)
		testkit.Equal(t, "shots not rewound exactly", r.ShotsClamped, r.Shots)
		if r.RewindMismatches == 0 || r.RewindMismatches*2 > r.Shots {
			t.Errorf("want mismatches, but only where a snapshot was lost; got %+v", r)
		}
	})
}

func TestShotsFromBeyondTheWindowAreClamped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		far, err := transport.NewSimulator(netsim.Profile{Latency: 450 * time.Millisecond, Jitter: 100 * time.Millisecond}, 1)
		testkit.Must(t, err)
		r, err := swarm(t, far.WrapDialer(hosttest.Start(t, "perfect")), false)
		testkit.Must(t, err)
		if r.ShotsClamped == 0 || r.RewindMismatches > 0 {
			t.Errorf("want clamped shots, which are not mismatches; got %+v", r)
		}
	})
}

func TestADropIsCountedAndShowsInTheLeastRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial := hosttest.Start(t, "perfect")
		var dials atomic.Int32
		r, err := swarm(t, func(ctx context.Context) (transport.Conn, error) {
			n := dials.Add(1)
			if n > 8 {
				time.Sleep(5 * time.Second)
			}
			conn, err := dial(ctx)
			if n == 1 && err == nil {
				time.AfterFunc(5*time.Second, func() { conn.Close("") })
			}
			return conn, err
		}, false)
		testkit.Must(t, err)
		testkit.Equal(t, "disconnects", r.Disconnects, 1)
		testkit.Near(t, "least snapshots a second", r.LeastSnapshotsPerSecond, 22.3, 0.3)
	})
}

func TestWithNoServerTheyGiveUpEarlyAndSayWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refused, start := errors.New("connection refused"), time.Now()
		r, err := swarm(t, func(context.Context) (transport.Conn, error) { return nil, refused }, false)
		testkit.Equal(t, "the error has the cause", errors.Is(err, refused), true)
		testkit.Equal(t, "report", r, report{})
		testkit.Equal(t, "time taken", time.Since(start), giveUpAfter)
	})
}
