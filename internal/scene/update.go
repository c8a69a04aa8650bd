package scene

import (
	"slices"
	"time"
)

// Update is a snapshot with its lists sorted. Whoever takes it owns the lists.
type Update[S any] struct {
	Time     time.Duration
	Entities []Entity[S]
	Removed  []ID
	Partial  bool
}

// Size is the length of the longer list.
func (u *Update[S]) Size() int { return max(len(u.Entities), len(u.Removed)) }

// applyTo appends to dst the entities that u leaves of base and adds to it.
//
// An id that is both listed and removed is gone, unless the removal means its
// old life: its Life has changed, or it has outlived that removal already, as
// one of those in the update before.
func (u *Update[S]) applyTo(dst, base []Entity[S], outlived []ID) []Entity[S] {
	for changes := u.Entities; len(base) > 0 || len(changes) > 0; {
		var e Entity[S]
		reborn := false
		switch {
		case len(changes) == 0 || len(base) > 0 && base[0].ID < changes[0].ID:
			e, base = base[0], base[1:]
		case len(base) > 0 && base[0].ID == changes[0].ID:
			reborn = base[0].Life != changes[0].Life || has(outlived, base[0].ID)
			e, base, changes = changes[0], base[1:], changes[1:]
		default:
			e, changes = changes[0], changes[1:]
		}
		if reborn || !has(u.Removed, e.ID) {
			dst = append(dst, e)
		}
	}
	return dst
}

func has(sorted []ID, id ID) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// Join returns the update that does both u and later, a partial one of the same time.
func (u *Update[S]) Join(later Update[S]) Update[S] {
	changes := Update[S]{Entities: later.Entities}
	removed := slices.Concat(u.Removed, later.Removed)
	slices.Sort(removed)
	return Update[S]{u.Time, changes.applyTo(nil, u.Entities, nil), slices.Compact(removed), u.Partial}
}
