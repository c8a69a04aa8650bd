package systems_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/yard"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/netserver"
)

var seeds = flag.Int("seeds", 40, "how many seeds TestFeaturesAndMishapsCombine plays")

// mayhem is a match whose set-up, link and events all follow from a seed.
type mayhem struct {
	*yard.Match
	random *rand.Rand
	slides bool
	ruled  bool // teleports are found by a rule, and not counted
	next   netclient.ID
}

// Each teleport takes a body to a lane of its own, so that a glide between two shows.
const (
	lane     = 100_000.0
	calmFrom = 12 * 60 // the tick
)

func pick[T any](random *rand.Rand, of ...T) T { return of[random.IntN(len(of))] }

func newMayhem(t *testing.T, seed uint64) *mayhem {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	p := pick(random, physics{}, physics{Slide: yard.Slide}, physics{Step: yard.Step}, yard.Physics)
	config := netclient.Config{MaxGuess: pick(random, 0, 0, -1, 100*ms), Price: pick(random, netclient.Responsive, netclient.Smooth)}
	if random.IntN(3) == 0 {
		config.MinDelay, config.MaxDelay = ms, ms
	}
	m := &mayhem{Match: yard.NewMatch(t, config, yard.Blend, p, yard.Body{}, yard.Body{Bounce: 0.8}), random: random, slides: p.Slide != nil, next: 3}
	m.Link, m.Seed, m.Every = preset(t, pick(random, netsim.Presets()...)), seed, pick(random, 1, 2, 3, 6)
	m.Stream.SetCoasting(random.IntN(5) == 0)
	if m.ruled = random.IntN(2) == 0; m.ruled {
		jumped := func(from, to yard.Body) bool { return from.X-to.X > lane/2 }
		m.Stream.SetTeleportRule(jumped)
		m.History.SetTeleportRule(jumped)
	}
	m.Stall(200+random.IntN(300), random.IntN(100))
	m.Play = m.play
	return m
}

func (m *mayhem) play(tick int) {
	e := &m.Bodies[m.random.IntN(len(m.Bodies))]
	switch roll := m.random.IntN(200); {
	case tick >= calmFrom:
		e.State.VX, e.State.Bounce = 0, 0
	case roll < 12:
		e.State.VX = pick(m.random, -4.0, 0, 4)
	case roll < 18 && e.State.Y == 0:
		e.State.VY = 12
	case roll < 30:
		e.State.Aim = m.random.Float64()
	case roll == 30:
		if e.State.X -= lane; !m.ruled {
			e.Teleports++
		}
	case roll == 31:
		e.Life++
	case roll < 35:
		m.Bodies = append(m.Bodies, yard.Entity{ID: m.next, State: yard.Body{Y: 80, VX: 6}})
		m.next++
	case roll < 38 && len(m.Bodies) > 2:
		m.Bodies = slices.Delete(m.Bodies, 2, 3)
	}
}

// In every frame the match also checks that an exact rewind is the picture.
func TestFeaturesAndMishapsCombine(t *testing.T) {
	verdicts := map[netserver.Verdict]int{}
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := newMayhem(t, seed)
			var last yard.Seen
			m.Run(18*time.Second, func(f yard.Seen) {
				if f.View < last.View {
					t.Fatalf("the view went back from %v to %v", last.View, f.View)
				}
				for id, b := range f.Drawn {
					what := fmt.Sprintf("at %v entity %d, as %+v: ", f.View, id, b)
					testkit.Near(t, what+"its aim", b.Aim, 0.5, 0.5+1e-9)
					testkit.Near(t, what+"how far it is from a lane", b.X-lane*float64(int(b.X/lane-0.5)), 0, 5000)
					testkit.Equal(t, what+"inside the level", m.slides && (b.Y < 0 || b.X > yard.WallLeft), false)
				}
				verdicts[f.Rewind.Verdict]++
				last = f
			})
			testkit.Equal(t, "entities at rest", len(last.Drawn), len(m.Bodies))
			for _, e := range m.Bodies {
				testkit.Near(t, "how far off an entity is at rest", yard.Apart(last.Drawn[e.ID], e.State), 0, 1e-6)
			}
		})
	}
	if verdicts[netserver.Exact] < 800**seeds {
		t.Errorf("the verdicts are %v; want over 800 of each match's 1,070 exact", verdicts)
	}
}
