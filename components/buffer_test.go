package components_test

import (
	"cmp"
	"slices"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/components/blend"
	"github.com/netlerp/netlerp/internal/testkit"
)

const ms = time.Millisecond

type (
	buffer = components.InterpolationBuffer[float64]
	sample = components.Sample[float64]
)

// filled has the given values, 50 ms apart from 0.
func filled(values ...float64) *buffer {
	var b buffer
	for i, v := range values {
		b.Insert(sample{Time: time.Duration(i) * 50 * ms, State: v})
	}
	return &b
}

func want(t testkit.T, b *buffer, at time.Duration, value float64, status components.Status) {
	t.Helper()
	if got, gotStatus := b.At(at, blend.Float); got != value || gotStatus != status {
		t.Fatalf("At(%v) = %v, %v; want %v, %v", at, got, gotStatus, value, status)
	}
}

func TestAnEmptyBufferSaysSo(t *testing.T) {
	b := filled(1, 2)
	b.Clear()
	want(t, b, 0, 0, components.Absent)
	_, status := new(buffer).Extrapolate(ms, blend.Float)
	testkit.Equal(t, "extrapolated status", status, components.Absent)
}

func TestTheEndsHoldAndEachStampIsExact(t *testing.T) {
	values := []float64{0.1, 0.7, 0.3, 1e9, -4, 0.2, 6, 0.9, 8}
	for _, n := range []int{1, 8, 9} {
		b, oldest := filled(values[:n]...), max(0, n-components.Capacity)
		want(t, b, time.Duration(oldest)*50*ms-1, values[oldest], components.Held)
		for i := oldest; i < n-1; i++ {
			want(t, b, time.Duration(i)*50*ms, values[i], components.Blended)
		}
		want(t, b, time.Duration(n-1)*50*ms, values[n-1], components.Held)
		want(t, b, time.Hour, values[n-1], components.Held)
	}
}

func TestACornerIsNotSmoothedAway(t *testing.T) {
	b := filled(0, 50, 0)
	for range 2 {
		want(t, b, 25*ms, 25, components.Blended)
		want(t, b, 50*ms, 50, components.Blended)
	}
}

func TestALateSampleIsUsedAndADuplicateRefused(t *testing.T) {
	var b buffer
	for i, at := range []time.Duration{0, 100 * ms, 50 * ms, 50 * ms} {
		testkit.Equal(t, "inserted", b.Insert(sample{Time: at, State: float64(i)}), i < 3)
	}
	testkit.Equal(t, "samples", b.Len(), 3)
	want(t, &b, 50*ms, 2, components.Blended)
}

func TestPastTheLastSampleItIsExactlyThere(t *testing.T) {
	var b buffer
	b.Insert(sample{Time: 950 * ms, State: 95})
	b.Insert(sample{Time: 1000 * ms, State: 100})
	want(t, &b, 992*ms, 99.2, components.Blended)
	want(t, &b, 1009*ms, 100, components.Held)
	want(t, &b, 11_009*ms, 100, components.Held)
}

func TestSteppedFieldsChangeOnTheirStamp(t *testing.T) {
	type sprite struct {
		x             float64
		facing, frame int
	}
	mix := func(a, b sprite, t float64) sprite {
		a.x = blend.Float(a.x, b.x, t)
		return a
	}
	var b components.InterpolationBuffer[sprite]
	b.Insert(components.Sample[sprite]{Time: 1000 * ms, State: sprite{0, +1, 3}})
	b.Insert(components.Sample[sprite]{Time: 1050 * ms, State: sprite{10, -1, 7}})
	for at, want := range map[time.Duration]sprite{1025 * ms: {5, +1, 3}, 1050 * ms: {10, -1, 7}, 1075 * ms: {15, -1, 7}} {
		got, _ := b.Extrapolate(at, mix)
		testkit.Equal(t, "sprite at "+at.String(), got, want)
	}
}

func TestOnlyARealMotionIsExtrapolated(t *testing.T) {
	b := filled(270, 300)
	x, status := b.Extrapolate(150*ms, blend.Float)
	testkit.Equal(t, "x", x, 360)
	testkit.Equal(t, "status", status.String(), "extrapolated")

	b.Insert(sample{Time: 100 * ms, Teleports: 1, State: 900})
	x, status = b.Extrapolate(150*ms, blend.Float)
	testkit.Equal(t, "x after a teleport", x, 900)
	testkit.Equal(t, "status after a teleport", status, components.Held)
}

func TestABufferOf16ByteStatesFits256Bytes(t *testing.T) {
	if size := unsafe.Sizeof(components.InterpolationBuffer[[2]float64]{}); size > 256 {
		t.Fatalf("size = %d", size)
	}
}

func TestTheRingMatchesASortedList(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var b buffer
		var model []sample
		times := rapid.Map(rapid.IntRange(-30, 30), func(n int) time.Duration { return time.Duration(n) * ms })
		for range rapid.IntRange(1, 60).Draw(t, "inserts") {
			s := sample{times.Draw(t, "time"), rapid.Uint8Max(1).Draw(t, "teleports"), rapid.Float64Range(-9, 9).Draw(t, "x")}
			if !slices.ContainsFunc(model, func(m sample) bool { return m.Time == s.Time }) {
				model = append(model, s)
			}
			slices.SortFunc(model, func(a, b sample) int { return cmp.Compare(a.Time, b.Time) })
			model = model[max(0, len(model)-components.Capacity):]
			b.Insert(s)
			if got := slices.Collect(b.All()); !slices.Equal(got, model) {
				t.Fatalf("samples = %v, want %v", got, model)
			}

			at := times.Draw(t, "at")
			switch next := slices.IndexFunc(model, func(m sample) bool { return m.Time > at }); {
			case next < 0:
				want(t, &b, at, model[len(model)-1].State, components.Held)
			case next == 0 || model[next].Teleports != model[next-1].Teleports:
				want(t, &b, at, model[max(next-1, 0)].State, components.Held)
			default:
				from, to := model[next-1], model[next]
				want(t, &b, at, blend.Float(from.State, to.State, float64(at-from.Time)/float64(to.Time-from.Time)), components.Blended)
			}
		}
	})
}
