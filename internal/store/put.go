package store

import (
	"slices"
	"time"
)

// Put files a snapshot that has passed [Queue.Check], however late it is.
// Partial snapshots of one time add up. After an error nothing has changed.
func (q *Queue[S]) Put(s Snapshot[S]) (Outcome, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	i, known := q.stamps.find(s.Time)
	repeat := known && q.stamps[i].full && !s.Partial
	switch {
	case s.Time < q.horizon:
		return Superseded, nil
	case repeat && (!q.config.Ordered || i < len(q.stamps)-1):
		return Duplicate, q.checkRepeat(s)
	}
	if err := q.checkRoom(s); err != nil {
		return 0, err
	}

	q.version++
	q.livesChanged = known && s.Time <= max(q.served, q.view) // it may overrule a life that has been played
	if known && s.Time <= q.served {
		q.altered = max(q.altered, s.Time)
	}
	q.partials = q.partials || s.Partial
	if !known {
		q.addStamp(i, s)
	}
	if repeat {
		q.unlistAll(s.Time)
	}
	q.stamps[i].full, q.stamps[i].madeUp = q.stamps[i].full || !s.Partial, false
	news := q.file(s, q.stamps[max(i-1, 0)].time)
	if !s.Partial {
		q.removeUnlisted(s)
	}
	if !q.livesChanged {
		q.moves++
	}
	q.sweepIfDue(1 + len(s.Records) + len(s.Removed))
	switch {
	case q.thin():
		return Thinned, nil
	case repeat || known && s.Partial && !news:
		return Duplicate, nil
	}
	return Added, nil
}

func (q *Queue[S]) addStamp(i int, s Snapshot[S]) {
	if i > 0 && i == len(q.stamps) && q.config.Blends {
		q.gaps.observe(s.Previous-q.stamps.newest(), s.Time)
	}
	q.stamps = slices.Insert(q.stamps, i, stamp{time: s.Time})
	q.reviseRings(s.Time)
}

// reviseRings notes that the stamp t has come or gone, which the rings may have been filled past.
func (q *Queue[S]) reviseRings(t time.Duration) {
	if t <= q.served && !q.config.Sparse {
		q.revision = q.version
	}
}

// file adds a snapshot's records and removals to their tracks, and reports
// whether any was new. before is the stamp before the snapshot's.
func (q *Queue[S]) file(s Snapshot[S], before time.Duration) (news bool) {
	nextFull := q.stamps.fullAfter(s.Time)
	for i := range s.Records {
		r := &s.Records[i]
		k := q.track(r.ID)
		if q.config.Sparse && k.alive() && k.newest() < s.Time {
			k.gaps.observe(before-k.newest(), s.Time)
		}
		e := q.open(k, s.Time)
		news = news || !e.listed
		e.listed, e.life, e.sentTeleports, e.state = true, r.Life, r.Teleports, r.State
		e.ack, e.received = r.Ack, r.Received
		if q.close(k, e); nextFull != never {
			q.removeIfUnlisted(k, nextFull)
		}
	}
	for _, id := range s.Removed {
		k := q.track(id)
		e := q.open(k, s.Time)
		news, e.removed = news || !e.removed, true
		q.close(k, e)
	}
	return news
}

// unlistAll takes back what the newest snapshot, of time t, said.
func (q *Queue[S]) unlistAll(t time.Duration) {
	for _, k := range q.tracks {
		if k.newest() == t {
			e := q.open(k, t)
			e.listed, e.removed = false, false
			q.close(k, e)
		}
	}
}

// removeUnlisted ends the life of each entity that a full snapshot leaves out.
func (q *Queue[S]) removeUnlisted(s Snapshot[S]) {
	if s.Time == q.stamps.newest() && len(s.Removed) == 0 && len(s.Records) == q.alive && !q.partials {
		return // nobody is missing
	}
	for _, k := range q.tracks {
		q.removeIfUnlisted(k, s.Time)
	}
}

func (q *Queue[S]) removeIfUnlisted(k *track[S], full time.Duration) {
	if e := k.at(full); e != nil && e.time < full {
		q.close(k, q.open(k, full))
	}
}

// open returns a track's entry for time t, to be changed and then closed.
func (q *Queue[S]) open(k *track[S], t time.Duration) *entry[S] {
	if t <= q.served && (!q.config.Sparse || t <= k.newest()) {
		k.revision = q.version
	}
	if k.alive() {
		q.alive--
	}
	q.prune(k)
	return k.open(t, &q.spare)
}

// close works out what follows from a changed entry.
func (q *Queue[S]) close(k *track[S], changed *entry[S]) {
	for e := changed; e != nil; e = e.after {
		born, teleports := e.born, e.teleports
		if e.derive(q.config.Teleported); e.gone || e.born == e.time || e != changed {
			q.lastLifeChange, q.livesChanged = max(q.lastLifeChange, e.time), true
		}
		if e != changed && !e.gone && (e.born > born || e.teleports != teleports) {
			q.altered = max(q.altered, changed.time) // a late snapshot has split a life, or moved a teleport
		}
	}
	if k.alive() {
		q.alive++
	}
}
