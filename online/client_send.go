package online

import (
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

const (
	// reportGap is the least time between reports. It joins the inputs of a frame that runs
	// several ticks, and the acknowledgements of a frame's fragments.
	reportGap = 8 * time.Millisecond

	// maxBurst is how many reports go together when the upload is behind. A longer gap follows them.
	maxBurst = 8

	// ackDelay is how long after one input an acknowledgement waits to travel with the next.
	ackDelay = 80 * time.Millisecond

	// Where nothing is lost, a server of version 2 waits for no acknowledgement, and this often will do.
	losslessAckGap = 120 * time.Millisecond

	// An acknowledgement is repeated once if no packet follows it in this time, for the server
	// may be waiting for it.
	ackRepeatGap = 40 * time.Millisecond

	// After this much silence, inputs are held back: they would only fill the transport's
	// queue, and be in the way when the link returns.
	outageAfter = 3 * keepAlive

	// Two seconds into an outage, a server whose QUIC window is full is waiting seconds between
	// its own probes. It still acknowledges, and quic-go makes every twentieth such packet a probe,
	// so the client sends empty reports, just slowly enough for each to be acknowledged.
	probeAfter, probeGap = 2 * time.Second, 26 * time.Millisecond
)

// A reporter is the state of a client's send loop. It is guarded by the client's lock.
type reporter struct {
	report    protocol.Report // what has been received
	upload    uploadSender
	newPacket bool // one has come since the last report
	repeatAck bool // one came before it, so that it is to be repeated
	newInput  bool

	sentAt, nextReport time.Duration
	ackBy              time.Duration // an acknowledgement waits until then for an input to travel with
	nextHello          time.Duration
	wakesAt            time.Duration // at the latest

	buffers [maxBurst + 1][]byte // good until the next messages are made
}

// postInput has the client's new inputs sent. It needs the client's lock.
func (cc *clientConn) postInput() {
	cc.newInput, cc.ackBy = true, cc.now()+ackDelay
	cc.wake()
}

// wakeIfDue wakes the send loop after a packet, unless the acknowledgement is to wait for the next
// input, and the loop will wake for that anyway. It needs the client's lock.
func (cc *clientConn) wakeIfDue(now time.Duration) {
	waits := now < cc.wakesAt && cc.wakesAt <= cc.ackBy
	if !waits || cc.newInput || cc.upload.unsent() || cc.client.commands.ready(&cc.upload) {
		cc.wake()
	}
}

func (cc *clientConn) sendLoop() error {
	c := cc.client
	for {
		c.mu.Lock()
		now := cc.now()
		messages, until := cc.due(now)
		cc.wakesAt = until
		for _, m := range messages {
			c.status.BytesSent += uint64(len(m))
		}
		c.mu.Unlock()

		for _, m := range messages {
			if err := cc.send(m); err != nil {
				return err
			}
		}
		if !cc.sleep(now, until) {
			return nil
		}
	}
}

// due returns the messages to send now, and the time at which more may be due.
func (cc *clientConn) due(now time.Duration) (messages [][]byte, until time.Duration) {
	messages, until = cc.buffers[:0], now+helloInterval
	if cc.joined() {
		messages, until = cc.appendReports(messages, now)
	}
	if !cc.needsHello(now) {
		return messages, until
	}
	if now >= cc.nextHello {
		messages = appendMessage(messages, cc.hello().Append)
		cc.nextHello = now + helloInterval
	}
	return messages, min(until, cc.nextHello)
}

func (cc *clientConn) appendReports(messages [][]byte, now time.Duration) (_ [][]byte, until time.Duration) {
	c, due := cc.client, cc.nextReport
	heard := now-cc.report.Arrived < outageAfter
	switch {
	case heard && (cc.newInput || cc.upload.unsent() || c.commands.ready(&cc.upload)):
	case cc.newPacket:
		due = max(due, cc.ackBy)
	case cc.repeatAck:
		due = max(cc.sentAt+ackRepeatGap, cc.ackBy)
	default:
		if due = max(cc.report.Arrived+probeAfter, cc.sentAt+probeGap); now < due {
			return messages, due
		}
		cc.sentAt = now
		return appendMessage(messages, protocol.Report{}.Append), now + probeGap
	}
	if now < due {
		return messages, due
	}

	cc.report.Held = now - cc.report.Arrived
	if cc.upgraded() {
		messages = cc.appendUpload(messages, now)
	} else {
		messages = cc.appendBatches(messages)
	}
	cc.repeatAck, cc.newInput, cc.newPacket, cc.sentAt = cc.newPacket, false, false, now
	if cc.lossless() {
		cc.repeatAck, cc.ackBy = false, now+losslessAckGap
	}
	cc.nextReport = now + reportGap*time.Duration(len(messages)+1)/2
	if cc.upload.unsent() {
		return messages, cc.nextReport
	}
	return messages, max(now+ackRepeatGap, cc.ackBy)
}

func (cc *clientConn) lossless() bool {
	return cc.upgraded() && cc.report.Received == cc.report.Seq && cc.conn.Kind() == transport.KindWebSocket
}

// appendUpload adds one report of version 2, or more if the upload needs them.
func (cc *clientConn) appendUpload(messages [][]byte, now time.Duration) [][]byte {
	c := cc.client
	restarted := cc.upload.restartIfStalled(now)
	if restarted {
		c.commands.written = 0
	}
	c.commands.writeTo(&cc.upload, now)
	for channel := range c.inputs {
		s := &c.inputs[channel]
		s.writing = s.writing && !restarted
		for _, in := range s.unwritten() {
			if len(cc.upload.data) >= maxUnacked {
				break
			}
			cc.upload.write(protocol.Item{Channel: channel, Moves: cc.moves, Input: in}, now)
			s.markWritten(&in)
		}
	}
	var room [maxBurst]segment
	segments := cc.upload.segments(room[:0], maxBurst, now)
	for _, s := range segments[:max(len(segments), 1)] {
		r := cc.report
		r.Offset, r.Segment = s.offset, s.data
		messages = appendMessage(messages, r.Append)
		cc.report.Number++
	}
	return messages
}

// appendBatches adds one or two reports of version 1, which repeat every input until it is applied.
func (cc *clientConn) appendBatches(messages [][]byte) [][]byte {
	r := cc.report
	var newest []protocol.Batch
	r.Batches, newest = batches(cc.client.inputs)
	messages = appendMessage(messages, r.Append)
	if r.Batches = newest; newest != nil {
		messages = appendMessage(messages, r.Append)
	}
	return messages
}

// appendMessage adds a message, in the buffer that its place in messages had last time.
func appendMessage(messages [][]byte, encode func([]byte) []byte) [][]byte {
	n := len(messages)
	messages = slices.Grow(messages, 1)[:n+1]
	messages[n] = encode(messages[n][:0])
	return messages
}
