package netclient

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/unit"
	"github.com/netlerp/netlerp/netclient/delay"
)

// Presets for [Config.Price].
const (
	Responsive = 20 * time.Millisecond  // duels: less lag, the odd hitch
	Balanced   = 50 * time.Millisecond  // most games
	Smooth     = 200 * time.Millisecond // spectating and co-op: hardly a hitch
)

// longest bounds every duration in a Config.
const longest = time.Minute

// Config sets up a [Client]. The zero value suits most games. A positive
// duration must be from 10 µs to a minute. Delays are in server time, so in slow
// motion a delay of 100 ms holds as many snapshots as ever.
type Config struct {
	// Price is how much lag the game would pay to avoid 1% of hitch, that is,
	// of time spent frozen or skipped. With [SetPosition], it is also the price
	// of 1% of wrong movement. The default is [Balanced].
	Price time.Duration
	// MinDelay and MaxDelay bound the delay that any policy may ask for. The
	// defaults are 0, and 1 s more than MinDelay. Make them equal for a constant delay.
	MinDelay, MaxDelay time.Duration
	// Policy replaces the adaptive delay, which is the default.
	Policy delay.Policy

	// Extrapolation is how long the entities of a stream without a position keep
	// moving when snapshots run out. By default they hold at once.
	Extrapolation time.Duration
	// ReturnHalfLife is how fast a wrong extrapolation is eased out when
	// snapshots return. The default is 40 ms; a negative value snaps.
	ReturnHalfLife time.Duration
	// MaxGuess is how far past its newest snapshot a stream with a position may
	// be drawn. The default is 1 s; a negative value forbids guessing.
	MaxGuess time.Duration

	// SilentWhenIdle is for a server that sends nothing while nothing changes.
	// A gap of more than 2.5 intervals in its times is then not taken for loss:
	// everything rests until one interval before the next snapshot.
	SilentWhenIdle bool

	// MaxEntities is the most entities in one stream; the default is 16,384.
	MaxEntities int
	// MaxQueued is the most snapshots that one stream keeps. Past it, stale
	// ones go first, and then those closest together. A stream also holds as many
	// whose times are too far off to believe yet, and keeps the first and the
	// latest of those. The default is 256, and the least is 16.
	MaxQueued int

	// Now is the local clock; the default is [time.Now].
	Now func() time.Time
	// OnArrival is told of each new packet: its server time, and when it came,
	// counted from [New]. It runs inside Push, under the client's lock, so it
	// must be quick and must not call the client.
	OnArrival func(stamp, at time.Duration)
}

func (c Config) withDefaults() Config {
	c.Price = cmp.Or(c.Price, Balanced)
	c.MaxDelay = cmp.Or(c.MaxDelay, c.MinDelay+time.Second)
	c.ReturnHalfLife = cmp.Or(c.ReturnHalfLife, 40*time.Millisecond)
	c.MaxEntities = cmp.Or(c.MaxEntities, 1<<14)
	c.MaxQueued = cmp.Or(c.MaxQueued, 256)
	if c.Now == nil {
		c.Now = time.Now
	}
	return c
}

func (c Config) check() error {
	err := errors.Join(
		checkDuration("Config.Price", c.Price),
		checkDuration("Config.MinDelay", c.MinDelay),
		checkDuration("Config.MaxDelay", c.MaxDelay),
		checkDuration("Config.Extrapolation", c.Extrapolation),
		checkDuration("Config.ReturnHalfLife", max(c.ReturnHalfLife, 0)),
		checkDuration("Config.MaxGuess", max(c.MaxGuess, 0)),
	)
	switch c = c.withDefaults(); {
	case err != nil:
		return err
	case c.MinDelay > c.MaxDelay:
		return fmt.Errorf("Config.MinDelay (%v) is above MaxDelay (%v)", c.MinDelay, c.MaxDelay)
	case c.MaxEntities < 0:
		return fmt.Errorf("Config.MaxEntities is %d; it cannot be negative", c.MaxEntities)
	case c.MaxQueued < 16:
		return fmt.Errorf("Config.MaxQueued is %d; the least is 16", c.MaxQueued)
	}
	return nil
}

func checkDuration(name string, d time.Duration) error {
	if d < 0 || d > longest {
		return fmt.Errorf("%s is %v; it must be from 0 to %v", name, d, longest)
	}
	return unit.Check(name, d)
}
