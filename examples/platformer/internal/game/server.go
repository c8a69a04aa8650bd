package game

import (
	"errors"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const (
	// TickRate is how many times a second to call [Server.Tick].
	TickRate         = 60
	ticksPerSnapshot = 3
	// maxRewind covers a player on the bad link. See docs/prediction.md.
	maxRewind = 700 * time.Millisecond
)

// Server owns the world.
type Server struct {
	*online.Server
	Players []netclient.Entity[Player]
	Lift    Lift
	Ball    Ball
	Stars   []netclient.Entity[Star]
	History *netserver.Compensator[Player]
	// Rewound is how far back the last swing was judged.
	Rewound time.Duration

	ticks    int
	peers    map[netclient.ID]*online.Peer
	lastStar netclient.ID
}

// NewServer serves an empty level.
func NewServer(listener transport.Listener) (*Server, error) {
	history, err := netserver.NewBoxCompensator(blendPlayer, Player.Box, netserver.CompensatorConfig{MaxRewind: maxRewind})
	if err != nil {
		return nil, err
	}
	netserver.SetPosition(history, playerPosition)
	server, err := online.Serve(schema, listener, online.ServerConfig{})
	if err != nil {
		return nil, err
	}
	return &Server{Server: server, Ball: Ball{X: 110, Y: 100}, History: history, peers: map[netclient.ID]*online.Peer{}}, nil
}

// Player returns a player, or nil.
func (s *Server) Player(id netclient.ID) *Player {
	if i := slices.IndexFunc(s.Players, func(p netclient.Entity[Player]) bool { return p.ID == id }); i >= 0 {
		return &s.Players[i].State
	}
	return nil
}

func (s *Server) join(id netclient.ID, x float64) {
	s.Players = append(s.Players, netclient.Entity[Player]{ID: id, State: Player{X: x, Y: FloorY, Facing: 1}})
}

// Tick runs one tick. The clock counts ticks, so that clients know each one's time exactly.
func (s *Server) Tick() error {
	s.ticks++
	now := netclient.TickTime(s.ticks, TickRate)
	joined, left := s.Server.Tick(now)
	for _, peer := range joined {
		s.peers[peer.ID()] = peer
		s.join(peer.ID(), 24)
		controlChannel.Assign(peer, peer.ID())
	}
	for _, peer := range left {
		delete(s.peers, peer.ID())
		s.Players = slices.DeleteFunc(s.Players, func(p netclient.Entity[Player]) bool { return p.ID == peer.ID() })
	}

	s.Lift, s.Ball = s.Lift.At(now), s.Ball.Step()
	s.moveStars()
	for i := range s.Players {
		p := &s.Players[i]
		if peer := s.peers[p.ID]; peer != nil {
			for in := range controlChannel.Due(peer) {
				s.movePlayer(p, in, playerChannel.Sent(peer))
			}
		} else {
			seen, _ := s.History.Newest()
			s.movePlayer(p, netclient.Input[Controls]{View: netclient.View{Time: seen}, Value: s.botControls(p)}, nil)
		}
	}

	if s.ticks%ticksPerSnapshot != 0 {
		return nil
	}
	return errors.Join(s.History.Record(netclient.Snapshot[Player]{Time: now, Entities: s.Players}), s.Publish(
		playerChannel.Update(s.Players, nil),
		liftChannel.Update([]netclient.Entity[Lift]{{State: s.Lift}}, nil),
		ballChannel.Update([]netclient.Entity[Ball]{{State: s.Ball}}, nil),
		starChannel.Update(s.Stars, nil),
	))
}

func (s *Server) movePlayer(e *netclient.Entity[Player], in netclient.Input[Controls], sent *netserver.SentLog[Player]) {
	p, throws := &e.State, e.State.Throws
	*p = p.Step(in.Value, s.Lift)
	push(p, &s.Ball)
	if p.Throws != throws {
		s.lastStar++
		s.Stars = append(s.Stars, netclient.Entity[Star]{ID: s.lastStar, State: throw(e.ID, *p)})
	}
	if p.Swing == swingTicks {
		s.swing(e, s.History.Rewind(in.View, sent))
	}
}

// swing hits the players that the attacker saw within reach.
func (s *Server) swing(attacker *netclient.Entity[Player], seen netserver.Rewind[Player]) {
	newest, _ := s.History.Newest()
	s.Rewound = newest - seen.Time

	reach, direction := attacker.State.Reach(), float64(attacker.State.Facing)
	for _, hit := range seen.Overlapping(nil, reach, attacker.ID) {
		if target := s.Player(hit.ID); target != nil && !inPresent(*target, s.Ball) {
			knock(target, direction)
		}
	}
	// A player whom clients predict is not seen in the past, and so is not rewound.
	for i := range s.Players {
		if target := &s.Players[i]; target != attacker && inPresent(target.State, s.Ball) && overlap(reach, target.State.Box()) {
			knock(&target.State, direction)
		}
	}
}

func (s *Server) moveStars() {
	flying := s.Stars[:0]
	for _, star := range s.Stars {
		var ok bool
		star.State, ok = star.State.Step()
		for i := range s.Players {
			if p := &s.Players[i]; ok && p.ID != star.State.Owner && overlap(star.State.box(), p.State.Box()) {
				knock(&p.State, star.State.VX/starSpeed)
				ok = false
			}
		}
		if ok {
			flying = append(flying, star)
		}
	}
	s.Stars = flying
}

func knock(p *Player, direction float64) {
	p.VX, p.VY, p.Stun, p.Hits = 1.5*direction, -2.5, 20, p.Hits+1
}
