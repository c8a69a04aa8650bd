package online_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

func TestMistakesInASchemaAreReported(t *testing.T) {
	for want, declare := range map[string]func(*online.Schema){
		`stream "paths": wire: []int is of kind slice`: func(s *online.Schema) { online.DeclareStream[[]int](s, "paths", nil) },
		`input "i": netserver: InputConfig`: func(s *online.Schema) {
			online.DeclareInput[move](online.DeclareStream[ship](s, "s", nil), "i", nil).WithConfig(netserver.InputConfig{Tick: -1})
		},
		`events "a": the name is taken`: func(s *online.Schema) {
			online.DeclareStream[ship](s, "a", nil)
			online.DeclareEvents[note](s, "a", nil)
		},
		`events "32": over the limit`: func(s *online.Schema) {
			for i := range 33 {
				online.DeclareEvents[note](s, fmt.Sprint(i), nil)
			}
		},
		`input "4": over the limit`: func(s *online.Schema) {
			stream := online.DeclareStream[ship](s, "ships", nil)
			for i := range 5 {
				online.DeclareInput[move](stream, fmt.Sprint(i), nil)
			}
		},
	} {
		s, memory := online.NewSchema("game"), transport.NewMemory()
		declare(s)
		_, err := online.Serve(s, memory, online.ServerConfig{})
		wantError(t, err, nil, want)
		_, err = online.Connect(s, memory.Dial, timeline(t), online.ClientConfig{})
		wantError(t, err, nil, want)
	}
}

func TestMistakesInSettingUpAreReported(t *testing.T) {
	memory, line := transport.NewMemory(), timeline(t)
	stream := netclient.NewStream(line, blendShip)
	serve := func(s *online.Schema, l transport.Listener, config online.ServerConfig) error {
		_, err := online.Serve(s, l, config)
		return err
	}
	connect := func(config online.ClientConfig, feeds ...online.Feed) error {
		_, err := online.Connect(schema, memory.Dial, line, config, feeds...)
		return err
	}
	for want, err := range map[string]error{
		"schema is nil":          serve(nil, memory, online.ServerConfig{}),
		"at most 64 bytes":       serve(online.NewSchema(strings.Repeat("x", 65)), memory, online.ServerConfig{}),
		"listener is nil":        serve(schema, nil, online.ServerConfig{}),
		"must not be negative":   serve(schema, memory, online.ServerConfig{MaxClients: -1}),
		"Tick must be positive":  serve(schema, memory, online.ServerConfig{Inputs: netserver.InputConfig{Tick: -1}}),
		"the Timeout is 10ns":    connect(online.ClientConfig{Timeout: 10}),
		"at most 800 bytes":      connect(online.ClientConfig{Token: strings.Repeat("x", 801)}),
		`"ships" has two feeds`:  connect(online.ClientConfig{}, ships.Feed(stream), ships.Feed(stream)),
		"a nil netclient.Events": connect(online.ClientConfig{}, notes.Feed(nil)),
		"another timeline":       connect(online.ClientConfig{}, ships.Feed(netclient.NewStream(timeline(t), blendShip))),
		"of another schema":      connect(online.ClientConfig{}, Runners.Feed(netclient.NewStream[Runner](line, nil))),
		"the zero value":         connect(online.ClientConfig{}, online.Feed{}),
	} {
		wantError(t, err, nil, want)
	}
}

func TestMistakesInPlayAreReportedAndCostNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t, online.ServerConfig{})
		wantError(t, g.Publish(), nil, "call Tick first")
		p := g.joinDirect()
		g.run(20 * tick)
		wantError(t, g.Publish(), nil, "is not after the last one published")
		g.run(tick)

		for want, err := range map[string]error{
			`stream "ships" is given twice`:          g.Publish(ships.Update(nil, nil), ships.Update(nil, nil)),
			`stream "runners" is of another schema`:  g.Publish(Runners.Update(nil, nil)),
			`events "finishes" is of another schema`: Finishes.Broadcast(g.Server, Finish{}),
			"Text has 256 bytes":                     notes.Broadcast(g.Server, note{Text: strings.Repeat("x", 256)}),
			"201 bytes, over the limit of 200":       moves.Send(p.Client, move{Say: strings.Repeat("x", 192)}, netclient.View{}),
			"input 3 follows 1":                      moves.SendPending(p.Client, []netclient.Input[move]{{Seq: 1}, {Seq: 3}}),
		} {
			wantError(t, err, nil, want)
		}
		g.run(time.Second)
		testkit.Equal(t, "seen", fmt.Sprint(p.sees(), p.Status().Err, p.Status().Connections), "[1] <nil> 1")

		defer func() { wantError(t, fmt.Errorf("%v", recover()), nil, `input "strides" is of another schema`) }()
		Strides.Assign(g.joined[0], 1)
	})
}

type brokenListener struct{ transport.Listener }

func (brokenListener) Accept(context.Context) (transport.Conn, error) {
	return nil, errors.New("out of sockets")
}

func TestABrokenListenerIsReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGameOn(t, brokenListener{transport.NewMemory()}, nil, online.ServerConfig{})
		synctest.Wait()
		g.Tick(0)
		wantError(t, g.Publish(), nil, "no longer accepting clients: out of sockets")
	})
}
