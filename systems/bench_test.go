package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
	"github.com/netlerp/netlerp/systems"
)

// vec is a state of 16 bytes.
type vec struct{ X, Y float64 }

// blendVec is a variable so that the baseline, like the library, calls a function that it is given.
var blendVec = func(a, b vec, t float64) vec { return vec{blend.Float(a.X, b.X, t), blend.Float(a.Y, b.Y, t)} }

const (
	benchInterval = time.Second / 30
	benchDelay    = 5 * benchInterval / 2
)

// crowd is n entities whose rings are full, with the playhead between two snapshots.
type crowd struct {
	tb       testing.TB
	clock    testkit.Clock
	client   *netclient.Client
	stream   *netclient.Stream[vec]
	sys      *systems.Systems
	snapshot netclient.Snapshot[vec]
}

func newCrowd(tb testing.TB, n int, house func(*crowd)) *crowd {
	tb.Helper()
	c := &crowd{tb: tb}
	fixed, err := delay.NewFixed(delay.FixedConfig{Duration: benchDelay})
	testkit.Must(tb, err)
	c.client, err = netclient.New(netclient.Config{Now: c.clock.Now, Policy: fixed})
	testkit.Must(tb, err)
	c.stream, c.sys = netclient.NewStream(c.client, blendVec), systems.New(c.client)
	house(c)
	for id := range n {
		c.snapshot.Add(netclient.ID(id), vec{float64(id), 1})
	}
	for range 20 {
		c.frame()
	}
	testkit.Equal(tb, "entities", c.client.Stats().Entities, n)
	return c
}

func (c *crowd) push() {
	c.clock.Elapsed += benchInterval
	c.snapshot.Time = c.clock.Elapsed
	testkit.Must(c.tb, c.stream.Push(c.snapshot))
}

func (c *crowd) frame() {
	c.push()
	c.sys.Network()
	c.sys.Render()
}

// ingest moves the playhead too, which costs nothing per entity, or the rings would stay full.
func (c *crowd) ingest() {
	c.push()
	c.client.Advance()
	c.sys.Network()
}

// ingestSingly is ingest for a server that sends a message for each entity.
func (c *crowd) ingestSingly() {
	c.clock.Elapsed += benchInterval
	for i := range c.snapshot.Entities {
		one := netclient.Snapshot[vec]{Time: c.clock.Elapsed, Entities: c.snapshot.Entities[i : i+1], Partial: true}
		if err := c.stream.Push(one); err != nil {
			c.tb.Fatal(err)
		}
	}
	c.client.Advance()
	c.sys.Network()
}

func (c *crowd) render() {
	c.clock.Elapsed++
	c.sys.Render()
}

func stored(c *crowd) { systems.NewStore(c.sys, c.stream) }

// pointers is the least that an ECS can do: an entity is its own entry.
type pointers struct{}

type thing struct {
	buffer components.InterpolationBuffer[vec]
	drawn  vec
}

func (pointers) Valid(t *thing) bool   { return t != nil }
func (pointers) Entry(t *thing) *thing { return t }

func bound(c *crowd) {
	systems.Bind(c.sys, c.stream, pointers{},
		func(t *thing) *components.InterpolationBuffer[vec] { return &t.buffer },
		func(netclient.Entity[vec]) *thing { return new(thing) },
		func(t *thing, v vec) { t.drawn = v }, func(*thing) {})
}

func sizes(b *testing.B, setUp func(b *testing.B, n int) (op func())) {
	b.Helper()
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			op := setUp(b, n)
			b.ReportAllocs()
			for b.Loop() {
				op()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/entity")
		})
	}
}

func crowds(b *testing.B, house, op func(*crowd)) {
	b.Helper()
	sizes(b, func(b *testing.B, n int) func() {
		b.Helper()
		c := newCrowd(b, n, house)
		return func() { op(c) }
	})
}

func BenchmarkRender(b *testing.B)       { crowds(b, stored, (*crowd).render) }
func BenchmarkIngest(b *testing.B)       { crowds(b, stored, (*crowd).ingest) }
func BenchmarkIngestSingly(b *testing.B) { crowds(b, stored, (*crowd).ingestSingly) }
func BenchmarkFrame(b *testing.B)        { crowds(b, stored, (*crowd).frame) }
func BenchmarkBoundRender(b *testing.B)  { crowds(b, bound, (*crowd).render) }
func BenchmarkBoundIngest(b *testing.B)  { crowds(b, bound, (*crowd).ingest) }

func BenchmarkLocalFrame(b *testing.B) {
	sizes(b, func(b *testing.B, n int) func() {
		b.Helper()
		c := newCrowd(b, n, stored)
		for id := range netclient.ID(n) {
			c.stream.SetLocal(id, true)
		}
		c.frame() // empties the rings
		return c.frame
	})
}

// BenchmarkPeers adds a client for each peer to one Systems, and draws a frame.
func BenchmarkPeers(b *testing.B) {
	for _, n := range []int{10, 100} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			streams := make([]*netclient.Stream[vec], n)
			for i := range streams {
				streams[i] = newCrowd(b, 1, stored).stream
			}
			for b.Loop() {
				sys := systems.New(streams[0].Client())
				for _, stream := range streams {
					systems.NewStore(sys, stream)
				}
				sys.Render()
			}
		})
	}
}

// ring is what a careful programmer would write by hand.
type ring struct {
	times  [8]time.Duration
	states [8]vec
	newest uint
	drawn  vec
}

func renderByHand(rings []ring, view time.Duration) {
	for i := range rings {
		r := &rings[i]
		from := r.newest
		for back := 0; back < 7 && r.times[from%8] > view; back++ {
			from--
		}
		if a, b := from%8, (from+1)%8; from == r.newest || r.times[a] > view {
			r.drawn = r.states[a]
		} else {
			r.drawn = blendVec(r.states[a], r.states[b], float64(view-r.times[a])/float64(r.times[b]-r.times[a]))
		}
	}
}

func BenchmarkBaseline(b *testing.B) {
	sizes(b, func(_ *testing.B, n int) func() {
		rings := make([]ring, n)
		for i := range rings {
			for k := range uint(20) {
				rings[i].times[k%8], rings[i].states[k%8], rings[i].newest = time.Duration(k)*benchInterval, vec{float64(i), 1}, k
			}
		}
		return func() { renderByHand(rings, 19*benchInterval-benchDelay) }
	})
}

func TestASteadyStreamAllocatesNothing(t *testing.T) {
	for name, house := range map[string]func(*crowd){"stored": stored, "bound": bound} {
		for _, partial := range []bool{false, true} {
			c := newCrowd(t, 100, house)
			c.snapshot.Partial = partial
			for range 50 {
				c.frame()
			}
			testkit.Equal(t, fmt.Sprintf("allocations when %s, partial %v", name, partial), testing.AllocsPerRun(100, c.frame), 0)
		}
	}
}

func TestASteadyStreamOfSpawnsAllocatesNothing(t *testing.T) {
	c := newCrowd(t, 100, stored)
	next := func() { // the oldest entity goes, and a new one comes
		for i := range c.snapshot.Entities {
			c.snapshot.Entities[i].ID++
		}
		c.frame()
	}
	for range 1000 {
		next()
	}
	testkit.Equal(t, "allocations", testing.AllocsPerRun(100, next), 0)
}

func TestAPushForEachEntityAllocatesNothing(t *testing.T) {
	c := newCrowd(t, 100, stored)
	for range 50 {
		c.ingestSingly()
	}
	testkit.Equal(t, "allocations", testing.AllocsPerRun(100, c.ingestSingly), 0)
}
