// Package playback plays one stream. A [Player] moves its playhead through its
// store, settles in each frame what its entities share, and keeps the claim that
// lets a server draw the same. A [Reader] draws the entities of one store or world.
package playback

import (
	"math"
	"sync"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/autodelay"
	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/store"
)

const (
	never = time.Duration(math.MaxInt64)

	// How many of a ring's samples may be later than the time drawn. The rest of
	// it is the recent past, of which a curve or a guess needs more.
	aheadOfLines, aheadOfCurves = components.Capacity / 2, 2
	// How much the speed of a slow stream, and of the fields beside a position, may differ from the playhead's.
	streamWarp, fieldsWarp = 0.02, 0.05
	// maxOverdue is how long a stream, or an entity of a sparse one, is guessed on
	// while others are heard from: enough for one that drops from 20 turns a second to 3.
	maxOverdue = 350 * time.Millisecond
	// longestCoast is how far an entity coasts into an outage, unless it may be guessed further.
	longestCoast = time.Second
)

// Player plays a queue. [Player.Span] may be called from any goroutine,
// and its other methods belong to the game's.
type Player[S any] struct {
	queue    *store.Queue[S]
	sampler  motion.Sampler[S]
	advisor  *autodelay.Advisor[S] // nil without a position
	maxGuess time.Duration
	blends   bool

	frame     Cue
	frames    int
	window    store.Window
	lag       store.Lag
	moment    motion.Moment
	still     bool // there is no movement to guess at
	restarts  int  // how often every entity's memory has gone out of date
	recording recording
	reader    *Reader[S] // the last that drew
	shown     int        // the queue's epoch when the last system began
	delayed   delayed[S]

	mu    sync.Mutex
	span  Span
	epoch int // the queue's, that span is of
}

// Cue is what the client tells each of its streams in a frame.
type Cue struct {
	Now           time.Duration // local time
	Playhead      time.Duration // server time
	Extrapolation time.Duration // how far past its newest snapshot a stream with no position may be drawn
	Latest        time.Duration // the newest stamp of any of the client's streams
	Interval      time.Duration // between those stamps
	Still         bool          // the server is paused or idle
}

// NewPlayer returns a player of an empty queue.
func NewPlayer[S any](queue *store.Queue[S], blend func(a, b S, t float64) S, halfLife, maxGuess time.Duration) *Player[S] {
	p := &Player[S]{queue: queue, maxGuess: maxGuess, blends: blend != nil}
	queue.Configure(func(c *store.Config[S]) { c.Blends, c.Ahead = p.blends, aheadOfLines })
	p.window.Newest = -never
	p.sampler.Blend, p.sampler.HalfLife = motion.Blender(blend), halfLife
	return p
}

// SetPosition turns curves and guesses on or, with nil, off.
func (p *Player[S]) SetPosition(position *motion.Position[S]) {
	if position == p.sampler.Position {
		return
	}
	ahead := aheadOfLines
	if p.sampler.Position = position; position != nil {
		ahead = aheadOfCurves
	}
	p.queue.Configure(func(c *store.Config[S]) { c.Ahead = ahead })
	p.restart()
}

// SetPhysics gives the picture the game's level and step, whose guesses are graded afresh.
func (p *Player[S]) SetPhysics(physics motion.Physics[S]) {
	p.sampler.Physics, p.advisor = physics, nil
	p.restart()
}

// restart forgets how the entities have been drawn.
func (p *Player[S]) restart() {
	if p.advisor != nil {
		p.advisor.Restart()
	} else if p.sampler.Position != nil {
		p.advisor = autodelay.NewAdvisor(p.queue, &p.sampler)
	}
	p.restarts++
	p.recording = recording{log: claim.NewLog(), newest: never, model: p.recording.model}
}

// Advance moves the stream to a frame. It calls nothing of the game's.
func (p *Player[S]) Advance(f Cue) {
	w, m, epoch := &p.window, &p.moment, p.window.Epoch
	elapsed := f.Now - p.frame.Now
	p.frame = f
	p.frames++
	overrun := f.Extrapolation
	if p.sampler.Position != nil {
		overrun = p.maxGuess
	}
	p.queue.Advance(w, func(w *store.Window) time.Duration {
		if w.View == -never { // the first frame of a connection
			p.lag = store.Lag{}
		}
		return p.lag.Follow(f.Playhead, elapsed, w.Gap, w.Newest+overrun, streamWarp)
	})
	if w.Epoch != epoch {
		p.moment = motion.Moment{Time: w.View}
		p.restart()
	}
	p.shown, p.recording.previous = w.Epoch, m.Time
	m.Now, m.Elapsed = f.Now, elapsed
	m.Step = max(0, min(w.View-m.Time, elapsed))
	if w.View == m.Time {
		m.Waited += elapsed
	}
	m.Time = w.View
	span, _ := p.spanOf(w)
	p.setSpan(span, w.Epoch)
}

// Advise grades the snapshots that have come, and returns what the stream asks of
// the client's playhead, or false if it has no position. It runs the game's functions.
func (p *Player[S]) Advise(link autodelay.Link) (autodelay.Advice, bool) {
	w := &p.window
	if p.sampler.Position == nil {
		return autodelay.Advice{}, false
	}
	if w.Current < 0 {
		return autodelay.Advice{Plan: p.advisor.Plan()}, true
	}
	link.Interval += w.Gap
	link.Lead, link.Still = w.View-w.Newest, p.isStill(w)
	p.advisor.Grade(w.Newest, link.Interval)
	advice := p.advisor.Advise(link)
	// What coasts is shot or thrown. Only the game's step can guess that from its first sample.
	if w.Coasts && advice.Plan.Model != motion.Stepped {
		advice.Graded, advice.Plan.Delay = true, never
	}
	return advice, true
}

// Unguessable reports whether the stream has begun, and blends, but has no position.
func (p *Player[S]) Unguessable() bool {
	return p.blends && p.sampler.Position == nil && p.window.Newest != -never
}

// Steer sets how the snapshots to come are guessed from, and how much further
// back than the position the other fields should be drawn. A step that has lost is not used.
func (p *Player[S]) Steer(model motion.Model, fieldsLag time.Duration) {
	if p.sampler.Position != nil && p.sampler.Physics.Step != nil && p.advisor.Plan().Model != motion.Stepped {
		model &^= motion.Stepped
	}
	p.recording.model, p.recording.wantedLag = model, fieldsLag
}

// Overtaken reports whether the queue has been cleared, as for another room,
// while the stores and worlds may still hold entities from before.
func (p *Player[S]) Overtaken() bool { return p.reader != nil && p.shown != p.queue.Epoch() }

// isStill reports whether the server has stopped, or this stream has while the others go on.
func (p *Player[S]) isStill(w *store.Window) bool {
	return w.Current >= 0 && (p.frame.Still || p.frame.Latest > w.Newest+w.Gap+maxOverdue)
}
