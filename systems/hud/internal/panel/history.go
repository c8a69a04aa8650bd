package panel

import (
	"time"

	"github.com/netlerp/netlerp/netclient"
)

const (
	columns    = 200
	columnTime = time.Second / 60
)

// cause is why the picture stood still.
type cause uint8

const (
	noStall cause = iota
	lost
	late
	hitch
)

// column is what the frames of one columnTime measured.
type column struct {
	measured bool
	headroom time.Duration // the least
	arrivals int
	late     bool // one of the arrivals was
	stall    cause
}

// history turns a client's running counts into the columns of the graph.
type history struct {
	columns [columns]column // oldest first
	since   time.Time       // when the newest column began
	last    netclient.Stats
}

func (h *history) add(now time.Time, s netclient.Stats) {
	if h.since.IsZero() {
		h.since, h.last = now, s
	}
	h.scroll(now)
	c := &h.columns[columns-1]
	if !c.measured || s.Headroom < c.headroom {
		c.measured, c.headroom = true, s.Headroom
	}
	c.arrivals += s.Snapshots - h.last.Snapshots
	c.late = c.late || s.Late > h.last.Late

	// The client puts a stall down to loss, and moves it to late if the snapshot comes.
	switch {
	case s.StallsHitch > h.last.StallsHitch:
		c.stall = hitch
	case s.StallsLost+s.StallsLate > h.last.StallsLost+h.last.StallsLate:
		c.stall = lost
	}
	h.markLate(s.StallsLate - h.last.StallsLate)
	h.last = s
}

// scroll moves on to the column of now. Those passed over show the frame that was on screen.
func (h *history) scroll(now time.Time) {
	passed := now.Sub(h.since).Truncate(columnTime)
	if passed <= 0 {
		return
	}
	h.since = h.since.Add(passed)
	kept := copy(h.columns[:], h.columns[min(passed/columnTime, columns):])
	for i := kept; i < columns; i++ {
		h.columns[i] = column{measured: i < columns-1, headroom: h.last.Headroom}
	}
}

// markLate turns the newest n stalls by loss into stalls by lateness.
func (h *history) markLate(n int) {
	for i := columns - 1; i >= 0 && n > 0; i-- {
		if c := &h.columns[i]; c.stall == lost {
			c.stall, n = late, n-1
		}
	}
}

// bounds are round figures that the headroom lies between, unless it is out by
// seconds. It is negative where the picture is guessed.
func (h *history) bounds() (low, high time.Duration) {
	const step, most = 50 * time.Millisecond, 10 * time.Second
	high = step
	for _, c := range &h.columns {
		for c.headroom > high && high < most {
			high *= 2
		}
		for c.headroom < low && low > -most {
			low = min(2*low, -step)
		}
	}
	return low, high
}
