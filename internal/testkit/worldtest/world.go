package worldtest

import (
	"testing"

	"github.com/netlerp/netlerp/internal/testkit"
)

// Quirks checks that a world has the traps that donburi has, so that the cases
// mean as much on a stand-in as on the real thing.
func Quirks[E, R comparable](t *testing.T, newWorld func() World[E, R]) {
	t.Helper()
	t.Run("SettingAComponentReplacesItsPointer", func(t *testing.T) {
		w := newWorld()
		entry, replacement := w.Entry(w.Create()), new(Buffer)
		w.SetBuffer(entry, replacement)
		testkit.Equal(t, "buffer", w.Buffer(entry), replacement)
	})
	t.Run("AStaleEntryNamesTheNewEntity", func(t *testing.T) {
		w := newWorld()
		old := w.Create()
		stale := w.Entry(old)
		w.Remove(stale)
		fresh := w.Create()
		testkit.Equal(t, "old entity valid", w.Valid(old), false)
		testkit.Equal(t, "stale entry's entity", w.Entity(stale), fresh)
	})
	t.Run("TheEntryOfADeadEntityCorruptsTheLiveOne", func(t *testing.T) {
		w := newWorld()
		old := w.Create()
		w.Remove(w.Entry(old))
		live := w.Entry(w.Create())
		testkit.Equal(t, "entry", w.Entry(old), live)
		testkit.Equal(t, "live entry valid", w.Valid(w.Entity(live)), false)
	})
	t.Run("AnEntityOfAnOldWorldIsValidInANewOne", func(t *testing.T) {
		old, w := newWorld().Create(), newWorld()
		w.Create()
		testkit.Equal(t, "valid", w.Valid(old), true)
	})
	t.Run("AnEntityOfALargerWorldPanics", func(t *testing.T) {
		defer func() { testkit.Equal(t, "panicked", recover() != nil, true) }()
		newWorld().Valid(newWorld().Create())
	})
}
