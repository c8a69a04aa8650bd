package online

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/online/internal/protocol"
)

// acknowledge records a packet, and the frame that it completed, for the next report.
// It also takes in what they acknowledge of the client's.
func (cc *clientConn) acknowledge(p *protocol.Packet, size int, f *protocol.Frame, arrived time.Duration) error {
	c := cc.client
	c.mu.Lock()
	defer c.mu.Unlock()
	if !cc.joined() { // not before, so that nothing is sent until the commands have been looked over
		c.current, c.commands.written, cc.joinedAt, cc.nextHello = cc, 0, arrived, 0
	}
	c.status.BytesReceived, c.heardAt = c.status.BytesReceived+uint64(size), cc.start.Add(arrived)
	cc.report.Received++
	cc.newPacket = true
	defer cc.wakeIfDue(arrived)

	if number(f) > cc.report.Frame {
		cc.report.Frame = f.Number
		cc.acknowledgeInputs(f)
	}
	if p.Commands != nil {
		if n := c.commands.acknowledge(*p.Commands); n > 0 {
			c.status.CommandsInDoubt += n
			c.status.Err = fmt.Errorf("online: %d commands may not have arrived: the server has restarted, or forgotten this client", n)
		}
	}
	if p.Seq <= cc.report.Seq {
		return nil
	}
	cc.report.Seq, cc.report.Arrived, c.status.RoundTrip = p.Seq, arrived, p.RoundTrip
	cc.report.Version = max(cc.report.Version, p.Version)
	return cc.upload.acknowledge(p, arrived)
}

func (cc *clientConn) acknowledgeInputs(f *protocol.Frame) {
	c := cc.client
	for index, ch := range c.schema.channels {
		if ch.kind != kindInput || f.Snapshots[ch.stream.index] == nil {
			continue
		}
		owned, s := f.Snapshots[ch.stream.index].Owned, &c.inputs[index]
		if i := slices.IndexFunc(owned, func(o protocol.Owned) bool { return o.Channel == index }); i >= 0 {
			s.acknowledge(owned[i])
		} else if s.steered {
			s.assigned, s.steered = false, false
		} else {
			continue
		}
		if withhold := c.feeds[ch.stream.index].withhold; withhold != nil {
			// Another input may steer the same entity.
			withhold(s.entity, !slices.ContainsFunc(owned, func(o protocol.Owned) bool { return netclient.ID(o.ID) == s.entity }))
		}
	}
}
