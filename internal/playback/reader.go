package playback

import (
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/store"
)

// Reader draws the entities of one store or world. It belongs to the game's goroutine.
type Reader[S any] struct {
	lives    *store.Reader[S]
	player   *Player[S]
	window   *store.Window
	memories []motion.Memory[S] // by slot; a stream that is only ever blended has none
	own      motion.Moment      // of an entity that does not share its stream's

	frame, restarts int  // the player's, as last drawn
	easing          bool // some entity with no position is being corrected in this frame
	unsettled       bool // or is guessed, so that the next frame is not plain
}

// NewReader returns a reader that has seen no entity yet.
func (p *Player[S]) NewReader() *Reader[S] { return &Reader[S]{lives: p.queue.NewReader(), player: p} }

// Restart makes the next read begin again with no entities.
func (r *Reader[S]) Restart() { r.lives.Restart() }

// Samples reads what has arrived for the entities that are spawned already.
func (r *Reader[S]) Samples() *store.Changes[S] {
	r.player.shown = r.player.queue.Epoch()
	return r.lives.Samples()
}

// Frame reads what the playhead has reached, and sets the moment that [Reader.Sample] draws.
func (r *Reader[S]) Frame() *store.Changes[S] {
	p, m := r.player, &r.player.moment
	changes, w := r.lives.Frame(m.Elapsed)
	r.window, p.reader = w, r
	if r.restarts != p.restarts {
		r.memories = r.memories[:0]
	}
	p.settle(w)
	if changes.Restarted || r.frame != p.frames-1 {
		p.recording.log.DoubtCorrections() // this reader has not made them all
	}
	r.frame, r.restarts = p.frames, p.restarts
	r.easing = false
	p.setSpan(p.claim(w), w.Epoch)
	return changes
}

// Plain returns the frame's view time and blend function, and reports whether
// each entity is simply its ring at that time. If not, call [Reader.Sample] for each.
func (r *Reader[S]) Plain() (view time.Duration, blend func(a, b S, t float64) S, plain bool) {
	p, w := r.player, r.window
	plain = p.sampler.Position == nil && !p.moment.Guess && !w.Sparse && !w.Coasting && !r.unsettled
	r.unsettled = false
	return p.moment.Time, p.sampler.Blend, plain
}

// ID is that of entity i.
func (r *Reader[S]) ID(i int) store.ID { return r.lives.Cursors()[i].ID }

// View is the server time at which an entity is drawn.
func (r *Reader[S]) View(id store.ID) time.Duration {
	if c := r.find(id); c != nil {
		return r.player.moment.Time - c.Behind()
	}
	return r.player.moment.Time
}

// find returns an entity's cursor, or nil.
func (r *Reader[S]) find(id store.ID) *store.Cursor {
	cursors := r.lives.Cursors()
	if i := sort.Search(len(cursors), func(i int) bool { return cursors[i].ID >= id }); i < len(cursors) && cursors[i].ID == id {
		return &cursors[i]
	}
	return nil
}

// Sample returns what to draw of entity i, or false if it is local.
func (r *Reader[S]) Sample(i int, ring *components.InterpolationBuffer[S]) (S, bool) {
	p, c := r.player, &r.lives.Cursors()[i]
	if c.News != store.NoNews || c.Slot >= len(r.memories) {
		r.takeNews(c)
	}
	memory, moment := &r.memories[c.Slot], &p.moment
	if c.Coasting || r.window.Sparse {
		moment = r.moment(c)
	}
	state, remote := p.sampler.Draw(memory, ring, moment)
	if p.sampler.Position == nil {
		guessed, easing := memory.Blended(moment)
		if r.unsettled = r.unsettled || guessed || easing; easing && !r.easing {
			r.easing = true
			p.setSpan(Span{Time: r.window.View}, r.window.Epoch) // no two snapshots give this picture
		}
	} else if miss := &p.sampler.Miss; miss.Guessed {
		p.advisor.Note(c.ID, *miss)
		miss.Guessed = false
	}
	return state, remote
}

// takeNews tells an entity's memory, which it may have to make, what has happened to the ring.
func (r *Reader[S]) takeNews(c *store.Cursor) {
	for c.Slot >= len(r.memories) {
		r.memories = append(r.memories, motion.Memory[S]{})
	}
	memory := &r.memories[c.Slot]
	if c.News == store.Spawned {
		memory.Forget()
	} else if c.News != store.NoNews {
		memory.Changed(c.News == store.Refilled)
	}
	c.News = store.NoNews
}

// moment returns the stream's, as it is for one entity.
func (r *Reader[S]) moment(c *store.Cursor) *motion.Moment {
	p, w := r.player, r.window
	switch {
	case w.Sparse:
		r.own = p.moment
		r.own.Time -= c.Behind()
		r.own.CorrectAt -= c.Behind()
		overdue := min(w.View, w.Newest) - c.Behind() - c.Newest
		r.own.Guess = !p.still && overdue <= maxOverdue && (overdue <= p.maxGuess || p.sampler.Position == nil)
	case c.Coasting:
		r.own = p.moment
		r.own.Time = min(r.own.Time, c.Newest+max(p.maxGuess, longestCoast))
		r.own.Guess = true
	default:
		return &p.moment
	}
	return &r.own
}

// delayed is the memory in which [Player.Delayed] draws.
type delayed[S any] struct {
	ring   components.InterpolationBuffer[S]
	memory motion.Memory[S]
}

// Delayed returns a remote entity as the last frame drew it, or would have.
func (p *Player[S]) Delayed(id store.ID) (state S, ok bool) {
	d, moment := &p.delayed, &p.moment
	if d.ring, ok = p.queue.Ring(id); !ok {
		return state, false
	}
	d.memory.Forget()
	if r := p.reader; r != nil && r.restarts == p.restarts {
		if c := r.find(id); c != nil && c.Slot < len(r.memories) && c.News != store.Spawned {
			d.memory, moment = r.memories[c.Slot], r.moment(c)
		}
	}
	return p.sampler.Draw(&d.memory, &d.ring, moment)
}
