package online

import (
	"fmt"
	"time"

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
	for _, snapshot := range f.Snapshots[:len(cc.client.inputs)] {
		if snapshot == nil {
			continue
		}
		for _, o := range snapshot.Owned {
			cc.client.inputs[o.Channel].acknowledge(o)
		}
	}
}
