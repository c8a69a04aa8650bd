package netserver_test

import (
	"fmt"
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/internal/testkit/rig"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netserver"
)

// operations returns each operation, by name, on a full history of n bodies in rows of 10.
func operations(tb testing.TB, n int) map[string]func() {
	tb.Helper()
	c := newCompensator(tb, netserver.CompensatorConfig{})
	var s rig.Snapshot
	for i := range n {
		s.Add(netclient.ID(i), rig.Body{X: float64(i % 10 * 30), Y: float64(i / 10 * 30), Frame: 10})
	}
	record := func() {
		s.Time += tick
		if err := c.Record(s); err != nil {
			tb.Fatal(err)
		}
	}
	for range 100 {
		record()
	}
	rewind := func() netserver.Rewind[rig.Body] {
		return c.Rewind(netclient.View{Time: s.Time - 5*tick/2, From: s.Time - 3*tick, To: s.Time - 2*tick}, nil)
	}
	want := func(got, want int) {
		if got != want {
			tb.Fatalf("found %d, want %d", got, want)
		}
	}
	hits := make([]hit, 0, 16)
	return map[string]func(){
		"Record":   record,
		"Near":     func() { want(len(rewind().Near(hits, netserver.Circle{Radius: 45}, 0)), 3) },
		"AlongRay": func() { want(len(rewind().AlongRay(hits, netserver.Ray{DX: 1}, 0)), 9) },
		"At": func() {
			e, _ := rewind().At(7)
			want(int(e.ID), 7)
		},
		"All": func() {
			found := 0
			for range rewind().All(0) {
				found++
			}
			want(found, n-1)
		},
	}
}

func BenchmarkCompensator(b *testing.B) {
	for _, name := range []string{"Record", "At", "All", "Near", "AlongRay"} {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/n=%d", name, n), func(b *testing.B) {
				op := operations(b, n)[name]
				b.ReportAllocs()
				for b.Loop() {
					op()
				}
			})
		}
	}
}

func TestRecordAndTheQueriesAllocateNothing(t *testing.T) {
	for name, op := range operations(t, 100) {
		testkit.Equal(t, "allocations of "+name, testing.AllocsPerRun(100, op), 0)
	}
}
