package online

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const (
	// keepAlive is the longest that a server stays silent.
	keepAlive = 150 * time.Millisecond

	// A busy machine may run the sender late, or tick several times in a row, so a few
	// publications can wait. Once stale, they give way to the newest.
	maxWaiting = 4
	stale      = 100 * time.Millisecond

	maxEventBacklog = 256 << 10 // bytes, by protocol.Event.Size
)

// A sender decides what one client is sent, and when. It is told the time, and does no I/O.
type sender struct {
	budget budget

	waiting []publication
	newest  publication // the last one taken from waiting
	unsent  bool        // newest is in no frame yet
	skipped uint64
	notes   []func() // of the snapshots sent since the last tick

	events     []protocol.Event // not yet acknowledged
	firstEvent uint64
	backlog    int

	frames     protocol.Frames
	last, base *protocol.Frame // the last sent and the last acknowledged
	lastAt     time.Duration
	body       []byte            // of last
	fragments  []protocol.Packet // of body
	repeats    int               // how many more times to send them
}

func (s *sender) offer(p publication) {
	if len(s.waiting) == maxWaiting {
		s.waiting = slices.Delete(s.waiting, 0, 1)
		s.skipped++
	}
	s.waiting = append(s.waiting, p)
}

// queue adds an event, or reports false if the client is too far behind.
func (s *sender) queue(e protocol.Event) bool {
	if s.backlog+e.Size() > maxEventBacklog {
		return false
	}
	s.events, s.backlog = append(s.events, e), s.backlog+e.Size()
	return true
}

func (s *sender) acknowledge(r protocol.Report, now time.Duration) error {
	if r.Seq > s.budget.sent.seq || r.Frame > number(s.last) {
		return fmt.Errorf("packet %d or frame %d was never sent", r.Seq, r.Frame)
	}
	s.budget.acknowledge(r, now)
	if f := s.frames.Get(r.Frame); number(f) > number(s.base) {
		s.base = f
		s.frames.Forget(f.Number)
		for s.firstEvent < f.FirstEvent+uint64(len(f.Events)) {
			s.backlog -= s.events[0].Size()
			s.events, s.firstEvent = s.events[1:], s.firstEvent+1
		}
	}
	return nil
}

func number(f *protocol.Frame) uint64 {
	if f == nil {
		return 0
	}
	return f.Number
}

// A plan is what to send next: a new frame, packets that are ready, or nothing.
type plan struct {
	frame, base   *protocol.Frame
	ready         []protocol.Packet
	sent, skipped uint64 // publications
}

// encode returns a plan's packets, which are good until the next frame's. It needs no lock.
func (s *sender) encode(p plan) []protocol.Packet {
	if p.frame == nil {
		return p.ready
	}
	s.body = p.frame.Append(s.body[:0], p.base)
	return protocol.Split(p.frame.Number, s.body)
}

func (s *sender) plan(now time.Duration) (p plan) {
	fresh := s.take(now)
	quiet := s.budget.sent.seq == 0 || now-s.budget.sent.at >= keepAlive
	// When the game stops publishing, its last word must still get through.
	lost := s.last != s.base && now-s.lastAt >= s.budget.patience()
	due := fresh || quiet && (s.unsent || lost || s.last == s.base && len(s.events) > 0)

	switch allowed := due && s.budget.allows(now) && s.hasRoom(now); {
	case allowed && s.repeats > 0 && s.last != s.base:
		s.repeats--
		slices.Reverse(s.fragments) // a full buffer drops the end of a burst
		p.ready = s.fragments
	case allowed:
		p.frame, p.base = s.newFrame(now), s.base
	case quiet:
		p.ready = []protocol.Packet{{}}
	}
	if fresh && p.frame != nil {
		p.sent = 1
	} else if fresh {
		s.skipped++
	}
	p.skipped, s.skipped = s.skipped, 0
	return p
}

// hasRoom reports whether a new frame would leave the oldest one in flight still remembered
// when it is acknowledged. On a very long round trip, the last quarter of the history is spread out.
func (s *sender) hasRoom(now time.Duration) bool {
	const spare = protocol.History / 4
	return number(s.last)-number(s.base) < protocol.History-spare ||
		now-s.lastAt >= max(s.budget.roundTrip, firstRoundTrip)/(spare*3/4)
}

// backdate moves the events that are in no frame yet back to the last snapshot. A client
// fires an event when its picture gets there, and for one that is leaving no other is coming.
func (s *sender) backdate() {
	latest := s.newest
	if n := len(s.waiting); n > 0 {
		latest = s.waiting[n-1]
	}
	end, published := time.Duration(math.MinInt64), false
	for _, snapshot := range latest.picture {
		if snapshot != nil {
			end, published = max(end, snapshot.Time), true
		}
	}
	if !published {
		return
	}
	unsent := s.events
	if s.last != nil {
		unsent = unsent[s.last.FirstEvent+uint64(len(s.last.Events))-s.firstEvent:]
	}
	for i := range unsent {
		unsent[i].Time = min(unsent[i].Time, end)
	}
}

// take moves on to the next publication worth sending, if there is one.
func (s *sender) take(now time.Duration) bool {
	if len(s.waiting) == 0 {
		return false
	}
	i := 0
	for i < len(s.waiting)-1 && now-s.waiting[i].at >= stale {
		i++
	}
	s.newest, s.unsent = s.waiting[i], true
	s.waiting = slices.Delete(s.waiting, 0, i+1)
	s.skipped += uint64(i)
	return true
}

func (s *sender) newFrame(now time.Duration) *protocol.Frame {
	n, size := 0, 0
	for ; n < len(s.events) && size+s.events[n].Size() <= protocol.MaxEvents; n++ {
		size += s.events[n].Size()
	}
	f := &protocol.Frame{Number: number(s.last) + 1, Picture: s.newest.picture, FirstEvent: s.firstEvent, Events: s.events[:n]}
	for i, snapshot := range f.Picture {
		if snapshot != nil && (s.last == nil || snapshot != s.last.Picture[i]) {
			s.notes = append(s.notes, s.newest.notes[i])
		}
	}
	s.frames.Put(f)
	s.last, s.lastAt, s.unsent = f, now, false
	return f
}

// commit numbers the packets of a plan, which are about to be sent.
func (s *sender) commit(p plan, packets []protocol.Packet, now time.Duration) {
	if p.frame != nil {
		s.fragments, s.repeats = packets, repeats(len(packets), s.budget.loss)
	}
	for i := range packets {
		packets[i].Seq, packets[i].RoundTrip = s.budget.spend(len(packets[i].Chunk), now), s.budget.roundTrip
	}
}

// idle is how long the sender has nothing to do, unless the game publishes.
func (s *sender) idle(now time.Duration) time.Duration {
	if len(s.waiting) > 0 {
		return 0
	}
	return s.budget.sent.at + keepAlive - now
}

// repeats says how many times to send a frame again in place of newer ones. A frame needs all
// its fragments, so with many of them a repeat completes more frames than a fresh start does.
func repeats(fragments int, loss float64) int {
	const most = 4
	yield := func(repeats int) float64 {
		sends := float64(repeats + 1)
		return math.Pow(1-math.Pow(loss, sends), float64(fragments)) / sends
	}
	n := 0
	for n < most && fragments > 1 && yield(n+1) > yield(n) {
		n++
	}
	return n
}
