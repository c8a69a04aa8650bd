package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/prediction"
)

// PredictorConfig sets up a [Predictor]. The zero value suits a game at 60 ticks a second.
type PredictorConfig struct {
	// Tick is the time that one step covers; the default is a 60th of a second.
	Tick time.Duration
	// HalfLife is how fast a correction is eased out of the picture. The
	// default is 50 ms; a negative value snaps.
	HalfLife time.Duration
	// Backlog is how long an input may go unacknowledged, and so the furthest
	// that the predictor runs ahead. It must exceed the round trip; the default is 1 s.
	Backlog time.Duration
	// NewestInput is for a server with no input queue: in each tick it applies
	// the newest input that it has, and it sends that one's number as [Entity.Ack].
	NewestInput bool
}

func (c PredictorConfig) withDefaults() (PredictorConfig, error) {
	if err := errors.Join(
		checkDuration("PredictorConfig.Tick", c.Tick),
		checkDuration("PredictorConfig.HalfLife", max(c.HalfLife, 0)),
		checkDuration("PredictorConfig.Backlog", c.Backlog),
	); err != nil {
		return c, err
	}
	c.Tick = cmp.Or(c.Tick, time.Second/60)
	c.HalfLife = cmp.Or(c.HalfLife, 50*time.Millisecond)
	c.Backlog = cmp.Or(c.Backlog, time.Second)
	if ticks := c.Backlog / c.Tick; ticks < prediction.Probes || ticks > 4096 {
		return c, fmt.Errorf("PredictorConfig.Backlog is %d ticks; it must be from %d to 4096", ticks, prediction.Probes)
	}
	return c, nil
}

// Predictor moves one local entity at once, by the same step as the server,
// and corrects it when the server disagrees. It reads the server's state from
// its stream, where [Entity.Ack] must be set. Give each local player its own.
// A [Group] adds other entities to the step.
//
// It runs on the server's clock, and follows drift, slow motion and pauses. The
// picture only changes speed for that, normally by 4%. If the server stands in
// for missing inputs, it keeps just far enough ahead for them to come a tick
// early, going by the last 3 s without their worst 250 ms.
//
// A predictor and its groups belong to the game's goroutine.
type Predictor[S, I any] struct {
	player *prediction.Player[S, I]
	client *Client
}

// AnyPredictor is a [Predictor] of any state and input. No other type can be one.
type AnyPredictor interface {
	simulation() (*prediction.Simulation, *Client)
}

func (p *Predictor[S, I]) simulation() (*prediction.Simulation, *Client) {
	if p == nil {
		return nil, nil
	}
	return &p.player.Sim, p.client
}

// simulationOf returns nil for a nil predictor.
func simulationOf(p AnyPredictor) (*prediction.Simulation, *Client) {
	if p == nil {
		return nil, nil
	}
	return p.simulation()
}

// NewPredictor returns a predictor that controls nothing yet.
//
// step is run again from each snapshot on, so it may depend only on its
// arguments, on [Predictor.Time] and on the predictor's groups and targets. It
// may change only those groups, and announce effects. same says whether two states
// are alike enough to count as no correction. Give it a tolerance: two machines
// may round differently.
func NewPredictor[S, I any](stream *Stream[S], step func(S, I) S, same func(a, b S) bool, config PredictorConfig) (*Predictor[S, I], error) {
	if stream == nil || step == nil || same == nil {
		return nil, errors.New("netclient: NewPredictor needs a stream, a step function and a same function")
	}
	config, err := config.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("netclient: %w", err)
	}
	view := func() prediction.View { return prediction.View(stream.View()) }
	player := prediction.NewPlayer(host{stream.client}, stream.shared, view, step, same, prediction.Config(config))
	return &Predictor[S, I]{player, stream.client}, nil
}

// KeepUnsent preserves the fields that the server does not send, which each
// snapshot would otherwise zero. keep is given the server's state and the one
// predicted for the same tick, and returns the first with those fields of the second.
func (p *Predictor[S, I]) KeepUnsent(keep func(server, predicted S) S) { p.player.KeepUnsent(keep) }

