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

// applyTo appends to dst the entities that u leaves of base and adds to it.
func (u *Update[S]) applyTo(dst, base []Entity[S]) []Entity[S] {
	for changes := u.Entities; len(base) > 0 || len(changes) > 0; {
		var e Entity[S]
		reborn := false
		switch {
		case len(changes) == 0 || len(base) > 0 && base[0].ID < changes[0].ID:
			e, base = base[0], base[1:]
		case len(base) > 0 && base[0].ID == changes[0].ID:
			reborn = base[0].Life != changes[0].Life // then a removal means the old life
			e, base, changes = changes[0], base[1:], changes[1:]
		default:
			e, changes = changes[0], changes[1:]
		}
		if _, removed := slices.BinarySearch(u.Removed, e.ID); reborn || !removed {
			dst = append(dst, e)
		}
	}
	return dst
}

// join returns the partial update that does both u and later, which share a time.
func (u *Update[S]) join(later Update[S]) Update[S] {
	changes := Update[S]{Entities: later.Entities}
	removed := slices.Concat(u.Removed, later.Removed)
	slices.Sort(removed)
	return Update[S]{u.Time, changes.applyTo(nil, u.Entities), slices.Compact(removed), true}
}
