package playback

// AppendRemoved appends each removed entity that the queue still has a state of,
// with its last one, and that state's time as At.
func (q *Queue[S]) AppendRemoved(dst []Reading[S]) []Reading[S] {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, k := range q.tracks {
		e := k.last
		for e != nil && e.gone {
			e = e.before
		}
		if e != nil && !k.alive() {
			dst = append(dst, Reading[S]{Record: k.record(e), At: e.time})
		}
	}
	return dst
}
