package online

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/transport"
)

const (
	defaultMaxClients  = 256
	defaultCommandRate = 30
)

// ServerConfig adjusts a [Server]. Its zero value works.
type ServerConfig struct {
	// Accept checks a client's token. It runs on that connection's goroutine, and may wait until
	// ctx ends. The client is shown the text of an error, and does not try again.
	// [AddrOf] gives the client's address from ctx. Nil lets everyone in.
	Accept func(ctx context.Context, token string) error

	// Inputs sets the rate at which each client's inputs fall due. The zero value is for
	// clients that give 60 a second.
	Inputs netserver.InputConfig

	// CommandRate is how many commands a second the game is given from each client, which may save
	// up a second's worth. The rest wait their turn. Zero means 30.
	CommandRate int

	// NoRewind is for a game with no lag compensation. The server then keeps no log of what it has
	// sent each client, until [Stream.Sent] asks for one. Otherwise a game with an input keeps one for
	// each client and stream: 10 kB, and 8 bytes for each entity seen, and for each that came or
	// went in the last 256 snapshots.
	NoRewind bool

	// MaxClients limits the connections, those still in their handshake too. Zero means 256.
	MaxClients int

	// Timeout drops a client that acknowledges nothing for this long. Zero means 10 s.
	Timeout time.Duration
}

// ServerStats are a server's totals. Bytes do not count the transport's own headers.
type ServerStats struct {
	Clients                  int    // connected now
	Refused                  uint64 // connections that ended before they joined
	Sent                     uint64 // calls of Publish that went out, summed over clients
	Skipped                  uint64 // and those held back from a client whose link was behind
	BytesSent, BytesReceived uint64
}

// A Server connects clients to a game's tick loop, and never makes that loop wait.
//
// Call its methods, and those of its rooms, peers and channels, from the loop's goroutine.
// Only Stats, Drain and Close are safe from any.
type Server struct {
	schema   channelTable
	config   ServerConfig
	listener transport.Listener
	closing  context.Context // ends when Close is called
	close    func() error
	wg       sync.WaitGroup

	// These belong to the game's goroutine.
	peers []*Peer
	lobby *Room
	now   time.Duration
	ticks uint64

	draining                                         atomic.Bool
	clients                                          atomic.Int64
	refused, sent, skipped, bytesSent, bytesReceived atomic.Uint64

	mu       sync.Mutex
	joining  []*Peer
	lastID   uint64
	sessions sessionTable
	err      error // why the listener failed
}

// Serve starts accepting clients, and returns. Unless it fails, the Server owns the listener.
func Serve(schema *Schema, listener transport.Listener, config ServerConfig) (*Server, error) {
	config.MaxClients = cmp.Or(config.MaxClients, defaultMaxClients)
	config.CommandRate = cmp.Or(config.CommandRate, defaultCommandRate)
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	table, err := schema.table()
	err = errors.Join(err, checkInputs(config.Inputs), checkTimeout(config.Timeout))
	if listener == nil {
		err = errors.Join(err, errors.New("the listener is nil"))
	}
	if config.MaxClients < 0 || config.CommandRate < 0 {
		err = errors.Join(err, errors.New("MaxClients and CommandRate must not be negative"))
	}
	if err != nil {
		return nil, fmt.Errorf("online: %w", err)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	s := &Server{schema: table, config: config, listener: listener, closing: ctx}
	s.lobby = s.NewRoom()
	s.close = sync.OnceValue(func() error {
		cancel(fmt.Errorf("%w: the server is shutting down", ErrClosed))
		s.wg.Wait()
		return listener.Close()
	})
	s.wg.Go(s.listen)
	return s, nil
}

func checkInputs(config netserver.InputConfig) error {
	_, err := netserver.NewInputQueue[struct{}](config)
	return err
}

// Tick starts a tick, and returns the clients that have joined and left since the last one.
// Each client is in joined once, and in left once at a later tick.
//
// now is the game's clock, from any start. It stamps this tick's snapshots and events, and
// meters the inputs, so it keeps pace with real time, unless the game is slowed or paused.
func (s *Server) Tick(now time.Duration) (joined, left []*Peer) {
	for _, p := range s.peers {
		p.catchUpIfOverdue()
	}
	s.now = now
	s.ticks++
	s.mu.Lock()
	joined, s.joining = s.joining, nil
	s.mu.Unlock()

	for _, p := range s.peers {
		if p.Err() != nil {
			left = append(left, p)
			p.reported = true
			p.room.remove(p)
		}
	}
	if left != nil {
		s.peers = slices.DeleteFunc(s.peers, func(p *Peer) bool { return p.reported })
	}
	for _, p := range joined {
		s.peers = append(s.peers, p)
		s.lobby.add(p)
	}
	zero := time.Now().Add(-now)
	for _, p := range s.peers {
		p.collect(zero)
	}
	return joined, left
}

// Peers yields the clients as of the last Tick, oldest first, whatever their room.
func (s *Server) Peers() iter.Seq[*Peer] { return slices.Values(s.peers) }

// Stats returns the totals so far.
func (s *Server) Stats() ServerStats {
	return ServerStats{
		Clients: int(s.clients.Load()), Refused: s.refused.Load(),
		Sent: s.sent.Load(), Skipped: s.skipped.Load(),
		BytesSent: s.bytesSent.Load(), BytesReceived: s.bytesReceived.Load(),
	}
}

// Drain refuses every newcomer from here on, reconnecting players too, with [ErrDraining], after
// which a client tries again. It also makes the listener's health route fail. Those connected play
// on: Close the server when their matches have ended.
func (s *Server) Drain() {
	s.draining.Store(true)
	if l, ok := s.listener.(interface{ Drain() }); ok {
		l.Drain()
	}
}

// Close gives the events already sent up to a second to arrive, tells each client that the
// server is shutting down, and closes the listener. It returns when all of that is done.
func (s *Server) Close() error { return s.close() }
