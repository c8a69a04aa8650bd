package online

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// keepAlive is the longest that a server stays silent.
const keepAlive = 150 * time.Millisecond

// A sentSnapshot is on its way to the client's SentLog.
type sentSnapshot struct {
	*protocol.Snapshot
	channel int
	moves   uint64
}

// A sender decides what one client is sent, and when. It is told the time, and does no I/O.
type sender struct {
	flow   flowControl
	format protocol.Format

	publications
	unlogged []sentSnapshot // since the last tick

	events eventQueue

	frames     protocol.Frames
	last, base *protocol.Frame // the last sent and the last acknowledged
	oldest     *protocol.Frame // base, as of the last plan; no earlier frame's snapshots will be read
	lastAt     time.Duration
	body       []byte            // of last
	fragments  []protocol.Packet // of body
	repeats    int               // how many more times to send them

	uploaded    uint64
	copies      int
	commands    *protocol.CommandAck // nil once the client has it
	commandsSeq uint64               // the first packet that has it
}

func (s *sender) acknowledge(r protocol.Report, now time.Duration) error {
	if r.Seq > s.flow.sent.seq || r.Frame > number(s.last) {
		return fmt.Errorf("packet %d or frame %d was never sent", r.Seq, r.Frame)
	}
	s.flow.acknowledge(r, now)
	if r.Seq >= s.commandsSeq {
		s.commands = nil
	}
	if f := s.frames.Get(r.Frame); number(f) > number(s.base) {
		s.base = f
		s.frames.Forget(f.Number)
		s.events.acknowledge(f)
	}
	return nil
}

// acknowledgeCommands has the packets from here on carry ack, until one is acknowledged.
func (s *sender) acknowledgeCommands(ack protocol.CommandAck) {
	s.commands, s.commandsSeq = &ack, s.flow.sent.seq+1
}

func number(f *protocol.Frame) uint64 {
	if f == nil {
		return 0
	}
	return f.Number
}

// A plan is what to send next: a new frame, packets that are ready, or nothing.
type plan struct {
	format        protocol.Format
	frame, base   *protocol.Frame
	ready         []protocol.Packet
	sent, skipped uint64 // publications
}

// encode returns a plan's packets, which are good until the next frame's. It needs no lock.
func (s *sender) encode(p plan) []protocol.Packet {
	if p.frame == nil {
		return p.ready
	}
	s.body = p.frame.Append(s.body[:0], p.base, p.format)
	s.fragments = protocol.AppendFragments(s.fragments[:0], p.frame.Number, s.body)
	return s.fragments
}

func (s *sender) plan(now time.Duration) (p plan) {
	p.format, s.oldest = s.format, s.base
	fresh := s.take(now)
	quiet := s.flow.sent.seq == 0 || now-s.flow.sent.at >= keepAlive
	// When the game stops publishing, its last frame must still get through.
	lost := s.last != s.base && now-s.lastAt >= s.flow.ackTimeout()
	due := fresh || quiet && (s.unsent || lost || s.last == s.base && !s.events.empty())

	switch allowed := due && s.allowsFrame(now); {
	case allowed && s.repeats > 0 && s.last != s.base:
		s.repeats--
		slices.Reverse(s.fragments) // a full buffer drops the end of a burst
		p.ready = s.fragments
	case allowed:
		p.base = s.baseline()
		p.frame = s.newFrame(p.base, now)
	case quiet:
		p.ready = []protocol.Packet{{}} // a ping
	}
	if fresh && p.frame != nil {
		p.sent = 1
	} else if fresh {
		s.skipped++
	}
	p.skipped, s.skipped = s.skipped, 0
	return p
}

func (s *sender) allowsFrame(now time.Duration) bool {
	if s.flow.stuck() && now-s.lastAt < time.Duration(len(s.body))*time.Second/stuckRate {
		return false
	}
	return s.flow.allows(now) && s.fitsHistory(now) && !s.awaitsVersion2()
}

// fitsHistory reports whether a new frame would leave the oldest one in flight still remembered
// when it is acknowledged. On a very long round trip, the last quarter of the history is spread out.
func (s *sender) fitsHistory(now time.Duration) bool {
	const spare = protocol.History / 4
	return number(s.last)-number(s.base) < protocol.History-spare ||
		now-s.lastAt >= max(s.flow.roundTrip, firstRoundTrip)/(spare*3/4)
}

// backdate moves the events that are in no frame yet back to the last snapshot. A client
// fires an event when its picture gets there, and for one that is leaving no other is coming.
func (s *sender) backdate() {
	if end, published := s.lastOffered().snapshots.Newest(); published {
		s.events.backdate(s.last, end)
	}
}

// baseline is the frame that the next is a delta against, and whose events it need not repeat.
// Where nothing is lost, that need not wait to be acknowledged.
func (s *sender) baseline() *protocol.Frame {
	if s.flow.lossless() && s.last != nil && s.last.Moves == s.newest.moves {
		return s.last
	}
	return s.base
}

func (s *sender) newFrame(base *protocol.Frame, now time.Duration) *protocol.Frame {
	f := &protocol.Frame{Number: number(s.last) + 1, Moves: s.newest.moves, Snapshots: s.newest.snapshots}
	s.events.fill(f, base)
	for i, snapshot := range f.Snapshots {
		if snapshot != nil && (s.last == nil || snapshot != s.last.Snapshots[i]) {
			s.unlogged = append(s.unlogged, sentSnapshot{snapshot, i, f.Moves})
		}
	}
	s.frames.Put(f)
	s.last, s.lastAt, s.unsent = f, now, false
	return f
}

// commit fills in the headers of a plan's packets, which are about to be sent.
func (s *sender) commit(p plan, packets []protocol.Packet, now time.Duration) {
	if p.frame != nil {
		s.repeats = repeats(len(packets), s.flow.loss)
	}
	for i := range packets {
		packet, ends := &packets[i], uint64(0)
		if i == len(packets)-1 {
			ends = packet.Frame
		}
		packet.Version = p.format.Version
		packet.Seq, packet.RoundTrip = s.flow.record(len(packet.Chunk), ends, now), s.flow.roundTrip
		packet.Uploaded, packet.Copies, packet.Commands = s.uploaded, s.copies, s.commands
	}
}

// idleUntil is when the sender next has something to do, unless the game publishes.
func (s *sender) idleUntil(now time.Duration) time.Duration {
	if len(s.waiting) > 0 {
		return now
	}
	return s.flow.sent.at + keepAlive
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
