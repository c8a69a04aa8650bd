package picture

import (
	"math/rand/v2"
	"time"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/systems"
)

const (
	updateRate = 60
	// An Update takes from 0 to twice this, so the calls to Render are uneven,
	// though the frames are shown at even times.
	meanUpdate = time.Millisecond
)

// product scores netlerp as a game uses it, with nothing set but the position and the price.
func (s *scorer) product() (Score, error) {
	// Calls are as early as they are late, on average, so that netlerp knows no more than the baselines.
	early := time.Duration(float64(meanUpdate) * updateRate / s.FPS)
	clock := -early
	client, err := netclient.New(netclient.Config{
		Price: time.Duration(s.Price * float64(time.Millisecond)),
		Now:   func() time.Time { return time.Unix(0, 0).Add(clock) },
	})
	if err != nil {
		return Score{}, err
	}
	stream := netclient.NewStream(client, movement.Blend)
	netclient.SetPosition(stream, func(s *movement.State) (x, y *float64) { return &s.X, &s.Y })
	sys := systems.New(client)
	store := systems.NewStore(sys, stream)

	arrivals := s.Arrivals
	waitUntil := func(at time.Duration) {
		for ; len(arrivals) > 0 && arrivals[0].Sent+arrivals[0].Delay <= at; arrivals = arrivals[1:] {
			clock = max(clock, arrivals[0].Sent+arrivals[0].Delay)
			// The snapshot is sound and is kept. Push may only doubt its unit, if a queue fills from the start.
			_ = stream.Push(s.sent.message(arrivals[0].Sent))
		}
		clock = max(clock, at)
	}

	t, random, updates := tally{scorer: s}, rand.New(rand.NewPCG(s.Seed, 0)), 0
	var f frame
	var drawn []movement.State
	for _, now := range s.frames {
		waitUntil(now - early)
		for ; netclient.TickTime(updates, updateRate) <= now; updates++ {
			sys.Network()
			waitUntil(clock + time.Duration(random.Int64N(int64(2*meanUpdate))))
		}
		sys.Render()
		drawn = drawn[:0]
		for _, state := range store.All() {
			drawn = append(drawn, state)
		}
		if len(drawn) == len(s.Tracks) {
			s.fill(&f, now, stream.View().Time)
			t.add(f, drawn)
		}
	}
	return t.score(Netlerp, "SetPosition")
}

// message is the snapshot of that time, as the server sends it.
func (h history) message(at time.Duration) netclient.Snapshot[movement.State] {
	message := netclient.Snapshot[movement.State]{Time: at}
	for i, state := range h[h.after(at)-1].states {
		message.Entities = append(message.Entities, netclient.Entity[movement.State]{
			ID: netclient.ID(i), Teleports: uint8(state.Teleports), State: state,
		})
	}
	return message
}
