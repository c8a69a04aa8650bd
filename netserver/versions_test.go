package netserver_test

import (
	"math"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/yard"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// Peers of one version must draw alike. If this fails because the drawing has
// changed, raise the version in internal/claim, and then record the new sums.
// It must pass on every processor.
func TestTheDrawingOfThisVersionIsFixed(t *testing.T) {
	for name, c := range map[string]struct {
		physics netclient.Physics[yard.Body]
		every   int
		delay   time.Duration
		sum     float64
	}{
		"curves":  {every: 6, delay: 205 * ms, sum: -31325.9503514},
		"guesses": {every: 3, delay: ms, sum: -33247.6391476},
		"steps":   {physics: yard.Physics, every: 3, delay: ms, sum: -33061.3537173},
	} {
		m := yard.NewMatch(t, netclient.Config{MinDelay: c.delay, MaxDelay: c.delay}, yard.Blend, c.physics, yard.Body{VX: -3})
		m.Every = c.every
		m.Play = func(tick int) {
			if b := &m.Bodies[0].State; tick%71 == 0 {
				b.VX, b.VY = -b.VX, 15
			}
		}
		sum := 0.0
		m.Run(10*time.Second, func(f yard.Seen) { sum += f.Drawn[1].X + f.Drawn[1].Y })
		testkit.Near(t, "the sum of the positions, on "+name, sum, c.sum, 1e-6)
		testkit.Equal(t, "the version", m.Stream.View().Detail[0], 32)
	}
}

func TestAClaimOfAnotherVersionIsApproximateAndOffByNoMoreThanTheGuess(t *testing.T) {
	c := newCompensator(t, netserver.CompensatorConfig{})
	netserver.SetPosition(c, rig.Position)
	claim := guessedClaim(t, c, rig.Walker)
	testkit.Equal(t, "the verdict on this version", c.Rewind(claim, nil).Verdict, netserver.Exact)
	for version := range byte(math.MaxUint8) {
		if other := claim; version != claim.Detail[0] {
			other.Detail[0] = version
			r := c.Rewind(other, nil)
			e, _ := r.At(1)
			testkit.Equal(t, "the verdict", r.Verdict, netserver.Approximate)
			testkit.Near(t, "x", e.State.X, rig.Walk(claim.Time), 1e-9)
		}
	}
}

func TestAServerWithoutTheClientsPhysicsClaimsLess(t *testing.T) {
	m := yard.NewMatch(t, netclient.Config{}, yard.Blend, yard.Physics, yard.Body{VX: -3})
	m.History.SetPhysics(netclient.Physics[yard.Body]{Slide: yard.Slide})
	m.Run(time.Second, func(f yard.Seen) { testkit.Equal(t, "the verdict", f.Rewind.Verdict, netserver.Approximate) })
}
