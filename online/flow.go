package online

import (
	"math"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
	"github.com/netlerp/netlerp/transport"
)

const (
	// overdue is how late acknowledgements may be before a client is sent only pings.
	overdue = 200 * time.Millisecond
	// firstRoundTrip stands in until one has been measured.
	firstRoundTrip = 300 * time.Millisecond
	// slack is how much unused time can be saved up, so that waiting for a tick costs nothing.
	slack = 17 * time.Millisecond
	// maxWait is the longest that one large frame holds back the next.
	maxWait = time.Second

	packetOverhead = 48 // bytes, roughly, of this protocol's header and the transport's
	lossMemory     = 64 // packets

	// A client that takes packets and acknowledges no frame would draw whole snapshots for ever.
	// After maxFailures, or one that no loss explains, it is sent less than a still world costs.
	maxFailures = 24
	stuckRate   = 300 // bytes a second
)

// flowControl follows one client's acknowledgements, and says when its link has room for a frame.
type flowControl struct {
	sent, acked sentPacket
	inFlight    []sentPacket
	ackedAt     time.Duration
	received    uint64 // the client's count of packets

	decoded  uint64 // the newest frame acknowledged
	failures int    // reports since then that passed a frame's last packet and did not acknowledge it
	reliable bool   // the transport should lose nothing
	everLost bool   // the client has reported a packet lost or repeated

	roundTrip time.Duration // smoothed
	shortest  windowedMin   // round trip
	loss      float64

	throttle throttle
	nextSend time.Duration // when the rate limit lets the next frame go
}

// A sentPacket is what is remembered of a packet until it is acknowledged.
type sentPacket struct {
	seq   uint64
	at    time.Duration
	bytes int64  // in all packets up to this one
	ends  uint64 // the frame of which it is the last packet sent, or 0
}

func newFlowControl(kind transport.Kind) flowControl {
	return flowControl{
		reliable: kind == transport.KindWebSocket,
		throttle: throttle{quic: kind == transport.KindWebTransport, window: math.Inf(1), rate: math.Inf(1)},
	}
}

// ackTimeout is how long a packet can go unacknowledged before something must be wrong.
func (f *flowControl) ackTimeout() time.Duration {
	if f.acked.seq == 0 {
		return firstRoundTrip + overdue
	}
	return f.shortest.value() + overdue
}

func (f *flowControl) allows(now time.Duration) bool {
	patience := overdue + f.throttle.noise.size
	silent := len(f.inFlight) > 0 && now-f.inFlight[0].at > f.ackTimeout() && now-f.ackedAt > patience
	return !silent && now >= f.nextSend && float64(f.sent.bytes-f.acked.bytes) < f.throttle.window
}

// lossless reports whether every frame sent can be counted on to arrive, in order.
func (f *flowControl) lossless() bool { return f.reliable && !f.everLost && f.failures == 0 }

// stuck reports whether the client acknowledges packets, but not the frames that they make up.
func (f *flowControl) stuck() bool {
	return f.failures >= maxFailures || f.failures > 0 && !f.everLost
}

// record notes a packet that is being sent, and returns its number.
func (f *flowControl) record(size int, ends uint64, now time.Duration) uint64 {
	size += packetOverhead
	f.sent = sentPacket{f.sent.seq + 1, now, f.sent.bytes + int64(size), ends}
	f.inFlight = append(f.inFlight, f.sent)
	cost := time.Duration(float64(size) / f.throttle.pace(f.shortest.value()) * float64(time.Second))
	f.nextSend = min(max(f.nextSend, now-slack)+cost, now+maxWait)
	return f.sent.seq
}

// acknowledge takes a report of a packet that has been sent.
func (f *flowControl) acknowledge(r protocol.Report, now time.Duration) {
	if r.Frame > f.decoded {
		f.decoded, f.failures = r.Frame, 0
	}
	if r.Seq <= f.acked.seq {
		return
	}
	n := int(r.Seq - f.acked.seq)
	if slices.ContainsFunc(f.inFlight[:n], func(p sentPacket) bool { return p.ends > f.decoded }) {
		f.failures++
	}
	f.everLost = f.everLost || r.Received != r.Seq && r.Received > 0
	f.acked, f.ackedAt = f.inFlight[n-1], now
	f.inFlight = slices.Delete(f.inFlight, 0, n)

	// A late packet makes up for one counted as lost. One outage must not drown all else.
	lost := max(-1, 1-(float64(r.Received)-float64(f.received))/float64(n))
	f.loss += (lost - f.loss) * float64(min(n, lossMemory/4)) / lossMemory
	f.loss, f.received = min(max(f.loss, 0), 1), r.Received

	roundTrip := max(0, now-f.acked.at-r.Held)
	if f.shortest.add(roundTrip, now); f.roundTrip == 0 {
		f.roundTrip = roundTrip
	}
	f.roundTrip += (roundTrip - f.roundTrip) / 8

	f.throttle.observe(ackSample{sentPacket: f.acked, arrived: r.Arrived, loss: f.loss, roundTrip: f.shortest.value()}, now)
}

// windowedMin is the least of the values of the last five to ten seconds. Its zero value is empty.
type windowedMin struct {
	current, previous time.Duration
	until             time.Duration
}

func (l *windowedMin) add(v, now time.Duration) {
	const period = 5 * time.Second
	if l.until == 0 {
		l.current = v
	}
	if now >= l.until {
		*l = windowedMin{current: v, previous: l.current, until: now + period}
	}
	l.current = min(l.current, v)
}

func (l *windowedMin) value() time.Duration { return min(l.current, l.previous) }
