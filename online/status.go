package online

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/transport"
)

// State is how far a [Client] has got.
type State int

// The states of a Client.
const (
	Connecting State = iota // for the first time, or again
	Connected
	Closed // for good, by Close or by a final refusal
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s < Connecting || s > Closed {
		return fmt.Sprintf("State(%d)", int(s))
	}
	return [...]string{"connecting", "connected", "closed"}[s]
}

// Status is a [Client] at one moment.
type Status struct {
	State State
	// Err is the last thing that went wrong, and is cleared by a new connection.
	// While Connected, it is a snapshot or event that netclient refused, or commands in doubt.
	Err error

	// Kind and RoundTrip are zero unless Connected. RoundTrip is smoothed.
	Kind      transport.Kind
	RoundTrip time.Duration
	// Silence is the time since anything came from the server, or zero if nothing ever has.
	// A server that is running sends something every 150 ms.
	Silence time.Duration
	// Commands is how many the server's game is not yet known to have been given.
	Commands int

	// These are totals over all connections.
	Connections              int
	Snapshots                uint64 // arrivals that brought any, of however many streams
	BytesSent, BytesReceived uint64
	// CommandsInDoubt were sent to a server that then restarted or forgot this client. They may or
	// may not have reached its game, and so are not sent again.
	CommandsInDoubt int
}

// Status returns the client's state and figures.
func (c *Client) Status() Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := c.status
	status.Commands = len(c.commands.waiting)
	if !c.heardAt.IsZero() {
		status.Silence = time.Since(c.heardAt)
	}
	return status
}
