package online_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// This is a short game of the Race, between the client and the server of the first release.
const (
	releasedHello  = "010106726163652f3103ea1ea536357e83b2b7a841ff026869"
	releasedPing   = "030100"
	releasedFrame1 = "040200010001000180a8d6b9070102070007070a00000000000000000000000000"
	releasedReport = "020200a09c01020101020101000a080c08000000000000f03f"
	releasedFrame2 = "040300020001010180dcdfcc07010207010601c0f03f0000010100080700000000000000"
)

func say(t *testing.T, c transport.Conn, text string) {
	t.Helper()
	message, err := hex.DecodeString(text)
	testkit.Must(t, err)
	testkit.Must(t, c.Send(t.Context(), message))
	synctest.Wait()
}

func hear(t *testing.T, c transport.Conn) string {
	t.Helper()
	message, err := c.Receive(t.Context())
	testkit.Must(t, err)
	return hex.EncodeToString(message)
}

func TestTheServerAnswersAReleasedClientByteForByte(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		server, err := online.Serve(Race, network, online.ServerConfig{})
		testkit.Must(t, err)
		defer server.Close()
		c, err := network.Dial(t.Context())
		testkit.Must(t, err)
		defer c.Close("")

		say(t, c, releasedHello)
		testkit.Equal(t, "the welcome", hear(t, c), releasedPing)
		joined, _ := server.Tick(time.Second)
		Strides.Assign(joined[0], 7)
		testkit.Must(t, server.Publish(Runners.Update([]netclient.Entity[Runner]{{ID: 7}}, nil)))
		testkit.Equal(t, "the first frame", hear(t, c), releasedFrame1)

		time.Sleep(20 * time.Millisecond)
		say(t, c, releasedReport)
		server.Tick(time.Second + 20*time.Millisecond)
		var runner Runner
		for in := range Strides.Due(joined[0]) {
			runner = run(runner, in.Value)
			testkit.Equal(t, "the view", in.View, netclient.View{Time: 5, From: 4, To: 6})
		}
		testkit.Must(t, Finishes.Broadcast(server, Finish{7}))
		testkit.Must(t, server.Publish(Runners.Update([]netclient.Entity[Runner]{{ID: 7, State: runner}}, nil)))
		testkit.Equal(t, "the second frame", hear(t, c), releasedFrame2)
	})
}

func TestTheClientAnswersAReleasedServerByteForByte(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network, clock := transport.NewMemory(), new(netclient.Client)
		defer network.Close()
		runners, winner := netclient.NewStream[Runner](clock, nil), netclient.ID(0)
		finishes := netclient.NewEvents(clock, func(e netclient.Event[Finish]) { winner = e.Value.Winner })
		client, err := online.Connect(Race, network.Dial, clock, online.ClientConfig{Token: "hi"}, Runners.Feed(runners), Finishes.Feed(finishes))
		testkit.Must(t, err)
		defer client.Close()
		c, err := network.Accept(t.Context())
		testkit.Must(t, err)

		testkit.Equal(t, "the hello", hear(t, c), releasedHello)
		say(t, c, releasedPing)
		say(t, c, releasedFrame1)
		time.Sleep(20 * time.Millisecond)
		testkit.Must(t, Strides.Send(client, Stride{DX: 1}, netclient.View{Time: 5, From: 4, To: 6}))
		// That server ignores every message of type 1 once it has had a hello.
		message := hear(t, c)
		for strings.HasPrefix(message, "01") || len(message) < 24 { // or it only acknowledges
			message = hear(t, c)
		}
		testkit.Equal(t, "the report", message, releasedReport)

		say(t, c, releasedFrame2)
		for range 240 {
			time.Sleep(time.Second / 60)
			clock.Advance()
		}
		runner, _, _ := runners.Latest(7)
		testkit.Equal(t, "place, ack, winner and error", fmt.Sprint(runner.State.X, runner.Ack, winner, client.Status().Err), "1 1 7 <nil>")
	})
}
