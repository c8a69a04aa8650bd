//go:build !js

package netlerp_test

import (
	"errors"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp"
	"github.com/netlerp/netlerp/internal/invitation"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const loopback = "127.0.0.1:0"

func (d *duel) play(t *testing.T, options netlerp.Options) *netlerp.Client {
	t.Helper()
	if options.OnError == nil {
		options.OnError = func(err error) { t.Log(err) }
	}
	c, err := d.Play(d.rules, options)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// playUntil runs clients by the clock until done, or until one's Update fails.
func playUntil(t *testing.T, done func() bool, clients ...*netlerp.Client) error {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Second / 60) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("it did not happen in 30 s")
		}
		for _, c := range clients {
			if err := c.Update(); err != nil {
				return err
			}
			c.Render()
		}
	}
	return nil
}

func never() bool { return false }

func TestPlayingAloneRunsOneTickInEachUpdate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDuel()
		c := d.play(t, netlerp.Options{})
		testkit.Equal(t, "invitation", c.Server.Invitation(), "")
		d.keys.Set(c, keys{X: 1})
		start := time.Now()
		for n := 1; n <= 600; n++ {
			testkit.Must(t, c.Update())
			c.Render()
			testkit.Near(t, "the server's time", c.Server.Time(), time.Duration(n)*d.Tick(), time.Millisecond)
			wobble := time.Duration(n%3-1) * 4 * time.Millisecond
			time.Sleep(time.Until(start.Add(time.Duration(n)*d.Tick() + wobble)))
		}
		me, _ := d.ships.Me(c)
		testkit.Near(t, "x", me.X, 595, 10)

		for _, stall := range [][2]time.Duration{{time.Second / 2, time.Second / 2}, {5 * time.Second, 0}} {
			before := c.Server.Time()
			time.Sleep(stall[0])
			testkit.Must(t, c.Update())
			testkit.Near(t, "the time made up for", c.Server.Time()-before, stall[1], 2*d.Tick())
		}
	})
}

func TestAnInvitationWorksOverBothTransports(t *testing.T) {
	d := newDuel()
	host := d.play(t, netlerp.Options{Host: loopback})
	guest := d.play(t, netlerp.Options{Join: host.Server.Invitation()})

	// This guest is on a network that passes TCP alone.
	address, hash, err := invitation.Parse(host.Server.Invitation())
	testkit.Must(t, err)
	firewalled := d.play(t, netlerp.Options{Join: invitation.New(forwardTCP(t, address), hash)})

	everybodySees := func() bool {
		return count(d.ships, host) == 3 && count(d.ships, guest) == 3 && count(d.ships, firewalled) == 3
	}
	testkit.Must(t, playUntil(t, everybodySees, host, guest, firewalled))
	testkit.Equal(t, "the host's transport", host.Online.Status().Kind, transport.KindMemory)
	testkit.Equal(t, "the firewalled guest's", firewalled.Online.Status().Kind, transport.KindWebSocket)
	testkit.Equal(t, "the guest has a server", guest.Server != nil, false)

	// A busy machine can let WebSocket win that race, so ask for the other by name.
	dial, err := transport.NewDialer(address, transport.DialConfig{CertificateHash: hash, Kind: transport.KindWebTransport})
	testkit.Must(t, err)
	overUDP := d.play(t, netlerp.Options{Dialer: dial})
	testkit.Must(t, playUntil(t, func() bool { return count(d.ships, overUDP) == 4 }, host, overUDP))
}

// forwardTCP returns a loopback address whose TCP port, and nothing else, leads to another.
func forwardTCP(t *testing.T, to string) string {
	t.Helper()
	listener, err := net.Listen("tcp", loopback)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	pipe := func(from, to net.Conn) {
		_, _ = from.(*net.TCPConn).WriteTo(to)
		_ = to.Close()
	}
	go func() {
		for in, err := listener.Accept(); err == nil; in, err = listener.Accept() {
			if out, err := net.Dial("tcp", to); err == nil {
				go pipe(in, out)
				go pipe(out, in)
			}
		}
	}()
	return listener.Addr().String()
}

