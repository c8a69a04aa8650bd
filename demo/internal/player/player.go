// Package player is the arena's client, less the window. The demo draws it,
// and each bot plays one.
package player

import (
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/transport"
)

// Config says what happens when the playhead reaches an event. Its zero value works.
type Config struct {
	OnShot func(arena.Shot)
	// OnRuling gets the server's verdict on a shot of this player's, and what was aimed at.
	OnRuling func(arena.Ruling, Aim)
}

// Player is one client. It belongs to the game's goroutine.
type Player struct {
	// Smoothing is on at first. With it off, each ship is shown as its latest snapshot has it.
	Smoothing bool
	// Guessing is on at first. With it off, ships are blended in straight lines.
	Guessing bool
	// TimeOnly plays as a simpler client: it blends straight, and inputs claim a bare time in
	// place of the two snapshots drawn. The rewind is then wrong where one was lost.
	TimeOnly bool

	Timeline *netclient.Client
	Systems  *systems.Systems
	Conn     *online.Client
	Own      *netclient.Predictor[arena.Ship, arena.Input]

	ships   *netclient.Stream[arena.Ship]
	fleet   *systems.Store[arena.Ship]
	aims    aims
	pending []netclient.Input[arena.Input] // kept for its room
	started time.Time
}

// Connect returns at once. The player joins when it can, and again after a drop.
func Connect(dial transport.Dialer, config Config) (*Player, error) {
	timeline, err := netclient.New(netclient.Config{})
	if err != nil {
		return nil, err
	}
	p := &Player{Smoothing: true, Guessing: true, Timeline: timeline, Systems: systems.New(timeline), ships: netclient.NewStream(timeline, arena.Blend)}
	p.started = time.Now()
	netclient.SetPosition(p.ships, arena.Position)
	p.ships.SetPhysics(arena.Physics)
	p.fleet = systems.NewStore(p.Systems, p.ships)
	if p.Own, err = netclient.NewPredictor(p.ships, arena.Step, arena.Same, netclient.PredictorConfig{}); err != nil {
		return nil, err
	}

	shots := netclient.NewEvents(timeline, func(e netclient.Event[arena.Shot]) {
		if config.OnShot != nil {
			config.OnShot(e.Value)
		}
	})
	rulings := netclient.NewEvents(timeline, func(e netclient.Event[arena.Ruling]) {
		if aim, ok := p.aims.of(e.Value.Input); ok && config.OnRuling != nil {
			config.OnRuling(e.Value, aim)
		}
	})
	p.Conn, err = online.Connect(arena.Schema, dial, timeline, online.ClientConfig{},
		arena.Ships.Feed(p.ships), arena.Shots.Feed(shots), arena.Rulings.Feed(rulings))
	if err != nil {
		return nil, err
	}
	return p, nil
}

// ID is that of the player's own ship, or 0 while there is none.
func (p *Player) ID() netclient.ID {
	if id, ok := arena.Inputs.Entity(p.Conn); ok {
		return id
	}
	return 0
}

// Step plays one tick of the player's own ship, ahead of the server, and
// reports whether it fired. Call [Player.Send] after a frame's steps.
func (p *Player) Step(input arena.Input) (ship arena.Ship, fired bool) {
	p.Timeline.UsePositions(p.Guessing && !p.TimeOnly)
	id := p.ID()
	if id == 0 {
		p.Own.Release()
		return ship, false
	}
	p.Own.Control(id)
	before, after := p.Own.Step(input)
	p.pending = p.Own.AppendPending(p.pending[:0])
	for _, input := range p.pending { // a Step may run no tick, or several
		if _, noted := p.aims.of(input.Seq); !noted {
			p.aims.add(p.aim(input))
		}
	}
	return after, arena.Fired(before, after)
}

// Send sends the inputs that the server has yet to acknowledge.
func (p *Player) Send() error {
	p.pending = p.Own.AppendPending(p.pending[:0])
	for i, input := range p.pending {
		if aim, ok := p.aims.of(input.Seq); ok {
			p.pending[i].View = aim.view
		}
	}
	return arena.Inputs.SendPending(p.Conn, p.pending)
}

// Remotes returns the other living ships, as the last frame showed them.
func (p *Player) Remotes() []Remote {
	var remotes []Remote
	for id, ship := range p.fleet.All() {
		latest, at, _ := p.ships.Latest(id) // the zero ship is not alive
		ghost := latest.State
		if !p.Smoothing {
			ship, ghost = ghost, ship
		}
		if ship.Alive() {
			remotes = append(remotes, Remote{id, ship, ghost, at})
		}
	}
	return remotes
}

// Remote is another player's ship, or a drone.
type Remote struct {
	ID         netclient.ID
	arena.Ship            // as shown
	Ghost      arena.Ship // as it would be with smoothing switched the other way
	latestAt   time.Duration
}
