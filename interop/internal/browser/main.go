//go:build interop && js

// Browser is the game that the tests run in a page. It takes its tasks from the
// server that the page's URL names after the #.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"strings"
	"syscall/js"
	"time"

	"github.com/netlerp/netlerp/interop/internal/task"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

var location = js.Global().Get("location")

func main() {
	ctx := context.Background()
	dial, err := transport.NewDialer(strings.TrimPrefix(location.Get("hash").String(), "#"), transport.DialConfig{Kind: transport.KindWebSocket})
	check(err)
	test, err := dial(ctx)
	for errors.Is(err, transport.ErrNoAnswer) { // a browser that is still starting can be that slow
		time.Sleep(time.Second)
		test, err = dial(ctx)
	}
	check(err)
	for {
		msg, err := test.Receive(ctx)
		check(err)
		var t task.Task
		check(json.Unmarshal(msg, &t))
		if t.Action == task.Leave {
			location.Set("href", "about:blank")
			time.Sleep(time.Hour) // as a game would, it runs for as long as the page does
		}
		go func() {
			var result task.Result
			if err := run(ctx, t, &result); err != nil {
				result.Err, result.NoAnswer = err.Error(), errors.Is(err, transport.ErrNoAnswer)
			}
			msg, err := json.Marshal(result)
			check(err)
			_ = test.Send(ctx, msg) // it fails while the page is being left
		}()
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, t task.Task, result *task.Result) error {
	dial, err := transport.NewDialer(t.Server, transport.DialConfig{Kind: t.Kind})
	if err != nil {
		return err
	}
	if t.Action == task.Join {
		return join(dial, t.Token)
	}
	dialing := ctx
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		dialing, cancel = context.WithTimeout(ctx, t.Timeout)
		defer cancel()
	}
	conn, err := dial(dialing)
	if err != nil {
		return err
	}
	defer conn.Close("")
	result.Kind = conn.Kind()
	switch t.Action {
	case task.Greet:
		msg, err := conn.Receive(ctx)
		result.Message = string(msg)
		return err
	case task.SendFirst:
		check(conn.Send(ctx, make([]byte, transport.MaxMessage)))
	}
	return echo(ctx, conn)
}

func echo(ctx context.Context, conn transport.Conn) error {
	for {
		msg, err := conn.Receive(ctx)
		if err != nil {
			return err
		}
		_ = conn.Send(ctx, msg) // Receive reports the same error
	}
}

func join(dial transport.Dialer, token string) error {
	timeline, err := netclient.New(netclient.Config{})
	check(err)
	client, err := online.Connect(task.Schema, dial, timeline, online.ClientConfig{Token: token})
	check(err)
	defer client.Close()
	for client.Status().State != online.Closed {
		time.Sleep(20 * time.Millisecond)
	}
	return client.Status().Err
}
