package online

import (
	"cmp"
	"context"
	crand "crypto/rand"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

const (
	dialTimeout            = 10 * time.Second
	minBackoff, maxBackoff = 200 * time.Millisecond, 5 * time.Second
)

// ClientConfig adjusts a [Client]. Its zero value works.
type ClientConfig struct {
	// Token goes to [ServerConfig.Accept]. It is UTF-8 of at most 800 bytes.
	Token string

	// Timeout gives up on a connection whose server is silent for this long. Zero means 10 s.
	Timeout time.Duration
}

// A Feed tells one [Client] where a channel's data goes. [Stream.Feed] and [Events.Feed] make it.
type Feed struct {
	channel   *channel
	err       error
	timeline  *netclient.Client // nil if it cannot be known
	snapshot  func(s *protocol.Snapshot, predicted ackChoice, d dialect) error
	noteInput func(seq uint32)                     // tells the stream's predictors that Send has used a number
	withhold  func(id netclient.ID, withheld bool) // and that the server has taken an entity away, or given it back
	event     func(id uint64, e protocol.Event, d dialect) error
}

// A Client keeps a game connected to its server. It works on goroutines of its own, so it stays
// connected while the game's loop is stopped, as in a hidden tab. It is safe for concurrent use.
type Client struct {
	schema    channelTable
	config    ClientConfig
	dial      transport.Dialer
	timeline  *netclient.Client
	feeds     []Feed // by channel
	session   protocol.SessionID
	cancel    context.CancelCauseFunc
	done      chan struct{}
	predicted atomic.Uint32 // an ackChoice

	mu       sync.Mutex
	status   Status
	heardAt  time.Time
	current  *clientConn   // nil unless Connected
	inputs   []inputSender // by channel
	commands commandSender
}

// Connect starts connecting, and returns at once; its error is for mistakes in the arguments.
// The Client pushes snapshots and events to the feeds as they arrive, and drops those of a
// channel that has none. The feeds must belong to timeline, which is reset for each connection.
//
// After a failure it tries again, first within 200 ms and at most 5 s apart, until it is closed
// or gets [ErrVersion], [ErrToken] or [ErrKicked].
func Connect(schema *Schema, dial transport.Dialer, timeline *netclient.Client, config ClientConfig, feeds ...Feed) (*Client, error) {
	table, err := schema.table()
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	c := &Client{schema: table, config: config, dial: dial, timeline: timeline, done: make(chan struct{})}
	c.feeds, c.inputs = make([]Feed, len(table.channels)), make([]inputSender, len(table.channels))
	crand.Read(c.session[:])
	if err == nil {
		err = c.setUp(feeds)
	}
	if err != nil {
		return nil, fmt.Errorf("online: %w", err)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	c.cancel = cancel
	go c.run(ctx)
	return c, nil
}

func (c *Client) setUp(feeds []Feed) error {
	if c.dial == nil || c.timeline == nil {
		return errors.New("the dialer and the timeline must not be nil")
	}
	for _, f := range feeds {
		if err := c.schema.check(f.channel); err != nil {
			return err
		}
		if f.err != nil {
			return fmt.Errorf("%v: %w", f.channel, f.err)
		}
		if f.timeline != nil && f.timeline != c.timeline {
			return fmt.Errorf("%v feeds a stream of another timeline", f.channel)
		}
		if c.feeds[f.channel.index].channel != nil {
			return fmt.Errorf("%v has two feeds", f.channel)
		}
		c.feeds[f.channel.index] = f
	}
	return errors.Join(checkTimeout(c.config.Timeout), checkText("the token", c.config.Token, protocol.MaxToken))
}

// Close gives the commands already sent up to a second to arrive, tells the server that the
// client is leaving, and waits for its goroutines to stop. The error counts any commands that
// are not known to have arrived.
func (c *Client) Close() error {
	for start := time.Now(); time.Since(start) < linger; time.Sleep(reportGap) {
		if s := c.Status(); s.Commands == 0 || s.State != Connected {
			break
		}
	}
	c.cancel(fmt.Errorf("%w: the client has left", ErrClosed))
	<-c.done
	if n := c.Status().Commands; n > 0 {
		return fmt.Errorf("online: closed with %d commands unacknowledged", n)
	}
	return nil
}

func (c *Client) run(ctx context.Context) {
	defer close(c.done)
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		lasted, err := c.connect(ctx, c.schema.firstDialect())
		if older, ok := c.schema.secondDialect(err); ok {
			lasted, err = c.connect(ctx, older)
		}
		if final(err) {
			c.disconnected(Closed, err)
			return
		}
		c.disconnected(Connecting, err)
		if lasted > maxBackoff {
			backoff = minBackoff
		}
		select {
		case <-time.After(backoff/2 + rand.N(backoff/2)): // or a restarted server gets all its clients at once
		case <-ctx.Done():
			c.disconnected(Closed, context.Cause(ctx))
			return
		}
	}
}

// connect sees one connection through, and says how long it lasted and why it ended.
func (c *Client) connect(ctx context.Context, d dialect) (time.Duration, error) {
	dialing, cancel := context.WithTimeout(ctx, dialTimeout)
	conn, err := c.dial(dialing)
	cancel()
	if err != nil {
		return 0, err
	}
	cc := &clientConn{connection: newConnection(ctx, conn), client: c}
	cc.dialect = d
	err = cc.run(cc.receiveLoop, cc.sendLoop)
	return cc.now(), err
}

func (c *Client) disconnected(state State, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current = nil
	c.resetInputs()
	c.status.State, c.status.Err, c.status.Kind, c.status.RoundTrip = state, err, "", 0
}

// resetInputs forgets the assigned entities, and the inputs for them. It needs the lock.
func (c *Client) resetInputs() {
	for i := range c.inputs {
		c.inputs[i].reset()
	}
}
