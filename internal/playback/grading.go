package playback

import (
	"time"

	"github.com/netlerp/netlerp/internal/motion"
)

const (
	// slotTerm is how long an entity is graded before a more telling one may take
	// its slot, and how long an empty slot keeps its grades.
	slotTerm = 1500 * time.Millisecond
	// searchLimit is how many entities are looked at to fill one slot.
	searchLimit = 64
	// statsWindow is half of the longest time that the figures cover.
	statsWindow = time.Second
)

// grading chooses which of a stream's entities are graded, and counts how its guesses fare.
type grading struct {
	planner motion.Planner
	slots   [motion.Slots]slot
	newest  time.Duration // the last stamp seen
	rotated time.Duration
	next    int // in the queue's tracks

	leastPredictable ID // the entity whose drawn position was most wrong since the last rotation
	worst            float64

	recent, earlier tally
	since           time.Duration // local time at which recent began
}

type slot struct {
	taken bool
	id    ID
	born  time.Duration
	last  time.Duration // the time of the last sample graded
}

// tally counts frames, and the guesses that snapshots have replaced.
type tally struct {
	frames, guessedFrames, guesses int
	distance                       float64
}

// Advice is what a stream with a position asks of the client's playhead, and how its guesses have fared.
type Advice struct {
	Plan   motion.Plan
	Graded bool // Plan is known

	Guessed    float64 // the share of recent frames
	Guesses    int     // that recent snapshots have replaced
	GuessError float64 // their mean distance from what replaced them
}

// Advise grades the snapshots that have come. Call it in each frame of a stream
// that has a position, after [Queue.Advance]. It fills in the link's Lead. latest is the
// newest stamp of any of the client's streams.
func (q *Queue[S]) Advise(link motion.Link, latest time.Duration) (a Advice) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.stamps) == 0 {
		return a
	}
	g, newest := q.picture.grading, q.stamps.newest()
	interval := link.Interval + q.playhead.gaps.usual
	if newest != g.newest && link.MaxGuess > 0 {
		g.newest = newest
		q.grade(interval)
	}
	link.Interval, link.Lead = interval, q.playhead.view-newest
	if link.MaxGuess > 0 {
		a.Plan, a.Graded = g.planner.Plan(link)
	}
	// A stream that falls silent while the others go on has nothing more to say.
	still := link.Still || latest-newest > q.playhead.gaps.usual+maxOverdue
	q.picture.rest.follow(link.Now, still && q.config.MaxGuess > 0 && link.Lead >= 0)

	if link.Now-g.since > statsWindow {
		g.recent, g.earlier, g.since = tally{}, g.recent, link.Now
	}
	if g.recent.frames++; link.Lead > 0 && !still {
		g.recent.guessedFrames++
	}
	a.Guessed = float64(g.recent.guessedFrames+g.earlier.guessedFrames) / float64(g.recent.frames+g.earlier.frames)
	a.Guesses = g.recent.guesses + g.earlier.guesses
	a.GuessError = (g.recent.distance + g.earlier.distance) / float64(max(a.Guesses, 1))
	return a
}

// SetGuess chooses how the snapshots to come are guessed from. interval is the client's, as in [Queue.Advise].
func (q *Queue[S]) SetGuess(g motion.Guess, interval time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.picture.log.SetGuess(g, interval+q.playhead.gaps.usual)
}

// note takes how far new samples have moved an entity.
func (g *grading) note(id ID, miss motion.Miss) {
	if miss.Guessed {
		g.recent.guesses++
		g.recent.distance += miss.Distance
	}
	if miss.Travel > g.worst && !g.graded(id) {
		g.leastPredictable, g.worst = id, miss.Travel
	}
}

func (g *grading) graded(id ID) bool {
	for i := range g.slots {
		if g.slots[i].taken && g.slots[i].id == id {
			return true
		}
	}
	return false
}

// grade gives the grader its entities' new samples, and fills its slots.
func (q *Queue[S]) grade(interval time.Duration) {
	g := q.picture.grading
	for i := range g.slots {
		s := &g.slots[i]
		if k := q.byID[s.id]; s.taken && gradable(k) && k.last.born == s.born {
			q.observe(i, k, interval)
			continue
		}
		s.taken = false
		if k := q.candidate(); k != nil {
			q.assign(i, k)
		} else if (g.newest - s.last).Abs() > slotTerm {
			g.planner.Grader.Release(i)
			s.last = g.newest
		}
	}
	if (g.newest - g.rotated).Abs() < slotTerm {
		return
	}
	// The entity that says least against guessing makes way, so the least predictable stay.
	k := q.byID[g.leastPredictable]
	if g.worst == 0 || !gradable(k) || g.graded(k.id) {
		k = q.candidate()
	}
	if g.rotated, g.worst = g.newest, 0; k != nil {
		i := g.planner.Grader.MostPredictable(q.picture.log.Model(g.newest))
		g.planner.Grader.Release(i)
		q.assign(i, k)
	}
}

func gradable[S any](k *track[S]) bool { return k != nil && k.alive() && !k.control.local() }

func (q *Queue[S]) assign(i int, k *track[S]) {
	g := q.picture.grading
	g.slots[i] = slot{true, k.id, k.last.born, g.newest - 1}
	g.planner.Grader.Assign(i)
}

// candidate returns the next entity that has no slot, or nil. It prefers one that is moving.
func (q *Queue[S]) candidate() (found *track[S]) {
	g, position := q.picture.grading, q.config.Position
	for range min(len(q.tracks), searchLimit) {
		g.next = (g.next + 1) % len(q.tracks)
		if k := q.tracks[g.next]; gradable(k) && !g.graded(k.id) {
			if found = k; k.last.before != nil && position.Get(&k.last.state) != position.Get(&k.last.before.state) {
				break
			}
		}
	}
	return found
}

func (q *Queue[S]) observe(i int, k *track[S], interval time.Duration) {
	g := q.picture.grading
	s := &g.slots[i]
	for _, stamp := range q.stamps[q.stamps.upTo(s.last):] {
		if e := k.at(stamp.time); e != nil && (e.time == stamp.time || !q.config.Sparse) {
			g.planner.Grader.Observe(i, motion.Sample{Time: stamp.time, Position: q.config.Position.Get(&e.state), Teleports: e.teleports}, interval)
		}
	}
	s.last = g.newest
}

// SetPosition turns curves and guesses on or, with nil, off.
func (q *Queue[S]) SetPosition(p *Position[S]) {
	q.Configure(func(c *Config[S]) {
		if c.Position = p; q.picture.grading == nil {
			q.picture.grading = new(grading)
		}
		q.picture.restart()
	})
}