func TestAStaleInvitationSaysSo(t *testing.T) {
	d := newDuel()
	earlier, err := d.Serve(d.rules, netlerp.Options{Host: loopback})
	testkit.Must(t, err)
	_, oldHash, err := invitation.Parse(earlier.Invitation())
	testkit.Must(t, errors.Join(err, earlier.Close()))

	host := d.play(t, netlerp.Options{Host: loopback})
	address, _, err := invitation.Parse(host.Server.Invitation())
	testkit.Must(t, err)
	guest := d.play(t, netlerp.Options{Join: invitation.New(address, oldHash)})
	testkit.Error(t, playUntil(t, never, host, guest), "the invitation is stale")
}

func TestAGuestIsToldThatTheHostHasGone(t *testing.T) {
	d := newDuel()
	host := d.play(t, netlerp.Options{Host: loopback})
	var told string
	guest := d.play(t, netlerp.Options{Join: host.Server.Invitation(), OnError: func(err error) { told += err.Error() }})
	testkit.Must(t, playUntil(t, func() bool { return count(d.ships, guest) == 2 }, host, guest))
	testkit.Must(t, host.Close())
	testkit.Must(t, playUntil(t, func() bool { return strings.Contains(told, "shutting down") }, guest))
}

func TestAnInvitationIsReadAsItIsPasted(t *testing.T) {
	hash := strings.Repeat("5a", 32)
	clean := invitation.New("[::1]:4433", hash)
	for _, pasted := range []string{clean, " " + clean + "\r\n", `"` + clean + `".`, strings.ToUpper(clean), clean[:30] + "\n  " + clean[30:]} {
		address, got, err := invitation.Parse(pasted)
		testkit.Must(t, err)
		testkit.Equal(t, "address and hash", address+" "+got, "[::1]:4433 "+hash)
	}
}

func TestAGarbledInvitationSaysSo(t *testing.T) {
	d, clean := newDuel(), invitation.New("127.0.0.1:4433", strings.Repeat("5a", 32))
	garbled := []string{"127.0.0.1:4433", "hello", clean + "a", clean[1:], strings.Replace(clean, "4433", "4434", 1), clean[:len(clean)-2] + "é"}
	for i := range len(clean) - 1 {
		garbled = append(garbled, clean[:i+1], clean[:i]+"9"+clean[i+1:], clean[:i]+"="+clean[i+1:])
	}
	for _, text := range garbled {
		_, err := d.Play(d.rules, netlerp.Options{Join: text})
		testkit.Error(t, err, "the invitation is garbled")
	}
}

func TestTheInvitationGivesThePublicAddress(t *testing.T) {
	d := newDuel()
	for public, want := range map[string]string{"example.com:99": "example.com:99/", "203.0.113.7": "203.0.113.7:", "2001:db8::1": "[2001:db8::1]:", "": "127.0.0.1:"} {
		s, err := d.Serve(d.rules, netlerp.Options{Host: loopback, Public: public})
		testkit.Must(t, err)
		testkit.Equal(t, s.Invitation()+" begins with "+want, strings.HasPrefix(s.Invitation(), want), true)
		testkit.Must(t, s.Close())
	}
}

func TestWrongOptionsAreRefused(t *testing.T) {
	d := newDuel()
	for want, options := range map[string]netlerp.Options{
		"both host and join":  {Host: loopback, Join: "x"},
		"has no address":      {Headless: true},
		"is for a host":       {Public: "example.com"},
		"want a host or host": {Host: loopback, Public: "https://example.com/"},
		"nosuchlink":          {Link: "nosuchlink"},
		"MaxRewind":           {MaxRewind: 700},
		"MaxClients":          {Host: loopback, Server: online.ServerConfig{MaxClients: -1}},
	} {
		testkit.Error(t, d.Run(d.rules, options, nil), want)
	}
}

func TestAKickEndsTheGameAndANameIsCutToSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDuel()
		d.rules.Join = func(_ *netlerp.Server, p *netlerp.Player) { p.Kick("goodbye, " + p.Name + ".") }
		err := d.Run(d.rules, netlerp.Options{Name: "a\n" + strings.Repeat("€", 50)}, func(c *netlerp.Client) error { return playUntil(t, never, c) })
		testkit.Error(t, err, "goodbye, a "+strings.Repeat("€", 10)+".")
	})
}
