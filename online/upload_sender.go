package online

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

const (
	// commandWindow is how many bytes may be unacknowledged when a command is written. It keeps
	// a burst of commands from holding up the inputs behind it.
	commandWindow = 4 << 10

	// maxUnacked is how many may be when an input is.
	maxUnacked = 32 << 10

	// When the oldest item has waited this much longer than a round trip, the upload restarts with
	// what is still wanted. Inputs that have been given up then never reach the game.
	restartAfter = 500 * time.Millisecond

	// jitterMargin is how much later than the round trip an acknowledgement may be, on top of a quarter.
	jitterMargin = 10 * time.Millisecond
)

// An uploadSender holds a client's encoded inputs and commands until they are acknowledged.
// Each goes in as many reports as the server asks for, and then again only if it was lost.
type uploadSender struct {
	coder protocol.ItemCoder
	acked uint64 // the offset of data
	data  []byte
	items []uploadItem

	// These are from the newest packet.
	copies    int
	roundTrip time.Duration
}

type uploadItem struct {
	size              int
	sends             int // since it was written, or found to be lost
	writtenAt, sentAt time.Duration
}

// restartIfStalled abandons the items if they have waited too long, and reports whether it did.
func (u *uploadSender) restartIfStalled(now time.Duration) bool {
	if len(u.items) == 0 || now-u.items[0].writtenAt <= restartAfter+u.roundTrip {
		return false
	}
	u.acked, u.data, u.items = u.acked+uint64(len(u.data)), u.data[:0], u.items[:0]
	u.write(protocol.Item{Restart: true}, now)
	return true
}

func (u *uploadSender) write(item protocol.Item, now time.Duration) {
	before := len(u.data)
	u.data = u.coder.Append(u.data, item)
	u.items = append(u.items, uploadItem{size: len(u.data) - before, writtenAt: now})
}

// acknowledge takes the newest packet, which arrived at the given time.
func (u *uploadSender) acknowledge(p *protocol.Packet, arrived time.Duration) error {
	n, size := 0, 0
	for ; n < len(u.items) && u.acked+uint64(size) < p.Uploaded; n++ {
		size += u.items[n].size
	}
	if p.Uploaded > u.acked && u.acked+uint64(size) != p.Uploaded {
		return fmt.Errorf("no item of the upload ends at byte %d", p.Uploaded)
	}
	u.acked, u.data, u.items = u.acked+uint64(size), slices.Delete(u.data, 0, size), slices.Delete(u.items, 0, n)
	u.copies, u.roundTrip = p.Copies, p.RoundTrip

	// The oldest item is lost if the server should have had it when it sent this packet.
	// Those after it may be waiting behind it, or lost too.
	lostBefore := arrived - u.roundTrip*5/4 - jitterMargin
	for i := 0; i < len(u.items) && u.items[i].sentAt < lostBefore; i++ {
		u.items[i].sends = 0
	}
	return nil
}

// unsent reports whether any item is new, or lost.
func (u *uploadSender) unsent() bool {
	return slices.ContainsFunc(u.items, func(item uploadItem) bool { return item.sends == 0 })
}

// segments returns at most so many segments, which cover the oldest items that are due, and
// counts those as sent. They are good until the next call of any method.
func (u *uploadSender) segments(dst []segment, most int, now time.Duration) []segment {
	start, end := 0, 0 // in data, of the last segment and of the items so far
	for i := range u.items {
		item := &u.items[i]
		if end += item.size; item.sends >= u.copies {
			continue
		}
		if len(dst) == 0 || end-start > protocol.MaxSegment {
			if len(dst) == most {
				break
			}
			start, dst = end-item.size, append(dst, segment{})
		}
		dst[len(dst)-1] = segment{u.acked + uint64(start), u.data[start:end]}
		item.sends, item.sentAt = item.sends+1, now
	}
	return dst
}
