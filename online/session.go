package online

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// A session is a client's end of one connection.
type session struct {
	client *Client
	link   *link

	// These belong to the goroutine that receives.
	assembler protocol.Assembler
	frames    protocol.Frames
	nextEvent uint64

	buffer []byte // belongs to the goroutine that sends

	// These are guarded by the client's lock.
	report     protocol.Report // all but Held and Batches
	unreported bool            // a packet has come since the last report
	echo       bool            // and before it, so that it is to be repeated
	posted     bool            // inputs are waiting
	nextInput  time.Duration   // by when more are expected
	sentAt     time.Duration
}

func (s *session) receiveLoop() error {
	for first := true; ; first = false {
		message, err := s.link.receive()
		if err != nil {
			return err
		}
		arrived := s.link.now()
		packet, err := protocol.ParsePacket(message)
		if err != nil {
			return malformed(err)
		}
		if first {
			s.begin()
		}
		s.link.watchdog.Reset(s.client.config.Timeout)

		frame, err := s.assemble(packet)
		if err != nil {
			return malformed(err)
		}
		if frame != nil {
			if err := s.deliver(frame); err != nil {
				return err
			}
		}
		s.note(packet, len(message), frame, arrived)
	}
}

// begin takes the server's first packet as its welcome.
func (s *session) begin() {
	c := s.client
	s.link.established(c.config.Timeout)
	c.timeline.Reset()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session = s
	c.status.State, c.status.Err, c.status.Kind = Connected, nil, s.link.conn.Kind()
	c.status.Connections++
}

// assemble returns the frame that a packet completes, if any.
func (s *session) assemble(p protocol.Packet) (*protocol.Frame, error) {
	if p.Frame == 0 {
		return nil, nil
	}
	body, err := s.assembler.Add(p)
	if body == nil {
		return nil, err
	}
	f, err := s.frames.Parse(p.Frame, body)
	if errors.Is(err, protocol.ErrNoBaseline) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return f, s.check(f)
}

// check holds a frame to the schema.
func (s *session) check(f *protocol.Frame) error {
	k := s.client.contract
	for i, snapshot := range f.Picture {
		if snapshot == nil {
			continue
		}
		if !k.has(i, kindStream) {
			return fmt.Errorf("channel %d is not a stream", i)
		}
		for _, o := range snapshot.Owned {
			if !k.has(o.Channel, kindInput) {
				return fmt.Errorf("channel %d is not an input", o.Channel)
			}
		}
	}
	for _, e := range f.Events {
		if !k.has(e.Channel, kindEvents) {
			return fmt.Errorf("channel %d is not for events", e.Channel)
		}
	}
	if f.FirstEvent > s.nextEvent {
		return fmt.Errorf("events %d to %d are missing", s.nextEvent, f.FirstEvent-1)
	}
	return nil
}

// deliver pushes what is new in a frame: events first, so that no snapshot can carry the
// playhead past one that is still to be pushed.
func (s *session) deliver(f *protocol.Frame) error {
	c := s.client
	var refused error
	for i, e := range f.Events {
		if f.FirstEvent+uint64(i) == s.nextEvent {
			s.nextEvent++
			if push := c.feeds[e.Channel].event; push != nil {
				refused = errors.Join(refused, push(s.nextEvent, e))
			}
		}
	}
	fresh := make([]int, 0, protocol.MaxChannels)
	for i, snapshot := range f.Picture {
		if snapshot != nil && !s.frames.Has(i, snapshot.Time) {
			fresh = append(fresh, i)
		}
	}
	// Oldest first, or after an outage a slow stream's snapshot would look like a straggler.
	slices.SortFunc(fresh, func(a, b int) int { return cmp.Compare(f.Picture[a].Time, f.Picture[b].Time) })
	for _, i := range fresh {
		if push := c.feeds[i].snapshot; push != nil {
			refused = errors.Join(refused, push(f.Picture[i]))
		}
	}
	if errors.Is(refused, ErrProtocol) {
		return refused
	}
	s.frames.Put(f)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.Snapshots += uint64(min(len(fresh), 1))
	if refused != nil {
		c.status.Err = refused
	}
	return nil
}

// note records a packet, and the frame that it completed, for the next report.
func (s *session) note(p protocol.Packet, size int, f *protocol.Frame, arrived time.Duration) {
	c := s.client
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.BytesReceived += uint64(size)
	s.report.Received++
	if p.Seq > s.report.Seq {
		s.report.Seq, s.report.Arrived, c.status.RoundTrip = p.Seq, arrived, p.RoundTrip
	}
	if number(f) > s.report.Frame {
		s.report.Frame = f.Number
		for _, snapshot := range f.Picture[:len(c.outboxes)] {
			if snapshot != nil {
				for _, o := range snapshot.Owned {
					c.outboxes[o.Channel].acknowledge(o)
				}
			}
		}
	}
	s.unreported = true
	s.link.wake()
}
