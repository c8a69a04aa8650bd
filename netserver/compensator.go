package netserver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/timeline"
	"github.com/netlerp/netlerp/internal/unit"
	"github.com/netlerp/netlerp/netclient"
)

// maxFrames bounds a compensator's history, however fast it is recorded.
const maxFrames = 4096

// CompensatorConfig sets up a [Compensator]. The zero value works.
type CompensatorConfig struct {
	// History is how long frames are kept, up to 4,096 of them. The default is
	// 1 s, or MaxRewind if that is longer.
	History time.Duration
	// MaxRewind is the oldest picture that a client may claim; the default is History.
	MaxRewind time.Duration
	// MaxSpan is the furthest apart that the two snapshots of a claim may be;
	// the default is 500 ms.
	MaxSpan time.Duration
	// Extrapolation is the clients' netclient.Config.Extrapolation.
	Extrapolation time.Duration
	// MaxGuess is the clients' netclient.Config.MaxGuess.
	MaxGuess time.Duration
}

// Compensator remembers the recent past of one stream's entities.
type Compensator[S any] struct {
	config     CompensatorConfig
	sampler    motion.Sampler[S]
	body       func(S) shape
	teleported func(from, to S) bool
	frames     []frame[S] // oldest first
	spare      []netclient.Entity[S]
	stats      RewindStats

	changes   int // counts whatever puts a replay out of date
	replay    replay[S]
	redrawing redrawing[S]
}

// NewCompensator returns an empty compensator. blend must be the function that
// the clients' stream has, and nil only if theirs is. body says where an entity
// is, and how large; no ray meets a negative radius.
func NewCompensator[S any](blend func(a, b S, t float64) S, body func(S) Circle, config CompensatorConfig) (*Compensator[S], error) {
	if body == nil {
		return nil, errors.New("netserver: NewCompensator needs a body function")
	}
	return newCompensator(blend, func(s S) shape { return body(s).shape() }, config)
}

// NewBoxCompensator is [NewCompensator] for bodies that are boxes.
func NewBoxCompensator[S any](blend func(a, b S, t float64) S, body func(S) Box, config CompensatorConfig) (*Compensator[S], error) {
	if body == nil {
		return nil, errors.New("netserver: NewBoxCompensator needs a body function")
	}
	return newCompensator(blend, func(s S) shape { return body(s).shape() }, config)
}

func newCompensator[S any](blend func(a, b S, t float64) S, body func(S) shape, config CompensatorConfig) (*Compensator[S], error) {
	if min(config.History, config.MaxRewind, config.MaxSpan, config.Extrapolation) < 0 {
		return nil, fmt.Errorf("netserver: CompensatorConfig has a negative duration: %+v", config)
	}
	if err := errors.Join(
		unit.Check("CompensatorConfig.History", config.History), unit.Check("CompensatorConfig.MaxRewind", config.MaxRewind),
		unit.Check("CompensatorConfig.MaxSpan", config.MaxSpan), unit.Check("CompensatorConfig.Extrapolation", config.Extrapolation),
		unit.Check("CompensatorConfig.MaxGuess", max(config.MaxGuess, 0)),
	); err != nil {
		return nil, fmt.Errorf("netserver: %w", err)
	}
	config.History = cmp.Or(config.History, max(time.Second, config.MaxRewind))
	config.MaxRewind = cmp.Or(config.MaxRewind, config.History)
	config.MaxSpan = cmp.Or(config.MaxSpan, 500*time.Millisecond)
	if config.MaxRewind > config.History || config.History > time.Hour {
		return nil, fmt.Errorf("netserver: CompensatorConfig.History is %v; it must be from MaxRewind (%v) to an hour", config.History, config.MaxRewind)
	}
	c := &Compensator[S]{config: config, body: body}
	c.sampler.Blend = motion.Blender(blend)
	return c, nil
}

// SetTeleportRule gives the compensator the rule that the clients' stream has
// from [netclient.Stream.SetTeleportRule].
func (c *Compensator[S]) SetTeleportRule(teleported func(from, to S) bool) {
	c.teleported = teleported
	c.changes++
}

// Record copies a full snapshot into the history. Record each one that is
// sent, with the states as the clients decode them. One of the same time as the
// last replaces it. An earlier one, a partial one or an ID twice is an error,
// and leaves the history as it was.
func (c *Compensator[S]) Record(snapshot netclient.Snapshot[S]) error {
	if err := c.record(snapshot); err != nil {
		return fmt.Errorf("netserver: snapshot at %v not recorded: %w", snapshot.Time, err)
	}
	return nil
}

func (c *Compensator[S]) record(snapshot netclient.Snapshot[S]) error {
	newest, recorded := c.Newest()
	switch {
	case snapshot.Partial || len(snapshot.Removed) > 0:
		return errors.New("it must list every entity, and no removals")
	case !timeline.ValidTime(snapshot.Time):
		return errors.New("its time is out of range")
	case recorded && snapshot.Time < newest:
		return fmt.Errorf("%v is recorded already; call Clear if the clock has begun again", newest)
	}
	c.spare = append(c.spare[:0], snapshot.Entities...)
	latest := frame[S]{snapshot.Time, c.spare}
	if err := latest.sort(); err != nil {
		return err
	}
	c.spare = nil
	c.changes++
	if recorded && snapshot.Time == newest {
		c.drop(len(c.frames) - 1)
	}
	c.frames = append(c.frames, latest)
	// One frame from before the history stays, to blend from.
	for len(c.frames) > maxFrames || len(c.frames) > 1 && c.frames[1].time <= latest.time-c.config.History-c.extraHistory() {
		c.drop(0)
	}
	return nil
}

func (c *Compensator[S]) drop(i int) {
	c.spare = c.frames[i].entities
	c.frames = slices.Delete(c.frames, i, i+1)
}

// Forget takes an entity out of the whole history, as when its player leaves.
func (c *Compensator[S]) Forget(id netclient.ID) {
	c.changes++
	for i := range c.frames {
		f := &c.frames[i]
		if e, next := f.find(id, 0); e != nil {
			f.entities = slices.Delete(f.entities, next-1, next)
		}
	}
}

// Clear empties the history, as for a new round.
func (c *Compensator[S]) Clear() {
	c.frames = nil
	c.changes++
}

// Oldest returns the time of the oldest frame, or false if there is none.
func (c *Compensator[S]) Oldest() (time.Duration, bool) {
	if len(c.frames) == 0 {
		return 0, false
	}
	return c.frames[0].time, true
}

// Newest returns the time of the newest frame, or false if there is none.
func (c *Compensator[S]) Newest() (time.Duration, bool) {
	if len(c.frames) == 0 {
		return 0, false
	}
	return c.frames[len(c.frames)-1].time, true
}

// Clamp returns the time nearest to t that a client may claim.
func (c *Compensator[S]) Clamp(t time.Duration) time.Duration {
	oldest, _ := c.Oldest()
	newest, _ := c.Newest()
	return max(oldest, newest-c.config.MaxRewind, min(t, newest))
}
