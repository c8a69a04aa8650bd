package online_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// A View as each release put it on the wire, with a field after it to show that nothing has moved.
type (
	sighting[V any] struct {
		View V
		N    int8
	}
	firstView  struct{ Time, From, To time.Duration }
	secondView struct {
		Time, From, To time.Duration
		Detail         [96]byte
	}
)

// echoSighting has a client send a value as an input, and the server send it back as a state and an event.
func echoSighting[Server, Client any](t *testing.T, view Client) (state, event sighting[Client]) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, c := newOneTypeGame[sighting[Server]](), newOneTypeGame[sighting[Client]]()
		network, clock := transport.NewMemory(), timeline(t)
		server, err := online.Serve(s.schema, network, online.ServerConfig{})
		testkit.Must(t, err)
		defer server.Close()
		seen := netclient.NewStream[sighting[Client]](clock, nil)
		heard := netclient.NewEvents(clock, func(e netclient.Event[sighting[Client]]) { event = e.Value })
		client, err := online.Connect(c.schema, network.Dial, clock, online.ClientConfig{}, c.stream.Feed(seen), c.events.Feed(heard))
		testkit.Must(t, err)
		defer client.Close()

		world := []netclient.Entity[sighting[Server]]{{ID: 1}}
		for n := range 30 {
			time.Sleep(tick)
			server.Tick(time.Duration(n) * tick)
			for p := range server.Peers() {
				s.input.Assign(p, 1)
				for in := range s.input.Due(p) {
					world[0].State = in.Value
					testkit.Must(t, s.events.Send(p, in.Value))
				}
			}
			testkit.Must(t, server.Publish(s.stream.Update(world, nil)))
			clock.Advance()
			testkit.Must(t, c.input.Send(client, sighting[Client]{view, 7}, netclient.View{}))
		}
		testkit.Must(t, client.Status().Err)
		e, _, _ := seen.Latest(1)
		state = e.State
	})
	return state, event
}

func wantEcho[Server any, Client comparable](t *testing.T, view Client) {
	t.Helper()
	t.Run(fmt.Sprintf("%T to %T", view, *new(Server)), func(t *testing.T) {
		state, event := echoSighting[Server](t, view)
		testkit.Equal(t, "the state", state, sighting[Client]{view, 7})
		testkit.Equal(t, "the event", event, sighting[Client]{view, 7})
	})
}

func TestAViewInAValueCrossesToAndFromEachRelease(t *testing.T) {
	bare := netclient.View{Time: 5, From: 4, To: 6}
	detailed := bare
	detailed.Detail[3] = 9

	wantEcho[netclient.View](t, detailed)
	wantEcho[[8]netclient.View](t, [8]netclient.View{bare, 7: bare})
	wantEcho[firstView](t, bare)
	wantEcho[netclient.View](t, firstView{5, 4, 6})
	wantEcho[secondView](t, detailed)
	wantEcho[netclient.View](t, secondView(detailed))
}
