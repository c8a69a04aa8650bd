package online

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/transport"
)

const defaultMaxClients = 256

// ServerConfig adjusts a [Server]. Its zero value works.
type ServerConfig struct {
	// Accept checks a client's token. It runs on that connection's goroutine, and may wait until
	// ctx ends. The client is shown the text of an error, and does not try again.
	// Nil lets everyone in.
	Accept func(ctx context.Context, token string) error

	// Inputs sets the rate at which each client's inputs fall due. The zero value is for
	// clients that give 60 a second.
	Inputs netserver.InputConfig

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
// Call its methods, and those of its peers and channels, from the loop's goroutine.
// Only Stats and Close are safe from any.
type Server struct {
	contract contract
	config   ServerConfig
	listener transport.Listener
	closing  context.Context // ends when Close is called
	close    func() error
	wg       sync.WaitGroup

	// These belong to the game's goroutine.
	peers             []*Peer
	now               time.Duration
	ticked, published bool
	publishedAt       time.Duration

	mu      sync.Mutex
	joining []*Peer
	lastID  uint64
	stats   ServerStats
	err     error // why the listener failed
}

// Serve starts accepting clients, and returns. Unless it fails, the Server owns the listener.
func Serve(schema *Schema, listener transport.Listener, config ServerConfig) (*Server, error) {
	config.MaxClients = cmp.Or(config.MaxClients, defaultMaxClients)
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	contract, err := schema.contract()
	_, inputsErr := netserver.NewInputQueue[struct{}](config.Inputs)
	err = errors.Join(err, inputsErr, checkTimeout(config.Timeout))
	if listener == nil {
		err = errors.Join(err, errors.New("the listener is nil"))
	}
	if config.MaxClients < 0 {
		err = errors.Join(err, errors.New("MaxClients must not be negative"))
	}
	if err != nil {
		return nil, fmt.Errorf("online: %w", err)
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	s := &Server{contract: contract, config: config, listener: listener, closing: ctx}
	s.close = sync.OnceValue(func() error {
		cancel(fmt.Errorf("%w: the server is shutting down", ErrClosed))
		s.wg.Wait()
		return listener.Close()
	})
	s.wg.Go(s.listen)
	return s, nil
}

// Tick starts a tick, and returns the clients that have joined and left since the last one.
// Each client is in joined once, and in left once at a later tick.
//
// now is the game's clock, from any start. It stamps this tick's snapshots and events, and
// meters the inputs, so it must keep pace with real time.
func (s *Server) Tick(now time.Duration) (joined, left []*Peer) {
	s.now, s.ticked = now, true
	s.mu.Lock()
	joined, s.joining = s.joining, nil
	s.mu.Unlock()

	for _, p := range s.peers {
		if p.Err() != nil {
			left = append(left, p)
		}
	}
	if left != nil {
		s.peers = slices.DeleteFunc(s.peers, func(p *Peer) bool { return slices.Contains(left, p) })
	}
	s.peers = append(s.peers, joined...)
	for _, p := range s.peers {
		p.collect()
	}
	return joined, left
}

// Peers yields the clients as of the last Tick, oldest first.
func (s *Server) Peers() iter.Seq[*Peer] { return slices.Values(s.peers) }

// Stats returns the totals so far.
func (s *Server) Stats() ServerStats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

func (s *Server) count(change func(*ServerStats)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.stats)
}

// Close gives the events already sent up to a second to arrive, tells each client that the
// server is shutting down, and closes the listener. It returns when all of that is done.
func (s *Server) Close() error { return s.close() }
