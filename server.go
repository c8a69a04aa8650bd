package netlerp

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

// maxCatchUp is the longest stall that a server makes up for. It treats the rest as a pause.
const maxCatchUp = time.Second

// Rules are the server's half of a game. Each may be nil. A tick runs Leave and
// Join, each kind's Step and Move, each player's step, and then Tick.
type Rules struct {
	// Start runs once, before the first tick.
	Start func(*Server)
	// Join runs for each new player, who is a spectator until [Kind.Control].
	// One who connects again after an outage is a new player.
	Join func(*Server, *Player)
	// Leave runs for each player who has gone. The entity that they then still control is removed.
	Leave func(*Server, *Player)
	// Tick is the rest of the game: its enemies, its pickups, its score.
	Tick func(*Server)
}

// A Player is one connection to a server. Its Peer knows its address and round trip.
type Player struct {
	*online.Peer
	// Name is from [Options.Name], cut to 32 bytes, or else such as "player 2". Two may have the same.
	Name string

	server *Server
	entity netclient.ID   // that they control, or 0
	view   netclient.View // of their input for this tick
	events []func() error // each sends one, with the next snapshot
}

// Kick disconnects the player for good, once their events have arrived. Their Update returns the reason.
func (p *Player) Kick(reason string) {
	p.sendEvents()
	p.Peer.Kick(reason)
}

func (p *Player) sendEvents() {
	for _, send := range p.events {
		p.server.check(send())
	}
	p.events = slices.Delete(p.events, 0, len(p.events))
}

// A Server has the true world, and runs the [Rules] on it.
type Server struct {
	// Online carries the messages. Use it for its Stats and to Drain.
	Online *online.Server

	end
	rules     Rules
	rewinding netserver.CompensatorConfig
	invite    func() string // nil without Options.Host

	sources []anySource
	inputs  anyDispatcher // nil in a game with no input
	updates []online.Update
	lastID  netclient.ID

	players []*Player // replaced when one leaves, since the game may be ranging over it
	byPeer  map[*online.Peer]*Player
	acting  *Player // whose step is running

	ticks int
	epoch time.Time // when the real clock was at tick 0
}

// Serve starts a server with no player of its own, on [Options.Host] or
// [Options.Listener]. Nothing happens until [Server.Run] or [Server.Tick].
func (g *Game) Serve(rules Rules, options Options) (*Server, error) {
	options.Headless = true
	if err := errors.Join(g.start(), options.check()); err != nil {
		return nil, fmt.Errorf("netlerp: %w", err)
	}
	return g.serve(rules, &options)
}

func (g *Game) serve(rules Rules, o *Options, listeners ...transport.Listener) (*Server, error) {
	s := &Server{end: newEnd(g, o), rules: rules, byPeer: map[*online.Peer]*Player{}}
	s.rewinding = netserver.CompensatorConfig{MaxRewind: o.MaxRewind, MaxGuess: o.Timeline.MaxGuess, Extrapolation: o.Timeline.Extrapolation}
	for _, d := range g.declarations {
		state, err := d.serve(s)
		if err != nil {
			return nil, fmt.Errorf("netlerp: %w", err)
		}
		s.states = append(s.states, state)
	}
	if err := s.listen(o, listeners); err != nil {
		return nil, fmt.Errorf("netlerp: %w", err)
	}
	if rules.Start != nil {
		rules.Start(s)
	}
	return s, nil
}

// Time implements [World].
func (s *Server) Time() time.Duration { return netclient.TickTime(s.ticks, float64(s.game.tickRate)) }

// Players yields the players, oldest first.
func (s *Server) Players() iter.Seq[*Player] { return slices.Values(s.players) }

// Run runs ticks by the real clock until ctx ends.
func (s *Server) Run(ctx context.Context) {
	for ctx.Err() == nil {
		s.catchUp()
		time.Sleep(time.Until(s.epoch.Add(s.Time() + s.game.Tick())))
	}
}

// catchUp runs the ticks that are due. A tick may run up to half its length early,
// so that a host's Updates, which come a little unevenly, each run exactly one.
func (s *Server) catchUp() {
	tick := s.game.Tick()
	now := time.Now()
	if now.Sub(s.epoch)-s.Time() > maxCatchUp+tick {
		s.epoch = now.Add(-s.Time() - tick)
	}
	for s.Time()+tick/2 <= now.Sub(s.epoch) {
		s.Tick()
	}
}

// Tick runs one tick, for a game that keeps time itself.
func (s *Server) Tick() {
	s.ticks++
	joined, left := s.Online.Tick(s.Time())
	for _, peer := range left {
		s.leave(s.byPeer[peer])
	}
	for _, peer := range joined {
		s.join(peer)
	}
	s.simulate()
	if s.ticks%(s.game.tickRate/s.game.snapshotRate) == 0 {
		s.publish()
	}
}

func (s *Server) join(peer *online.Peer) {
	p := &Player{Peer: peer, Name: nameOf(peer), server: s}
	s.players = append(s.players, p)
	s.byPeer[peer] = p
	if s.rules.Join != nil {
		s.rules.Join(s, p)
	}
}

func (s *Server) leave(p *Player) {
	i := slices.Index(s.players, p)
	s.players = slices.Concat(s.players[:i], s.players[i+1:])
	delete(s.byPeer, p.Peer)
	if s.rules.Leave != nil {
		s.rules.Leave(s, p)
	}
	for _, source := range s.sources {
		source.removeID(p.entity)
	}
	p.entity, p.view = 0, netclient.View{} // what they have thrown flies on, in the present
}

func (s *Server) simulate() {
	if s.inputs != nil {
		s.inputs.collect()
	}
	for _, source := range s.sources {
		source.moveAll()
	}
	if s.inputs != nil {
		s.inputs.stepAll()
	}
	if s.rules.Tick != nil {
		s.rules.Tick(s)
	}
	for _, source := range s.sources {
		source.seatRiders()
	}
}

// begin and finish go round a step or a Move, on behalf of a player or of nobody.
func (s *Server) begin(p *Player) { s.acting, s.stepping = p, true }

func (s *Server) finish() {
	for _, source := range s.sources {
		source.adopt()
	}
	s.acting, s.stepping = nil, false
}

func (s *Server) publish() {
	if s.inputs != nil {
		s.inputs.assign()
	}
	for _, p := range s.players {
		p.sendEvents()
	}
	s.updates = s.updates[:0]
	for _, source := range s.sources {
		s.updates = append(s.updates, source.update())
	}
	s.check(s.Online.Publish(s.updates...))
	for _, update := range s.updates {
		update.Release()
	}
}

// newID counts across all kinds, so that a reference needs no kind.
func (s *Server) newID() netclient.ID {
	s.lastID++
	return s.lastID
}

// Close tells the players that the server is shutting down, and frees its address.
func (s *Server) Close() error {
	for _, p := range s.players {
		p.sendEvents()
	}
	return s.Online.Close()
}
