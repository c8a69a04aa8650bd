package playback

import (
	"sort"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/ease"
)

// maxOverdue is how long an entity of a sparse stream is extrapolated while it
// waits for its turn: enough for one that drops from 20 turns a second to 3.
const maxOverdue = 350 * time.Millisecond

// Sample returns the state that a ring shows at server time t. Past the newest
// sample it holds, unless it may extrapolate.
func Sample[S any](buffer *components.InterpolationBuffer[S], t time.Duration, blend func(a, b S, t float64) S, extrapolate bool) (S, components.Status) {
	if extrapolate {
		return buffer.Extrapolate(t, blend)
	}
	return buffer.At(t, blend)
}

// Blender returns blend or, for nil, a function that steps from sample to sample.
func Blender[S any](blend func(a, b S, t float64) S) func(a, b S, t float64) S {
	if blend == nil {
		return func(a, _ S, _ float64) S { return a }
	}
	return blend
}

// sampler is what a reader needs of the queue to draw a frame with no lock held.
type sampler[S any] struct {
	blend    func(a, b S, t float64) S
	halfLife time.Duration
	sparse   bool
	position *Position[S]
	rest     float64
	state    S // scratch, for a pointer that the game's function is given would escape

	now, previousNow time.Duration // local time
	view             time.Duration
	step             time.Duration // of the view since the last frame, had it not skipped

	starved   bool // the view is past the newest snapshot
	coasting  bool // some entity is past its last sample
	unsettled bool // some entity was extrapolated or easing in the last frame

	returned ease.Offset[struct{}] // as long-lived as the last offset that an entity can have started
}

// drawing is how one entity is drawn, where that takes more than its ring.
type drawing[S any] struct {
	lag      lag
	coasting bool

	drawn        S
	teleports    uint8
	extrapolated bool
	offset       ease.Offset[S]
}

func (s *sampler[S]) begin(q *Queue[S], news bool) {
	p := &q.playhead
	if s.blend == nil {
		s.blend = Blender(q.config.Blend)
	}
	s.halfLife, s.sparse, s.position = q.config.ReturnHalfLife, q.config.Sparse, q.config.Position
	s.rest = q.picture.rest.weight
	if s.starved && news {
		s.returned = ease.Start(struct{}{}, struct{}{}, s.now, s.halfLife)
	}
	s.step = max(0, min(p.view-s.view, p.now-s.now))
	s.previousNow, s.now, s.view = s.now, p.now, p.view
	s.starved = p.view > q.stamps.newest()
}

// easing reports whether entities may be on their way back from a plain
// extrapolation, which no two snapshots can reproduce.
func (s *sampler[S]) easing() bool { return s.position == nil && s.returned.Active(s.now) }

// Plain returns the frame's view time and blend function, and reports whether
// each entity is simply its buffer at that time. If not, call [Reader.Sample] for each.
func (r *Reader[S]) Plain() (view time.Duration, blend func(a, b S, t float64) S, plain bool) {
	s := &r.sampler
	plain = !s.starved && !s.sparse && !s.coasting && !s.unsettled && s.position == nil
	s.unsettled = false
	return s.view, s.blend, plain
}

// View is the server time at which an entity is drawn.
func (r *Reader[S]) View(id ID) time.Duration {
	if c := r.find(id); c != nil {
		return r.sampler.view - c.motion.lag.behind
	}
	return r.sampler.view
}

// find returns an entity's cursor, or nil.
func (r *Reader[S]) find(id ID) *cursor[S] {
	if i := sort.Search(len(r.cursors), func(i int) bool { return r.cursors[i].id >= id }); i < len(r.cursors) && r.cursors[i].id == id {
		return &r.cursors[i]
	}
	return nil
}

// Sample returns what to draw of entity i, or false if it is local. It
// extrapolates where samples have run out, and eases back when they return.
func (r *Reader[S]) Sample(i int, buffer *components.InterpolationBuffer[S]) (S, bool) {
	s, c := &r.sampler, &r.cursors[i]
	if s.position != nil {
		return r.samplePath(i, buffer)
	}
	m, view := &c.motion, s.view-c.motion.lag.behind
	extrapolate := s.starved || m.coasting
	if s.sparse {
		extrapolate = view-c.appended <= maxOverdue
	}
	state, status := Sample(buffer, view, s.blend, extrapolate)
	if status == components.Absent {
		m.extrapolated, m.offset = false, ease.Offset[S]{}
		return state, false
	}

	// truth is where the entity should have been in the last frame, given what is known in this one.
	teleports := teleportsAt(buffer, view)
	truth := func() S {
		if then := view - s.step; teleportsAt(buffer, then) == teleports {
			state, _ := Sample(buffer, then, s.blend, extrapolate)
			return state
		}
		return state
	}
	switch {
	case teleports != m.teleports:
		m.offset = ease.Offset[S]{}
	case m.extrapolated && (c.news || !extrapolate):
		m.offset = ease.Start(truth(), m.drawn, s.previousNow, s.halfLife)
	}
	m.drawn, m.teleports = m.offset.Apply(s.blend, state, s.now), teleports
	m.extrapolated, c.news = status == components.Extrapolated, false
	s.unsettled = s.unsettled || m.extrapolated || m.offset.Active(s.now)
	return m.drawn, true
}

// teleportsAt is the count of the sample that is shown at time t.
func teleportsAt[S any](buffer *components.InterpolationBuffer[S], t time.Duration) (teleports uint8) {
	first := true
	for s := range buffer.All() {
		if first || s.Time <= t {
			teleports, first = s.Teleports, false
		}
	}
	return teleports
}
