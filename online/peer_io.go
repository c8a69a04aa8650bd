package online

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// receive waits for a message that the client's limits let through.
func (p *Peer) receive() ([]byte, error) {
	for {
		message, err := p.conn.receive()
		if err != nil {
			return nil, err
		}
		p.server.bytesReceived.Add(uint64(len(message)))
		if read, err := p.guard.admit(time.Now()); read || err != nil {
			return message, err
		}
	}
}

func (p *Peer) receiveLoop() error {
	for {
		message, err := p.receive()
		if err != nil {
			return err
		}
		if !protocol.IsHello(message) {
			if err := p.handleReport(message); err != nil {
				return malformed(err)
			}
		} else if hello, err := protocol.ParseHello(message); err == nil {
			p.setVersion(hello.Version) // any other is a repeat, which the next packet answers
		}
	}
}

func (p *Peer) handleReport(message []byte) error {
	report, err := protocol.ParseReport(message)
	if err != nil {
		return err
	}
	items := 0
	err = p.upload.receive(report, func(item *protocol.Item) error {
		items++
		return p.handleItem(item)
	})
	if err != nil {
		return err
	}
	p.guard.charge(time.Now(), items)

	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.out.acknowledge(report, p.conn.now()); err != nil {
		return err
	}
	p.out.uploaded, p.out.copies = p.upload.received, p.upload.loss.copies()
	// Counted from the packet's sending, so that a client cannot fall ever further behind.
	if report.Seq > 0 && !p.out.flow.stuck() {
		p.conn.heardAt(p.out.flow.acked.at)
	}
	if p.leaving != nil {
		p.conn.wake()
	}
	return nil
}

func (p *Peer) handleItem(item *protocol.Item) error {
	switch schema := p.server.schema; {
	case item.Restart:
		return nil
	case item.Command && schema.has(item.Channel, kindCommands):
		return p.commands.receive(schema.channels[item.Channel], item)
	case item.Command:
		return fmt.Errorf("channel %d is not for commands", item.Channel)
	case schema.has(item.Channel, kindInput):
		return p.inputs[item.Channel].receive(item)
	default:
		return fmt.Errorf("channel %d is not an input", item.Channel)
	}
}

func (p *Peer) sendLoop() error {
	var message []byte
	for admitted := p.conn.now(); ; {
		p.mu.Lock()
		now := p.conn.now()
		plan := p.out.plan(now)
		leaving, flushed, outdated := p.leaving, p.out.events.empty(), p.out.awaitsVersion2()
		p.mu.Unlock()
		if leaving != nil && flushed {
			return leaving
		}
		if outdated && now-admitted > upgradeTime {
			return errNeedsVersion2("changing room")
		}

		packets := p.out.encode(plan) // the slow part, so outside the lock that the tick takes
		p.mu.Lock()
		p.out.commit(plan, packets, now)
		until := p.out.idleUntil(now)
		p.mu.Unlock()

		size := 0
		for i := range packets {
			message = packets[i].Append(message[:0])
			if err := p.conn.send(message); err != nil {
				return err
			}
			size += len(message)
		}
		p.server.sent.Add(plan.sent)
		p.server.skipped.Add(plan.skipped)
		p.server.bytesSent.Add(uint64(size))
		if until > now && !p.conn.sleep(now, until) {
			return nil
		}
	}
}
