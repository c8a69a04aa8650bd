package netclient

import (
	"cmp"
	"fmt"
	"time"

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

// Config sets up a [Client]. The zero value suits most games.
type Config struct {
	// Price is how much lag the game would pay to avoid 1% of hitch, that is,
	// of time spent frozen or skipped. The default is [Balanced].
	Price time.Duration
	// MinDelay and MaxDelay bound the delay that any policy may ask for. The
	// defaults are 0, and 1 s more than MinDelay.
	MinDelay, MaxDelay time.Duration
	// Policy replaces the adaptive delay, which is the default.
	Policy delay.Policy

	// Extrapolation is how long entities keep moving when snapshots run out.
	// By default they hold at once.
	Extrapolation time.Duration
	// ReturnHalfLife is how fast a wrong extrapolation is eased out when
	// snapshots return. The default is 40 ms; a negative value snaps.
	ReturnHalfLife time.Duration

	// MaxEntities is the most entities in one stream; the default is 16,384.
	MaxEntities int
	// MaxQueued is the most snapshots that one stream keeps. Past it they are
	// thinned out. The default is 256, and the least is 16.
	MaxQueued int

	// Now is the local clock; the default is [time.Now].
	Now func() time.Time
	// OnArrival is told of each new packet: its server time, and when it came,
	// counted from [New]. It runs inside Push, under the client's lock, so it
	// must be quick and must not call the client.
	OnArrival func(stamp, at time.Duration)
}

// complete fills in the defaults and checks the result.
func (c Config) complete() (Config, error) {
	for _, d := range []struct {
		name  string
		value time.Duration
	}{
		{"Price", c.Price}, {"MinDelay", c.MinDelay}, {"MaxDelay", c.MaxDelay},
		{"Extrapolation", c.Extrapolation}, {"ReturnHalfLife", max(c.ReturnHalfLife, 0)},
	} {
		if err := checkDuration("Config."+d.name, d.value); err != nil {
			return c, err
		}
	}
	c.Price = cmp.Or(c.Price, Balanced)
	c.MaxDelay = cmp.Or(c.MaxDelay, c.MinDelay+time.Second)
	c.ReturnHalfLife = cmp.Or(c.ReturnHalfLife, 40*time.Millisecond)
	c.MaxEntities = cmp.Or(c.MaxEntities, 1<<14)
	c.MaxQueued = cmp.Or(c.MaxQueued, 256)
	if c.Now == nil {
		c.Now = time.Now
	}
	switch {
	case c.MinDelay > c.MaxDelay:
		return c, fmt.Errorf("netclient: Config.MinDelay (%v) is above MaxDelay (%v)", c.MinDelay, c.MaxDelay)
	case c.MaxEntities < 0:
		return c, fmt.Errorf("netclient: Config.MaxEntities is %d; it cannot be negative", c.MaxEntities)
	case c.MaxQueued < 16:
		return c, fmt.Errorf("netclient: Config.MaxQueued is %d; the least is 16", c.MaxQueued)
	}
	return c, nil
}

func checkDuration(name string, d time.Duration) error {
	switch {
	case d < 0 || d > longest:
		return fmt.Errorf("netclient: %s is %v; it must be from 0 to %v", name, d, longest)
	case d > 0 && d < 10*time.Microsecond:
		return fmt.Errorf("netclient: %s is %v; did you mean %d * time.Millisecond?", name, d, d)
	}
	return nil
}
