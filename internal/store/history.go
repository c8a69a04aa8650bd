package store

import (
	"time"

	"github.com/netlerp/netlerp/components"
)

// Life names one life of one entity.
type Life struct {
	ID   ID
	Born time.Duration
}

// Remote returns the life that an ID has in the newest snapshot, or false if it is gone or local.
func (q *Queue[S]) Remote(id ID) (Life, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.byID[id].remote()
}

// Nth is like [Queue.Remote], for the n-th of the IDs that the queue knows. It also returns how many those are.
func (q *Queue[S]) Nth(n int) (life Life, ok bool, of int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.tracks) > 0 {
		life, ok = q.tracks[n%len(q.tracks)].remote()
	}
	return life, ok, len(q.tracks)
}

func (k *track[S]) remote() (Life, bool) {
	if k == nil || !k.alive() || k.control.local() {
		return Life{}, false
	}
	return Life{k.id, k.last.born}, true
}

// AppendSamples appends the samples that the server sent of a life after some time.
func (q *Queue[S]) AppendSamples(dst []components.Sample[S], life Life, after time.Duration) []components.Sample[S] {
	q.mu.Lock()
	defer q.mu.Unlock()
	k := q.byID[life.ID]
	if k == nil {
		return dst
	}
	for _, s := range q.stamps[q.stamps.upTo(after):] {
		if e := k.at(s.time); e != nil && e.born == life.Born && !s.madeUp && (e.time == s.time || !q.config.Sparse) {
			dst = append(dst, components.Sample[S]{Time: s.time, Teleports: e.teleports, State: e.state})
		}
	}
	return dst
}
