package netserver_test

import (
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/internal/testkit/yard"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

func TestAPairWiderThanMaxSpanIsNotBelieved(t *testing.T) {
	c := recorded(t, netserver.CompensatorConfig{MaxSpan: 200 * ms}, 2000*ms, rig.Walker)
	for from, want := range map[time.Duration]netserver.Verdict{1700 * ms: netserver.Exact, 1650 * ms: netserver.BadPair} {
		testkit.Equal(t, "from "+from.String(), c.Rewind(netclient.View{Time: 1830 * ms, From: from, To: 1900 * ms}, nil).Verdict, want)
	}
}

func TestACorrectionOfAGuessBeyondTheServersMaxGuessIsNotRedrawn(t *testing.T) {
	for maxGuess, want := range map[time.Duration]netserver.Verdict{0: netserver.Exact, 100 * ms: netserver.Approximate} {
		r := rig.New(t, ms, netclient.Config{})
		netclient.SetPosition(r.Stream, rig.Position)
		r.Serve(3*time.Second, rig.Walker, 2050*ms, 2100*ms, 2150*ms)
		r.PlayTo(2270 * ms)
		c := newCompensator(t, netserver.CompensatorConfig{MaxGuess: maxGuess})
		netserver.SetPosition(c, rig.Position)
		testkit.Equal(t, "with MaxGuess "+maxGuess.String(), record(t, c, 2300*ms, rig.Walker).Rewind(r.Stream.View(), nil).Verdict, want)
	}
}

func TestAClaimCannotHaveTheStepRunWithoutBound(t *testing.T) {
	// The link's latency leaps by 900 ms for each of a few snapshots, which come while the client guesses on.
	steps := 0
	counted := netclient.Physics[yard.Body]{Step: func(b yard.Body) yard.Body { steps++; return yard.Step(b) }}
	m := yard.NewMatch(t, netclient.Config{MinDelay: ms, MaxDelay: ms}, yard.Blend, netclient.Physics[yard.Body]{Step: yard.Step}, yard.Body{VX: -3})
	m.History.SetPhysics(counted)
	m.Every = 1
	m.HeldUntil = func(sent int) int {
		if sent < 240 {
			return sent
		}
		return max(sent, 280+sent-240+(sent-240)%2*2)
	}
	most := 0
	m.Run(6*time.Second, func(f yard.Seen) {
		f.Rewind.At(1)
		most, steps = max(most, steps), 0
	})
	testkit.Near(t, "the most steps for one body", float64(most), 200, 180)
}

func TestAnEntityThatWasLocalLowersTheVerdictUntilItsRingIsFull(t *testing.T) {
	m := yard.NewMatch(t, netclient.Config{MinDelay: ms, MaxDelay: ms}, yard.Blend, netclient.Physics[yard.Body]{}, yard.Body{Y: 3000, VX: -3})
	m.Play = func(tick int) { m.Stream.SetLocal(1, tick < 60) }
	m.Run(2500*ms, func(f yard.Seen) {
		if f.Now < 1300*ms || f.Now > 2*time.Second {
			testkit.Equal(t, "exact at "+f.Now.String(), f.Rewind.Verdict == netserver.Exact, f.Now > 2*time.Second)
		}
	})
}