// Control makes an entity local and predicts it, releasing any other. If it was
// drawn as a remote one, it fades from there. Calling it again with the same id does nothing.
//
// With package online, the predictor lets go by itself while the server has
// taken the entity away: by Unassign, or by a move to a room with no Assign.
func (p *Predictor[S, I]) Control(id ID) { p.player.Control(id) }

// Release gives the entity back to the server, with those of every group, and
// drops the pending inputs. Each fades back into the delayed picture.
func (p *Predictor[S, I]) Release() { p.player.Release() }

// Step takes the player's input; call it once in every Update. It returns the
// state before and after, which leaves out whatever a replay changes: for
// sounds and flashes, see [NewEffects].
//
// It normally runs one tick. To stay on the server's clock it runs none now and
// then or, unless the server waits for inputs, several with the same input.
// ebiten.SyncWithFPS works the same way. So let an input say what is held down,
// and name its presses with [SetPresses]. Even without that, a field that changes
// and changes back between two ticks gets a tick with the changed value.
//
// While the server has no such entity, the input is only queued.
func (p *Predictor[S, I]) Step(input I) (before, after S) { return p.player.Step(input) }

// Snap makes the picture jump to the simulated state. Call it in or after a
// step that teleported the entity, which would otherwise be drawn on the way.
// A correction that undoes or moves that teleport then snaps as well.
func (p *Predictor[S, I]) Snap() { p.player.Snap() }

// Time is the server time at the end of the step that is running, or else of
// the newest. The server's step for that input is given the same time, exactly
// so if it stands in for missing inputs.
func (p *Predictor[S, I]) Time() time.Duration { return p.player.Sim.Time() }

// State returns the simulated state, for the game's logic: corrections apply
// to it at once. It reports false while the server has no such entity.
func (p *Predictor[S, I]) State() (S, bool) { return p.player.State() }

// Drawn returns the state to draw and to point the camera at: between ticks, up
// to about one behind, with corrections eased out. Fields that only the server
// changes are those of the newest snapshot. Call it in Draw, after the render
// system, whose frame time it shares. It reports false while the server has no such entity.
//
// Easing adds an offset, by blends with t up to 2, and keeps out of the level by
// the stream's [Physics]. It gives way to a jump when [Entity.Teleports] or
// [Entity.Life] changes, or the stream's teleport rule is true of the correction.
// The groups' corrections then jump too.
func (p *Predictor[S, I]) Drawn() (S, bool) { return p.player.Drawn() }

// SetRendered has the render system write [Predictor.Drawn] to the controlled
// entity, in each bound world and store of its stream, as it does any other.
// Otherwise a world's entity is left to the game, and a store leaves it out.
func (p *Predictor[S, I]) SetRendered(on bool) { p.player.SetRendered(on) }

// Err returns the first problem since it was last called, or nil. Prediction
// goes on regardless:
//
//   - a server state with a NaN that same compares is left out, and so are spawns,
//     effects and presses over their limits; [Stats.Dropped] counts them;
//   - after an Ack that is past the last input made, numbering goes on from there,
//     and [Stats.Resyncs] counts it;
//   - Err alone tells of a Tick that is not the server's, of Updates too slow for
//     it, and of inputs that are never acknowledged.
func (p *Predictor[S, I]) Err() error { return p.player.Sim.Err() }

// host keeps the methods of [prediction.Host] out of the client's API.
type host struct{ client *Client }

func (h host) Clock() (epoch int, now time.Duration, pace float64) {
	c := h.client
	c.lock()
	defer c.mu.Unlock()
	return c.epoch, c.now(), c.timeline.Pace()
}

func (h host) FrameTime() time.Duration { return h.client.frame.now }

func (h host) Count(counts prediction.Counts) {
	h.client.count(func(s *Stats) {
		s.Corrections += counts.Corrections
		s.Resyncs += counts.Resyncs
		s.Dropped += counts.Dropped
		s.PendingInputs += counts.PendingInputs
		if counts.Corrections > 0 {
			s.CorrectionSize = counts.CorrectionSize
		}
	})
}
