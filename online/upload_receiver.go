package online

import (
	"cmp"
	"errors"
	"slices"

	"github.com/netlerp/netlerp/online/internal/protocol"
)

// maxEarly is how many segments wait for a gap before them to be filled. More are dropped, and come again.
const maxEarly = 64

// An uploadReceiver takes one client's inputs and commands out of its reports. In version 2 it
// puts the segments of the upload in order, so that each item comes out once.
type uploadReceiver struct {
	coder    protocol.ItemCoder
	received uint64    // bytes with no gap
	early    []segment // by offset
	loss     lossRuns
	item     protocol.Item // a buffer
}

type segment struct {
	offset uint64
	data   []byte
}

// receive hands on each item that a report brings within reach. handle must not keep the pointer.
func (u *uploadReceiver) receive(r protocol.Report, handle func(*protocol.Item) error) error {
	if r.Version == protocol.Version1 {
		return u.readBatches(r.Batches, handle)
	}
	if r.Version > u.coder.Format.Version {
		return errors.New("a report of version 2 came before its hello")
	}
	u.loss.observe(r.Number)
	if protocol.StartsAfresh(r.Segment) {
		u.received = max(u.received, r.Offset)
	}
	i, held := slices.BinarySearchFunc(u.early, r.Offset, func(s segment, offset uint64) int { return cmp.Compare(s.offset, offset) })
	switch {
	case held && len(r.Segment) > len(u.early[i].data):
		u.early[i].data = r.Segment
	case !held && (len(u.early) < maxEarly || r.Offset <= u.received):
		u.early = slices.Insert(u.early, i, segment{r.Offset, r.Segment})
	}
	for len(u.early) > 0 && u.early[0].offset <= u.received {
		s := u.early[0]
		u.early = slices.Delete(u.early, 0, 1)
		if err := u.read(s.data[min(u.received-s.offset, uint64(len(s.data))):], handle); err != nil {
			return err
		}
	}
	return nil
}

func (u *uploadReceiver) readBatches(batches []protocol.Batch, handle func(*protocol.Item) error) error {
	for _, batch := range batches {
		for _, in := range batch.Inputs {
			u.item = protocol.Item{Channel: batch.Channel, Input: in}
			if err := handle(&u.item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *uploadReceiver) read(data []byte, handle func(*protocol.Item) error) (err error) {
	u.received += uint64(len(data))
	for len(data) > 0 && err == nil {
		if u.item, data, err = u.coder.Parse(data); err == nil {
			err = handle(&u.item)
		}
	}
	return err
}

const (
	// lossWindow is how many reports a run of losses is remembered for. A longer run than any in
	// that time comes about once in as many reports, and costs a round trip.
	lossWindow = 1000
	// A new connection is not taken to be free of loss until this many reports have come.
	firstReports = 200
)

// lossRuns remembers how many reports in a row the link has lost, or delivered too late.
type lossRuns struct {
	count  uint64                     // reports sent, up to the newest seen
	expiry [protocol.MaxCopies]uint64 // the count at which the last run of each length is forgotten
}

func (l *lossRuns) observe(number uint8) {
	run := int(int8(number - uint8(l.count)))
	if run < 0 {
		return
	}
	l.count += uint64(run) + 1
	if run < len(l.expiry) { // anything longer is an outage, which no copies would have crossed
		l.expiry[run] = l.count + lossWindow
	}
}

// copies is how many reports must carry a byte for one of them to outlast the longest run.
func (l *lossRuns) copies() int {
	for run := len(l.expiry) - 1; run > 0; run-- {
		if l.count < l.expiry[run] || run == 1 && l.count < firstReports {
			return run + 1
		}
	}
	return 1
}
