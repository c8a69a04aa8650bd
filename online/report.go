package online

import (
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const (
	helloInterval = 200 * time.Millisecond

	// reportGap is the least time between reports. It joins the inputs of a frame that runs
	// several ticks, and the acknowledgements of a frame's fragments.
	reportGap = 8 * time.Millisecond

	// inputGap is how long after one input an acknowledgement waits to travel with the next.
	inputGap = 80 * time.Millisecond

	// An acknowledgement is repeated once if no packet follows it in this time, for the server
	// may be waiting for it.
	echoGap = 40 * time.Millisecond

	// After this much silence, inputs are held back: they would only fill the transport's
	// queue, and be in the way when the link returns.
	silence = 3 * keepAlive

	// Two seconds into an outage, a server whose QUIC window is full is waiting seconds between
	// probes. It still acknowledges, and quic-go makes every twentieth such packet a probe, so
	// the client knocks, with an empty report, just slowly enough for each to be acknowledged.
	knockAfter, knockGap = 2 * time.Second, 26 * time.Millisecond
)

func (s *session) sendLoop() error {
	c := s.client
	timer := time.NewTimer(0)
	defer timer.Stop()
	hello := c.contract.hello(c.config.Token).Append(nil)
	for {
		messages, wait := [][]byte{hello}, helloInterval
		c.mu.Lock()
		if c.session == s {
			messages, wait = s.reports(s.link.now())
		}
		for _, m := range messages {
			c.status.BytesSent += uint64(len(m))
		}
		c.mu.Unlock()

		for _, m := range messages {
			if err := s.link.send(m); err != nil {
				return err
			}
		}
		if !s.link.sleep(timer, wait) {
			return nil
		}
	}
}

// reports returns the messages to send now, and how long it is until more may be due.
func (s *session) reports(now time.Duration) (messages [][]byte, wait time.Duration) {
	due := s.sentAt + reportGap
	switch {
	case s.posted && now-s.report.Arrived < silence:
	case s.unreported:
		due = max(due, s.nextInput)
	case s.echo:
		due = max(s.sentAt+echoGap, s.nextInput)
	default:
		return s.knock(now)
	}
	if now < due {
		return nil, due - now
	}
	s.echo, s.posted, s.unreported, s.sentAt = s.unreported, false, false, now

	r := s.report
	r.Held = now - r.Arrived
	var newest []protocol.Batch
	r.Batches, newest = batches(s.client.outboxes)
	s.buffer = r.Append(s.buffer[:0])
	messages = append(messages, s.buffer)
	if r.Batches = newest; newest != nil {
		messages = append(messages, r.Append(nil))
	}
	return messages, echoGap
}

func (s *session) knock(now time.Duration) (messages [][]byte, wait time.Duration) {
	if due := max(s.report.Arrived+knockAfter, s.sentAt+knockGap); now < due {
		return nil, due - now
	}
	s.sentAt = now
	return [][]byte{protocol.Report{}.Append(nil)}, knockGap
}
