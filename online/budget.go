package online

import (
	"math"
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
)

// A budget follows one client's acknowledgements, and says when its link has room for a frame.
type budget struct {
	sent, acked mark
	inFlight    []mark
	ackedAt     time.Duration
	received    uint64 // the client's count of packets

	roundTrip time.Duration // smoothed
	shortest  lowest        // round trip
	loss      float64

	throttle throttle
	free     time.Duration // when what has been sent is paid for
}

// A mark is a place in the sequence of packets.
type mark struct {
	seq   uint64
	at    time.Duration
	bytes int64 // in all packets up to this one
}

func newBudget(kind transport.Kind) budget {
	return budget{throttle: throttle{quic: kind == transport.KindWebTransport, window: math.Inf(1), rate: math.Inf(1)}}
}

// patience is how long a packet can go unacknowledged before something must be wrong.
func (b *budget) patience() time.Duration {
	if b.acked.seq == 0 {
		return firstRoundTrip + overdue
	}
	return b.shortest.value() + overdue
}

func (b *budget) allows(now time.Duration) bool {
	silent := len(b.inFlight) > 0 && now-b.inFlight[0].at > b.patience() && now-b.ackedAt > overdue
	return !silent && now >= b.free && float64(b.sent.bytes-b.acked.bytes) < b.throttle.window
}

// spend notes a packet that is being sent, and returns its number.
func (b *budget) spend(size int, now time.Duration) uint64 {
	size += packetOverhead
	b.sent = mark{b.sent.seq + 1, now, b.sent.bytes + int64(size)}
	b.inFlight = append(b.inFlight, b.sent)
	cost := time.Duration(float64(size) / b.throttle.pace(b.shortest.value()) * float64(time.Second))
	b.free = min(max(b.free, now-slack)+cost, now+maxWait)
	return b.sent.seq
}

// acknowledge takes a report of a packet that has been sent.
func (b *budget) acknowledge(r protocol.Report, now time.Duration) {
	if r.Seq <= b.acked.seq {
		return
	}
	n := int(r.Seq - b.acked.seq)
	b.acked, b.inFlight, b.ackedAt = b.inFlight[n-1], b.inFlight[n:], now

	// A late packet makes up for one counted as lost. One outage must not drown all else.
	lost := max(-1, 1-(float64(r.Received)-float64(b.received))/float64(n))
	b.loss += (lost - b.loss) * float64(min(n, lossMemory/4)) / lossMemory
	b.loss, b.received = min(max(b.loss, 0), 1), r.Received

	roundTrip := max(0, now-b.acked.at-r.Held)
	if b.shortest.add(roundTrip, now); b.roundTrip == 0 {
		b.roundTrip = roundTrip
	}
	b.roundTrip += (roundTrip - b.roundTrip) / 8

	b.throttle.observe(sample{mark: b.acked, arrived: r.Arrived, loss: b.loss, roundTrip: b.shortest.value()}, now)
}

// lowest is the least of the values of the last five to ten seconds. Its zero value is empty.
type lowest struct {
	current, previous time.Duration
	until             time.Duration
}

func (l *lowest) add(v, now time.Duration) {
	const period = 5 * time.Second
	if l.until == 0 {
		l.current = v
	}
	if now >= l.until {
		*l = lowest{current: v, previous: l.current, until: now + period}
	}
	l.current = min(l.current, v)
}

func (l *lowest) value() time.Duration { return min(l.current, l.previous) }
