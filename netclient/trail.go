package netclient

import (
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/ease"
)

const (
	// trailTicks is the furthest that the picture may fall behind the simulation.
	trailTicks = 4
	// trailWarp is how much the cursor's speed may be off, as a divisor: 1%.
	trailWarp = 100
	// trailPeriod is long enough to take in the beat of ticks against frames.
	trailPeriod = time.Second
)

// trail is the displayed side of a prediction: the last few ticks, and a cursor
// that moves through them evenly. A game runs its ticks in clumps, none in one
// frame and two in the next, so the cursor learns how far back it must stay.
// Nothing here feeds back into the simulation.
type trail[S any] struct {
	blend          func(a, b S, t float64) S
	tick, halfLife time.Duration

	ticks          components.InterpolationBuffer[S]
	newest, cursor time.Duration // in simulated time
	offset         ease.Offset[S]

	drawnAt, periodEnd time.Duration // local time
	closest, furthest  time.Duration // that the cursor was from the newest tick in this period
	surplus            time.Duration // lag to shed, or to gain if negative
}

// restart makes the picture jump to state.
func (t *trail[S]) restart(state S) {
	t.ticks.Clear()
	t.ticks.Insert(components.Sample[S]{Time: t.newest, State: state})
	t.offset = ease.Offset[S]{}
}

func (t *trail[S]) extend(state S) {
	t.newest += t.tick
	t.ticks.Insert(components.Sample[S]{Time: t.newest, State: state})
}

// correct moves the trail by as much as the simulation has moved, and starts
// an offset that leaves the picture where it was.
func (t *trail[S]) correct(from, to S, now time.Duration) {
	drawn := t.offset.Apply(t.blend, t.atCursor(), now)
	old := t.ticks
	t.ticks.Clear()
	t.ticks.Insert(components.Sample[S]{Time: t.newest, State: to})
	for s := range old.All() {
		s.State = ease.Shift(t.blend, s.State, from, to, 1)
		t.ticks.Insert(s)
	}
	t.offset = ease.Start(t.atCursor(), drawn, now, t.halfLife)
}

func (t *trail[S]) atCursor() S {
	state, _ := t.ticks.At(t.cursor, t.blend)
	return state
}

// draw moves the cursor to the frame at local time now.
func (t *trail[S]) draw(now time.Duration) S {
	margin := t.tick / 8 // for frames that come a little early
	elapsed := now - t.drawnAt
	warp := max(-elapsed/trailWarp, min(t.surplus, elapsed/trailWarp))
	t.drawnAt, t.surplus = now, t.surplus-warp
	next := t.cursor + elapsed + warp
	if next > t.newest+t.tick { // the first frame, or ticks were dropped
		next = max(t.cursor, t.newest-t.tick-margin)
	}
	t.cursor = max(t.newest-trailTicks*t.tick, min(next, t.newest))

	distance := t.newest - t.cursor - t.surplus // as it will be
	t.closest, t.furthest = min(t.closest, distance), max(t.furthest, distance)
	if now >= t.periodEnd {
		// On a display a little faster than the ticks, the distance grows for
		// many seconds, until a frame has no tick. Up to a tick of it is not spare.
		t.surplus += min(t.closest-margin, max(t.furthest-t.tick-margin, 0))
		t.closest, t.furthest, t.periodEnd = trailTicks*t.tick, 0, now+trailPeriod
	}
	return t.offset.Apply(t.blend, t.atCursor(), now)
}
