//go:build interop

// Package task is what a test and the program in its browser say to each other.
package task

import (
	"time"

	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// Schema is that of a game with no channels.
var Schema = online.NewSchema("interop/1")

// An Action is something for the browser to do.
type Action int

// The actions. All but Leave have a [Result].
const (
	Echo      Action = iota // dial, and send back each message until the connection ends
	SendFirst               // dial, send one message of the largest size at once, and go on as Echo
	Greet                   // dial, wait for the server's first message, and close
	Join                    // connect with package online, until the client gives up
	Leave                   // go to another page
)

// A Task is an action and its arguments.
type Task struct {
	Action  Action
	Server  string
	Kind    transport.Kind
	Timeout time.Duration // of the dial; zero for the dialer's own
	Token   string
}

// A Result is how a task ended.
type Result struct {
	Kind     transport.Kind
	Message  string // the server's first
	Err      string
	NoAnswer bool // Err wraps transport.ErrNoAnswer
}
