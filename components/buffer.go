package components

import (
	"iter"
	"time"
)

// Capacity is the number of samples in an [InterpolationBuffer].
const Capacity = 8

// Sample is an entity's state at one moment of server time.
type Sample[S any] struct {
	Time time.Duration
	// Teleports counts the entity's jumps and may wrap. Samples whose counts
	// differ are never blended. A flag would be lost with its packet.
	Teleports uint8
	State     S
}

// InterpolationBuffer keeps the eight newest samples of one entity, in time
// order. It is a plain value that never allocates, and its zero value is
// empty. It is not safe for concurrent use.
type InterpolationBuffer[S any] struct {
	times     [Capacity]time.Duration
	teleports [Capacity]uint8
	oldest    uint8
	count     uint8
	states    [Capacity]S
}

// slot is where the i-th oldest sample lies in the ring.
func (b *InterpolationBuffer[S]) slot(i int) uint {
	return (uint(b.oldest) + uint(i)) % Capacity
}

// Insert adds a sample, evicting the oldest if the ring is full. It reports
// false and changes nothing if the ring has a sample of that time already, or
// is full of later ones.
func (b *InterpolationBuffer[S]) Insert(s Sample[S]) bool {
	i := b.Len()
	for i > 0 && b.times[b.slot(i-1)] > s.Time {
		i--
	}
	if i > 0 && b.times[b.slot(i-1)] == s.Time {
		return false
	}
	if b.count == Capacity {
		if i == 0 {
			return false
		}
		b.oldest, b.count, i = (b.oldest+1)%Capacity, b.count-1, i-1
	}
	for j := int(b.count); j > i; j-- {
		b.put(j, b.get(j-1))
	}
	b.put(i, s)
	b.count++
	return true
}

func (b *InterpolationBuffer[S]) get(i int) Sample[S] {
	k := b.slot(i)
	return Sample[S]{b.times[k], b.teleports[k], b.states[k]}
}

func (b *InterpolationBuffer[S]) put(i int, s Sample[S]) {
	k := b.slot(i)
	b.times[k], b.teleports[k], b.states[k] = s.Time, s.Teleports, s.State
}

// Len is the number of samples held, at most [Capacity].
func (b *InterpolationBuffer[S]) Len() int { return int(b.count) }

// All yields the samples, oldest first.
func (b *InterpolationBuffer[S]) All() iter.Seq[Sample[S]] {
	return func(yield func(Sample[S]) bool) {
		for i := range b.Len() {
			if !yield(b.get(i)) {
				return
			}
		}
	}
}

// Peek returns the i-th oldest sample, with its state in place, which saves
// copying a large one. i must be less than [InterpolationBuffer.Len].
func (b *InterpolationBuffer[S]) Peek(i int) (t time.Duration, teleports uint8, state *S) {
	k := b.slot(i)
	return b.times[k], b.teleports[k], &b.states[k]
}

// Clear empties the buffer.
func (b *InterpolationBuffer[S]) Clear() { *b = InterpolationBuffer[S]{} }
