package store

import (
	"errors"
	"fmt"
	"slices"
)

// Check reports what is wrong with the lists of a snapshot, given their lengths and the ID of each record.
func (q *Queue[S]) Check(records, removed int, id func(i int) ID) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if n := max(records, removed); n > q.config.MaxEntities {
		return fmt.Errorf("it has %d entities, and Config.MaxEntities is %d", n, q.config.MaxEntities)
	}
	q.ids = q.ids[:0]
	rising := true
	for i := range records {
		q.ids = append(q.ids, id(i))
		rising = rising && (i == 0 || q.ids[i-1] < q.ids[i])
	}
	if rising {
		return nil
	}
	slices.Sort(q.ids)
	for i := 1; i < len(q.ids); i++ {
		if q.ids[i] == q.ids[i-1] {
			return fmt.Errorf("entity %d occurs twice", q.ids[i])
		}
	}
	return nil
}

// checkRepeat holds a full snapshot to the earlier one of its time. They may
// differ only on a stream with partial snapshots, which can have added to it.
func (q *Queue[S]) checkRepeat(s Snapshot[S]) error {
	absent := func(r Record[S]) bool { k := q.find(r.ID); return k == nil || k.at(s.Time) == nil }
	if q.partials || len(s.Removed) > 0 || len(s.Records) == q.countAt(s.Time) && !slices.ContainsFunc(s.Records, absent) {
		return nil
	}
	return errors.New("an earlier one of that Time had other entities; to send a snapshot in pieces, set Partial")
}

// checkRoom fails if a snapshot would leave the stream with too many entities.
func (q *Queue[S]) checkRoom(s Snapshot[S]) error {
	replacesAll := !s.Partial && s.Time > q.stamps.newest()
	if replacesAll || q.alive+len(s.Records) <= q.config.MaxEntities || q.stamps.fullAfter(s.Time) != never {
		return nil
	}
	n := q.alive
	// outlives reports whether an entity is alive, and stays so if s does not list it.
	outlives := func(k *track[S]) bool { return k != nil && k.alive() && (s.Partial || k.newest() >= s.Time) }
	if !s.Partial {
		n = 0
		for _, k := range q.tracks {
			if outlives(k) {
				n++
			}
		}
	}
	for i := range s.Records {
		if k := q.find(s.Records[i].ID); k == nil || !outlives(k) && k.newest() <= s.Time {
			n++
		}
	}
	q.ids = append(q.ids[:0], s.Removed...)
	slices.Sort(q.ids)
	for _, id := range slices.Compact(q.ids) {
		if k := q.find(id); outlives(k) && k.newest() <= s.Time {
			n--
		}
	}
	if n > q.config.MaxEntities {
		return fmt.Errorf("it would make %d entities, and the limit is %d", n, q.config.MaxEntities)
	}
	return nil
}
