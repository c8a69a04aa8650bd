package panel

import "time"

// A meter turns a running total into a rate, once a second.
type meter struct {
	since     time.Time
	total     uint64 // at that time
	perSecond float64
	measured  bool
}

func (m *meter) add(now time.Time, total uint64) {
	switch elapsed := now.Sub(m.since); {
	case m.since.IsZero() || total < m.total: // a new connection may count from zero
		m.since, m.total = now, total
	case elapsed >= time.Second:
		*m = meter{now, total, float64(total-m.total) / elapsed.Seconds(), true}
	}
}

// String writes the rate as one of bytes.
func (m *meter) String() string {
	if !m.measured {
		return unknown
	}
	if m.perSecond < 999.5e3 {
		return number(m.perSecond/1e3) + " kB/s"
	}
	return number(m.perSecond/1e6) + " MB/s"
}
