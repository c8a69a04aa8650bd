package online

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// A client sends at most 250 messages a second. The rest is for a network that repeats them,
// and the burst for one that stalls.
const maxMessageRate, maxMessageBurst = 500, 1000

// receive waits for a message, and holds the client to the limits.
func (p *Peer) receive() ([]byte, error) {
	message, err := p.link.receive()
	if err != nil {
		return nil, err
	}
	p.server.count(func(st *ServerStats) { st.BytesReceived += uint64(len(message)) })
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
		if protocol.IsHello(message) {
			continue // a repeat, which the next packet answers
		}
		if err := p.handle(message); err != nil {
			return malformed(err)
		}
	}
}

func (p *Peer) handle(message []byte) error {
	report, err := protocol.ParseReport(message)
	if err != nil {
		return err
	}
	for _, batch := range report.Batches {
		if !p.server.contract.has(batch.Channel, kindInput) {
			return fmt.Errorf("channel %d is not an input", batch.Channel)
		}
		if err := p.inboxes[batch.Channel].receive(batch.Inputs); err != nil {
			return err
		}
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.link.now()
	if err := p.out.acknowledge(report, now); err != nil {
		return err
	}
	// Counted from the packet's sending, so that a client cannot fall ever further behind.
	if report.Seq > 0 {
		p.link.watchdog.Reset(p.out.budget.acked.at + p.server.config.Timeout - now)
	}
	if p.leaving != nil {
		p.link.wake()
	}
	return nil
}

func (p *Peer) sendLoop() error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	var message []byte
	for {
		p.mu.Lock()
		now := p.link.now()
		leaving, flushed := p.leaving, len(p.out.events) == 0
		plan := p.out.plan(now)
		p.mu.Unlock()
		if leaving != nil && flushed {
			return leaving
		}

		packets := p.out.encode(plan) // the slow part, so outside the lock that the tick takes
		p.mu.Lock()
		p.out.commit(plan, packets, now)
		idle := p.out.idle(now)
		p.mu.Unlock()

		size := 0
		for _, packet := range packets {
			message = packet.Append(message[:0])
			if err := p.link.send(message); err != nil {
				return err
			}
			size += len(message)
		}
		p.server.count(func(st *ServerStats) {
			st.Sent += plan.sent
			st.Skipped += plan.skipped
			st.BytesSent += uint64(size)
		})
		if idle > 0 && !p.link.sleep(timer, idle) {
			return nil
		}
	}
}
