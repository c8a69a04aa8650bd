package online

import (
	"errors"
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// A client sends at most 250 messages a second. The rest is for a network that repeats them,
// and the burst for one that stalls.
const maxMessageRate, maxMessageBurst = 500, 1000

// receive waits for a message, and holds the client to the limits.
func (p *Peer) receive() ([]byte, error) {
	message, err := p.conn.receive()
	if err != nil {
		return nil, err
	}
	p.server.bytesReceived.Add(uint64(len(message)))
	if !p.messages.AllowN(time.Now(), 1) {
		return nil, fmt.Errorf("%w: over the limit of %d messages a second", ErrProtocol, maxMessageRate)
	}
	return message, nil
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

// setVersion moves the connection up to a version of the wire format, and never down.
func (p *Peer) setVersion(version uint8) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if version > p.out.format.Version {
		p.out.format, p.out.copies = p.server.schema.format(version, p.conn.plain), p.upload.loss.copies()
		p.upload.coder.Format = p.out.format
	}
}

func (p *Peer) handleReport(message []byte) error {
	report, err := protocol.ParseReport(message)
	if err != nil {
		return err
	}
	if report.Version > p.upload.coder.Format.Version {
		return errors.New("a report of version 2 came before its hello")
	}
	if err := p.upload.receive(report, p.handleItem); err != nil {
		return err
	}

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
	case item.Command && schema.has(item.Channel, kindCommands):
		return p.commands.receive(schema.channels[item.Channel], item)
	case item.Command:
		return fmt.Errorf("channel %d is not for commands", item.Channel)
	case schema.has(item.Channel, kindInput):
		return p.inputs[item.Channel].receive(item, p.conn.plain)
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
			return fmt.Errorf("%w: the client speaks wire format 1, and changing room needs 2", ErrVersion)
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
