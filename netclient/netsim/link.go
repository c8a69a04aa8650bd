package netsim

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

const (
	maxInFlight      = 4096
	defaultReorderBy = 50 * time.Millisecond
)

// Link carries messages in one direction. Times are on any clock of the
// caller's that does not run backwards. It starts no goroutine, and is not safe
// for concurrent use.
type Link[T any] struct {
	path     path
	inFlight []delivery[T] // by arrival time, then in the order sent
}

type delivery[T any] struct {
	at  time.Duration
	msg T
}

// NewLink returns an empty link. The same profile, seed and send times always
// give the same arrivals.
func NewLink[T any](p Profile, seed uint64) (*Link[T], error) {
	l := &Link[T]{path: path{rand: rand.New(rand.NewPCG(seed, 0)), queueEnd: math.MinInt64}}
	if err := l.SetProfile(p); err != nil {
		return nil, err
	}
	return l, nil
}

// SetProfile changes the link for the messages sent from now on. Those in
// flight arrive as they would have. An invalid profile changes nothing.
func (l *Link[T]) SetProfile(p Profile) error {
	if err := p.validate(); err != nil {
		return err
	}
	l.path = path{Profile: p, rand: l.path.rand, queueEnd: l.path.queueEnd, offset: p.Trace.offset()}
	return nil
}

// Send puts msg, which is not copied, on the link. It reports false if it had
// to drop msg because 4,096 messages are waiting to be received. A loss that
// the profile calls for is silent, as on a real network.
func (l *Link[T]) Send(now time.Duration, msg T) bool {
	if len(l.inFlight) == maxInFlight {
		return false
	}
	at, copies := l.path.carry(now)
	i := sort.Search(len(l.inFlight), func(i int) bool { return l.inFlight[i].at > at })
	for range min(copies, maxInFlight-len(l.inFlight)) {
		l.inFlight = slices.Insert(l.inFlight, i, delivery[T]{at, msg})
	}
	return true
}

// Receive removes and yields each message that has arrived by now, with its
// arrival time, earliest first. The loop's body may use the link.
func (l *Link[T]) Receive(now time.Duration) iter.Seq2[time.Duration, T] {
	return func(yield func(time.Duration, T) bool) {
		for len(l.inFlight) > 0 && l.inFlight[0].at <= now {
			first := l.inFlight[0]
			l.inFlight = slices.Delete(l.inFlight, 0, 1)
			if !yield(first.at, first.msg) {
				return
			}
		}
	}
}

// Next gives the time of the next arrival, or false if nothing is in flight.
func (l *Link[T]) Next() (time.Duration, bool) {
	if len(l.inFlight) == 0 {
		return 0, false
	}
	return l.inFlight[0].at, true
}

// path decides the fate of each message.
type path struct {
	Profile
	rand   *rand.Rand
	offset time.Duration // between the trace's clocks

	started  bool
	start    time.Duration // when the first message was sent
	losing   bool          // whether the last message was lost
	stallEnd time.Duration // of the present or the next stall
	queueEnd time.Duration // no message that keeps its order arrives sooner
}

// carry says when a message sent now arrives, and how many times.
func (p *path) carry(now time.Duration) (at time.Duration, copies int) {
	if !p.started {
		p.started, p.start, p.stallEnd = true, now, now
	}
	at = p.departure(now) + p.Latency + time.Duration(p.rand.Float64()*float64(p.Jitter))
	p.losing = p.chance(p.lossChance(p.losing))
	extra, lost := p.recorded(now)
	lost = lost || p.losing
	if p.chance(p.Reorder) {
		extra += cmp.Or(p.ReorderBy, defaultReorderBy)
	}

	if p.Retransmit > 0 {
		if lost {
			extra += p.Retransmit
		}
		p.queueEnd = max(p.queueEnd, at+extra)
		return p.queueEnd, 1
	}
	if lost {
		return 0, 0
	}
	p.queueEnd = max(p.queueEnd, at)
	if p.chance(p.Duplicate) {
		return p.queueEnd + extra, 2
	}
	return p.queueEnd + extra, 1
}

// departure is when a message sent now sets out: at once, or as a stall ends.
func (p *path) departure(now time.Duration) time.Duration {
	if p.Stall == 0 {
		return now
	}
	if now >= p.stallEnd {
		p.stallEnd = now + time.Duration(p.rand.ExpFloat64()*float64(p.StallEvery)) + p.Stall
	}
	if now > p.stallEnd-p.Stall {
		return p.stallEnd
	}
	return now
}

// recorded is what the trace, if there is one, does to a message sent now.
func (p *path) recorded(now time.Duration) (delay time.Duration, lost bool) {
	if len(p.Trace) == 0 {
		return 0, false
	}
	probe := p.Trace.at(now - p.start)
	if probe.Lost {
		return 0, true
	}
	return probe.Delay - p.offset, false
}

func (p *path) chance(share float64) bool { return p.rand.Float64() < share }
