package netserver

import (
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/netclient"
)

// SetPosition gives a compensator the function that the clients' stream has
// from [netclient.SetPosition], so that a rewind draws the same curves and
// guesses. Clients that draw straight are still rewound straight.
//
// The compensator then keeps frames for 2 s beyond its History, because a
// picture is made from many snapshots. That does not extend MaxRewind.
func SetPosition[S any, F ~float32 | ~float64](c *Compensator[S], position func(s *S) (x, y *F)) {
	c.sampler.Position = motion.NewPosition(position)
	c.changes++
}

// SetPhysics gives a compensator the value that the clients' stream has from
// [netclient.Stream.SetPhysics]. If only one end has a Slide or a Step, rewinds
// are [Approximate].
func (c *Compensator[S]) SetPhysics(physics netclient.Physics[S]) {
	c.sampler.Physics = motion.Physics[S](physics)
	c.changes++
}

// extraHistory is how long frames are kept for the sake of curves and guesses.
func (c *Compensator[S]) extraHistory() time.Duration {
	if c.sampler.Position == nil {
		return 0
	}
	return 2 * time.Second
}
