package online

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// spareBaselines is how many frames a client keeps from before the newest baseline, for frames
// that come out of order.
const spareBaselines = 8

// A clientConn is a client's end of one connection.
type clientConn struct {
	*connection
	client *Client

	// These belong to the goroutine that receives.
	assembler protocol.Assembler
	frames    protocol.Frames
	newest    *protocol.Frame
	nextEvent uint64

	// These are guarded by the client's lock, and only that goroutine changes the first two.
	joinedAt time.Duration
	moves    uint64 // how many times the server has moved the client to another room
	reporter
}

func (cc *clientConn) receiveLoop() error {
	for first := true; ; first = false {
		message, err := cc.receive()
		if err != nil {
			return err
		}
		arrived := cc.now()
		packet, err := protocol.ParsePacket(message)
		if err != nil {
			return malformed(err)
		}
		if first {
			cc.begin()
		}
		cc.heardAt(arrived)

		frame, err := cc.assemble(packet)
		if err != nil {
			return malformed(err)
		}
		if frame != nil {
			if err := cc.deliver(frame); err != nil {
				return err
			}
		}
		if err := cc.acknowledge(&packet, len(message), frame, arrived); err != nil {
			return malformed(err)
		}
	}
}

// begin takes the server's first packet as its welcome.
func (cc *clientConn) begin() {
	c := cc.client
	cc.established(c.config.Timeout)
	c.timeline.Playback().BeginConnection()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.State, c.status.Err, c.status.Kind = Connected, nil, cc.conn.Kind()
	c.status.Connections++
	cc.upload.coder.Format = c.schema.format(protocol.Version2, cc.dialect)
}

// joined reports whether the server has answered. It needs the client's lock.
func (cc *clientConn) joined() bool { return cc.client.current == cc }

// assemble returns the frame that a packet completes, if any.
func (cc *clientConn) assemble(p protocol.Packet) (*protocol.Frame, error) {
	if p.Frame == 0 {
		return nil, nil
	}
	body, err := cc.assembler.Add(p)
	if body == nil {
		return nil, err
	}
	f, err := cc.frames.Parse(p.Frame, body, cc.client.schema.format(p.Version, cc.dialect))
	if errors.Is(err, protocol.ErrNoBaseline) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if f.FirstEvent > cc.nextEvent {
		return nil, fmt.Errorf("events %d to %d are missing", cc.nextEvent, f.FirstEvent-1)
	}
	return f, cc.client.schema.checkFrame(f)
}

// deliver pushes what is new in a frame: events first, so that no snapshot can carry the
// playhead past one that is still to be pushed.
func (cc *clientConn) deliver(f *protocol.Frame) error {
	c := cc.client
	if f.Moves > cc.moves {
		cc.changeRoom(f.Moves)
	}
	var refused error
	for i, e := range f.Events {
		if f.FirstEvent+uint64(i) == cc.nextEvent {
			cc.nextEvent++
			if push := c.feeds[e.Channel].event; push != nil {
				refused = errors.Join(refused, push(cc.nextEvent, e, cc.dialect))
			}
		}
	}
	fresh := make([]int, 0, protocol.MaxChannels)
	for i, snapshot := range f.Snapshots {
		if snapshot != nil && cc.isNew(f, i) {
			fresh = append(fresh, i)
		}
	}
	// Oldest first, or after an outage a slow stream's snapshot would look like a straggler.
	slices.SortFunc(fresh, func(a, b int) int { return cmp.Compare(f.Snapshots[a].Time, f.Snapshots[b].Time) })
	for _, i := range fresh {
		if push := c.feeds[i].snapshot; push != nil {
			refused = errors.Join(refused, push(f.Snapshots[i], ackChoice(c.predicted.Load()), cc.dialect))
		}
	}
	if errors.Is(refused, ErrProtocol) {
		return refused
	}
	cc.frames.Put(f)
	if f.Number > number(cc.newest) {
		cc.newest = f
		cc.frames.Forget(max(f.Baseline, spareBaselines) - spareBaselines)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.status.Snapshots += uint64(min(len(fresh), 1))
	if refused != nil {
		c.status.Err = refused
	}
	return nil
}

// isNew reports whether a frame's snapshot of a stream is of this room, and has been neither
// pushed already nor replaced by a later one of the same time.
func (cc *clientConn) isNew(f *protocol.Frame, channel int) bool {
	if f.Moves != cc.moves {
		return false
	}
	if f.Number > number(cc.newest) && cc.newest != nil && cc.newest.Moves == f.Moves {
		s, last := f.Snapshots[channel], cc.newest.Snapshots[channel]
		return last == nil || s.Time != last.Time || s.Repeat != last.Repeat
	}
	return !cc.frames.Has(f, channel)
}

func (cc *clientConn) changeRoom(moves uint64) {
	c := cc.client
	c.timeline.Playback().ChangeScene()
	c.mu.Lock()
	defer c.mu.Unlock()
	cc.moves = moves
	c.resetInputs()
}
