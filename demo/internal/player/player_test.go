package player_test

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/hosttest"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const notAnswering = "The server is not answering"

func join(t *testing.T, dial transport.Dialer) *player.Player {
	t.Helper()
	p, err := player.Connect(dial, player.Config{})
	testkit.Must(t, err)
	t.Cleanup(func() { p.Conn.Close() })
	return p
}

// notices runs frames for a time, and returns the titles of the notices that they show in turn.
func notices(p *player.Player, length time.Duration) (titles []string) {
	for range length / arena.Tick {
		time.Sleep(arena.Tick)
		p.Systems.Network()
		p.Step(arena.Input{})
		_ = p.Send() // the zero input always encodes
		p.Systems.Render()
		titles = append(titles, p.Notice().Title)
	}
	return slices.Compact(titles)
}

func wantNotices(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("the notices were %q, want %q", got, want)
	}
}

// hangable is a connection that brings nothing while its server hangs.
type hangable struct {
	transport.Conn
	hung *atomic.Bool
}

func (h hangable) Receive(ctx context.Context) ([]byte, error) {
	for {
		if message, err := h.Conn.Receive(ctx); err != nil || !h.hung.Load() {
			return message, err
		}
	}
}

func joinHangable(t *testing.T, link string) (_ *player.Player, hung *atomic.Bool) {
	t.Helper()
	dial, hung := hosttest.Start(t, link), new(atomic.Bool)
	return join(t, func(ctx context.Context) (transport.Conn, error) {
		conn, err := dial(ctx)
		return hangable{conn, hung}, err
	}), hung
}

func TestAHungServerIsNamedWithinTwoSecondsAndABadLinkIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, hung := joinHangable(t, "bad")
		wantNotices(t, notices(p, time.Minute), "Connecting…", "")
		hung.Store(true)
		wantNotices(t, notices(p, 2*time.Second), "", notAnswering)
		wantNotices(t, notices(p, 30*time.Second), notAnswering)
		showing := []string{p.Notice().Title} // the next frame may already have rejoined
		hung.Store(false)
		wantNotices(t, slices.Compact(append(showing, notices(p, 20*time.Second)...)), notAnswering, "")
	})
}

func TestAFirstDialThatFailsIsExplained(t *testing.T) {
	for cause, want := range map[error]string{transport.ErrNoAnswer: notAnswering, errors.New("wrong pin"): "Cannot connect"} {
		synctest.Test(t, func(t *testing.T) {
			p := join(t, func(context.Context) (transport.Conn, error) { return nil, cause })
			wantNotices(t, notices(p, 10*time.Second), want)
			testkit.Equal(t, "quotes the error", p.Notice().Detail == cause.Error(), want != notAnswering)
		})
	}
}

func TestBlockedUDPIsNamedWithTheRemedy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dial, err := transport.NewDialer("192.0.2.1:7667", transport.DialConfig{
			Kind: transport.KindWebTransport, CertificateHash: strings.Repeat("0", 64),
			ListenPacket: func() (net.PacketConn, error) { return nil, errors.New("UDP is blocked") },
		})
		testkit.Must(t, err)
		p := join(t, dial)
		wantNotices(t, notices(p, 10*time.Second), player.NoWebTransport)
		testkit.Equal(t, "names the remedy", strings.Contains(p.Notice().Detail, "WebSocket"), true)
	})
}

func TestOnlyARunTooShortToJoinAsksForMoreTime(t *testing.T) {
	asks := func(cause error, run time.Duration) bool {
		return strings.Contains(player.NotJoined(online.Status{Err: cause}, run).Error(), "longer -duration")
	}
	testkit.Equal(t, "after 500 ms", asks(nil, 500*time.Millisecond), true)
	testkit.Equal(t, "after a frame that outlasted the dial", asks(context.DeadlineExceeded, 500*time.Millisecond), true)
	testkit.Equal(t, "after 8 s", asks(nil, 8*time.Second), false)
	testkit.Equal(t, "after a refusal", asks(transport.ErrNoAnswer, 500*time.Millisecond), false)
}

func TestShipsStayInsideTheArenaWhenTheServerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, hung := joinHangable(t, "wifi")
		inside := func(x, size float32) bool { return x >= arena.Radius && x <= size-arena.Radius }
		guessed := 0
		for range 12 {
			hung.Store(false)
			notices(p, 3*time.Second)
			hung.Store(true)
			for range arena.TickRate {
				notices(p, arena.Tick)
				for _, r := range p.Remotes() {
					if !inside(r.Pos.X, arena.Width) || !inside(r.Pos.Y, arena.Height) {
						t.Fatalf("ship %d is drawn at %v", r.ID, r.Pos)
					}
					if r.Pos.Sub(r.Ghost.Pos).Len() > 2*arena.Radius {
						guessed++
					}
				}
			}
		}
		testkit.Equal(t, "some ships were guessed on", guessed > 0, true)
	})
}

func TestAGhostIsTheShipWithSmoothingSwitchedTheOtherWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := join(t, hosttest.Start(t, "bad"))
		notices(p, 2*time.Second)
		synctest.Wait()
		smoothed := p.Remotes()[0]
		p.Smoothing = false
		raw := p.Remotes()[0]
		testkit.Equal(t, "the two differ", raw.Ship != smoothed.Ship, true)
		testkit.Equal(t, "the smoothed ship's ghost", smoothed.Ghost, raw.Ship)
		testkit.Equal(t, "the raw ship's ghost", raw.Ghost, smoothed.Ship)
	})
}

func TestGuessingBringsThePictureNearerAndCanBeTurnedOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := join(t, hosttest.Start(t, "bad"))
		notices(p, 20*time.Second)
		with := p.Timeline.Stats()
		p.Guessing = false
		notices(p, 20*time.Second)
		without := p.Timeline.Stats()
		if with.Guessed < 0.1 || with.GuessError == 0 || without.Guessed > 0.01 || with.Delay > without.Delay-30*time.Millisecond {
			t.Errorf("with: %+v\nwithout: %+v", with, without)
		}
	})
}
