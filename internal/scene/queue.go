package scene

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// lateHistory is how many played scenes stay while partial snapshots build on
// them, so that one which arrives after its time still takes effect.
const lateHistory = 8

// The reasons why a sound update brings no news.
var (
	ErrDuplicate = errors.New("duplicate snapshot")
	ErrTooLate   = errors.New("snapshot older than the queue")
)

// Queue turns updates, in any order, into complete scenes in time order.
// A scene's list is never written again once made, so it can be lent to
// another goroutine. The queue itself is not safe for concurrent use.
type Queue[S any] struct {
	MaxEntities int

	scenes   []Scene[S]
	patches  []Update[S] // by scene: the partial update that it was made by, if any
	revision int         // counts changes other than adding a newest scene or trimming
	trimmed  bool
	partials bool // some update has been partial
	entities pool[Entity[S]]
	ids      pool[ID]
}

// Blank returns an update with empty lists to fill.
func (q *Queue[S]) Blank() Update[S] {
	return Update[S]{Entities: q.entities.get(), Removed: q.ids.get()}
}

// Scenes returns the scenes, oldest first, until the queue next changes.
func (q *Queue[S]) Scenes() []Scene[S] { return q.scenes }

// Put takes an update in. Partial updates that share a time add up.
func (q *Queue[S]) Put(u Update[S]) error {
	i := UpTo(q.scenes, u.Time)
	exists := i > 0 && q.scenes[i-1].Time == u.Time
	if exists {
		i--
	}
	q.partials = q.partials || u.Partial
	var base []Entity[S]
	var outcome error
	switch {
	case !exists && i == 0 && q.trimmed:
		q.Discard(u)
		return ErrTooLate
	case exists && !q.partials && len(u.Removed) == 0 && !slices.EqualFunc(q.scenes[i].Entities, u.Entities, sameID):
		return errors.New("an earlier one of that Time had other entities; to send a snapshot in pieces, set Partial")
	case exists && !q.patches[i].Partial && !u.Partial:
		q.Discard(u)
		return ErrDuplicate
	case exists && !q.patches[i].Partial:
		base, u.Partial = q.scenes[i].Entities, false
	case exists && u.Partial:
		old := &q.patches[i]
		if u = old.Join(u); len(u.Entities) == len(old.Entities) && len(u.Removed) == len(old.Removed) {
			outcome = ErrDuplicate // most likely; its states are taken all the same
		}
	}
	var outlived []ID
	if u.Partial && i > 0 {
		base, outlived = q.scenes[i-1].Entities, q.patches[i-1].Removed
	}

	entities, patch := q.resolve(u, base, outlived)
	if n := max(len(entities), patch.Size()); n > q.MaxEntities {
		return fmt.Errorf("it would make %d entities, and the limit is %d", n, q.MaxEntities)
	}
	if i < len(q.scenes) {
		q.revision++
	}
	if exists {
		q.delete(i)
	}
	q.scenes = slices.Insert(q.scenes, i, Scene[S]{u.Time, entities})
	q.patches = slices.Insert(q.patches, i, patch)
	for i++; i < len(q.scenes) && q.patches[i].Partial; i++ {
		q.entities.retire(q.scenes[i].Entities)
		q.scenes[i].Entities = q.patches[i].applyTo(q.entities.get(), q.scenes[i-1].Entities, q.patches[i-1].Removed)
	}
	return outcome
}

func sameID[S any](a, b Entity[S]) bool { return a.ID == b.ID }

// resolve returns the entities after u, and what must be kept of u to work them out again.
func (q *Queue[S]) resolve(u Update[S], base []Entity[S], outlived []ID) (entities []Entity[S], patch Update[S]) {
	switch {
	case u.Partial:
		return u.applyTo(q.entities.get(), base, outlived), u
	case len(base) == 0 && len(u.Removed) == 0:
		entities, u.Entities = u.Entities, nil
	default:
		entities = u.applyTo(q.entities.get(), base, outlived)
	}
	q.Discard(u)
	return entities, Update[S]{}
}

// Shed drops one scene from an overfull queue: the oldest if it ended before
// stale, and otherwise the one that is missed least, between its closest neighbours.
func (q *Queue[S]) Shed(stale time.Duration) {
	if q.scenes[1].Time < stale {
		q.drop(0)
		return
	}
	span := func(i int) time.Duration { return q.scenes[i+1].Time - q.scenes[i-1].Time }
	least := 1
	for i := 2; i < len(q.scenes)-1; i++ {
		if span(i) <= span(least) {
			least = i
		}
	}
	q.drop(least)
	q.revision++
}

// Trim drops the scenes that a playhead at view has finished with. The one
// before the current scene stays, for extrapolation.
func (q *Queue[S]) Trim(view time.Duration) {
	for n := UpTo(q.scenes, view); n > 2 && (n > lateHistory || !q.patches[1].Partial); n-- {
		q.drop(0)
	}
}

// Clear drops every scene.
func (q *Queue[S]) Clear() {
	for len(q.scenes) > 0 {
		q.delete(len(q.scenes) - 1)
	}
	q.trimmed = false
}

// Lend copies the scenes to w, and takes back the lists that w held before.
func (q *Queue[S]) Lend(w *Window[S]) {
	w.Scenes, w.Revision = append(w.Scenes[:0], q.scenes...), q.revision
	q.entities.recycle()
	q.ids.recycle()
}

// Revise tells the readers to look at every scene again.
func (q *Queue[S]) Revise() { q.revision++ }

// drop removes a scene that is not the newest. Its successor stands alone from then on.
func (q *Queue[S]) drop(i int) {
	q.delete(i)
	q.Discard(q.patches[i])
	q.patches[i] = Update[S]{}
	q.trimmed = q.trimmed || i == 0
}

func (q *Queue[S]) delete(i int) {
	q.entities.retire(q.scenes[i].Entities)
	q.Discard(q.patches[i])
	q.scenes, q.patches = slices.Delete(q.scenes, i, i+1), slices.Delete(q.patches, i, i+1)
}

// Discard takes back the lists of an update.
func (q *Queue[S]) Discard(u Update[S]) {
	q.entities.retire(u.Entities)
	q.ids.retire(u.Removed)
}
