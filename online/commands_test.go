package online_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/online"
)

// listen returns a server's tick that notes the numbers of all commands.
func (v *venue) listen(heard *[]int) func() {
	return func() {
		for p := range v.Peers() {
			for n := range purchases.Received(p) {
				*heard = append(*heard, n)
			}
			for l := range chat.Received(p) {
				*heard = append(*heard, l.N)
			}
		}
	}
}

// command sends the nth command: every third is a purchase.
func (f *fan) command(n int) {
	f.t.Helper()
	if n%3 == 2 {
		testkit.Must(f.t, purchases.Send(f.Client, n))
	} else {
		testkit.Must(f.t, chat.Send(f.Client, line{N: n, Text: [4]string{strings.Repeat("x", n%200)}}))
	}
}

func TestASpectatorsCommandsArriveOnceAndInOrderAcrossAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var heard []int
		f := v.join("", awful, 1) // the first is sent before there is a connection
		for n := range 100 {
			if f.command(n); n == 30 {
				f.setLink(outage)
			} else if n == 60 {
				f.setLink(awful)
			}
			v.run(100*ms, v.listen(&heard))
		}
		v.run(2*time.Second, v.listen(&heard))
		wantCounting(t, "commands", heard, 100)
		testkit.Equal(t, "connections and commands waiting", [2]int{f.Status().Connections, f.Status().Commands}, [2]int{1, 0})
	})
}

func TestACommandUnderWayAtAReconnectArrivesOnce(t *testing.T) {
	for ticks := range 12 { // from before it is sent until after it is acknowledged
		synctest.Test(t, func(t *testing.T) {
			v := newVenue(t, online.ServerConfig{})
			var heard []int
			f := v.join("", rtt100, 1)
			v.run(time.Second, nil)
			f.command(0)
			v.run(time.Duration(ticks)*tick, v.listen(&heard))
			f.hangUp()
			f.command(1)
			v.run(2*time.Second, v.listen(&heard))
			wantCounting(t, "commands", heard, 2)
			testkit.Equal(t, "connections", f.Status().Connections, 2)
		})
	}
}

func TestARestartedServerIsNotSentWhatTheLastMayHaveHad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var heard []int
		f := v.join("", rtt100, 1)
		v.run(time.Second, nil)
		f.command(7)
		v.run(4*tick, nil)
		v.open(online.ServerConfig{})
		f.hangUp()
		v.run(4*tick, nil)
		f.command(0)
		v.run(2*time.Second, v.listen(&heard))
		wantCounting(t, "commands", heard, 1)
		testkit.Equal(t, "in doubt", f.Status().CommandsInDoubt, 1)
		wantError(t, f.Status().Err, nil, "1 commands may not have arrived")
	})
}

func TestCommandsBeyondTheRateWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{CommandRate: 10})
		var heard []int
		f := v.join("", rtt100, 1)
		for n := range 256 {
			testkit.Must(t, purchases.Send(f.Client, n))
		}
		wantError(t, purchases.Send(f.Client, 256), online.ErrBacklog, `commands "purchases"`)
		v.run(5*time.Second, v.listen(&heard))
		within(t, "commands in 5 s", len(heard), 55, 60)
		v.run(21*time.Second, v.listen(&heard))
		wantCounting(t, "commands", heard, 256)
	})
}

func TestABurstOfLargeCommandsHoldsUpNoInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var heard []int
		f := v.join("", rtt100, 1)
		f.input = func() pedal { return pedal{} }
		most := 0
		serve := func() {
			v.listen(&heard)()
			v.race(map[*online.Room]track{v.Lobby(): {}})
			most = max(most, len(f.me.Pending()))
		}
		v.run(time.Second, serve)
		before, text := most, strings.Repeat("x", 190)
		for n := range 100 {
			testkit.Must(t, chat.Send(f.Client, line{n, [4]string{text, text, text, text}}))
		}
		v.run(5*time.Second, serve)
		wantCounting(t, "commands", heard, 100)
		within(t, "most inputs pending", most, before, before+2)
	})
}

func TestACommandThatCannotGoIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		f, text := v.join("", netsim.Profile{}, 1), strings.Repeat("x", 255)
		wantError(t, chat.Send(f.Client, line{Text: [4]string{text, text, text, text}}), nil, "over the limit of 900")
		v.run(time.Second, nil)
		v.peers[""].Kick("spam")
		v.run(time.Second, nil)
		wantError(t, purchases.Send(f.Client, 1), online.ErrKicked, "spam")
	})
}

func TestCloseWaitsForTheLastCommandOrSaysThatItDidNotArrive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{})
		var heard []int
		good, cutOff := v.join("a", rtt100, 1), v.join("b", rtt100, 2)
		v.run(time.Second, nil)
		cutOff.setLink(outage)
		closed := map[*fan]chan error{good: make(chan error, 1), cutOff: make(chan error, 1)}
		for f, result := range closed {
			f.command(0)
			go func() { result <- f.Close() }()
		}
		v.run(2*time.Second, v.listen(&heard))
		wantCounting(t, "commands", heard, 1)
		testkit.Must(t, <-closed[good])
		wantError(t, <-closed[cutOff], nil, "1 commands unacknowledged")
	})
}

func TestCommandsThatTheGameNeverReadsCostOnlyTheirSender(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := newVenue(t, online.ServerConfig{CommandRate: 1000})
		pest := v.join("pest", rtt100, 1)
		v.join("other", rtt100, 2)
		v.run(time.Second, nil)
		first := v.peers["pest"]
		for n := range 257 {
			testkit.Must(t, purchases.Send(pest.Client, n))
			v.run(tick, nil)
		}
		v.run(time.Second, nil)
		wantError(t, first.Err(), online.ErrProtocol, "256 commands of channel 5 unread")
		testkit.Must(t, v.peers["other"].Err())
	})
}
