package prediction

import (
	"time"

	"github.com/netlerp/netlerp/internal/serial"
)

const (
	// A period of the surplus must be long enough, and have enough snapshots, for one of them to be on time.
	surplusPeriod, surplusReadings = time.Second, 5
	// leastSurplus is how many ticks of surplus jitter may explain.
	leastSurplus = 3
	// outrun is a surplus that only Updates at the wrong rate build up quickly.
	outrun = 200 * time.Millisecond
)

// Surplus steers a schedule whose server waits for each input. Such a server
// takes no more inputs than its own clock allows. Those that a client makes
// beyond that would stay queued as lag, so the schedule loses as much time.
type Surplus struct {
	started  bool
	at       time.Duration // server time
	seq, ack uint32

	uncounted int           // inputs pending at the first reading
	level     time.Duration // inputs made, less those that the server took or had time for
	floor     time.Duration // the level at which none was waiting
	least     time.Duration // in this period
	readings  int
	periodEnd time.Duration // local time
}

// Restart forgets the readings.
func (u *Surplus) Restart() { *u = Surplus{} }

// Observe notes that at local time now, with input seq made, a snapshot of server time at acknowledged ack.
func (u *Surplus) Observe(s *Schedule, now, at time.Duration, seq, ack uint32) {
	if !u.started {
		*u = Surplus{started: true, at: at, seq: seq, ack: ack, uncounted: serial.Diff(seq, ack), periodEnd: now + surplusPeriod}
	}
	made, taken := time.Duration(serial.Diff(seq, u.seq))*s.Tick, time.Duration(serial.Diff(ack, u.ack))*s.Tick
	u.level += made - max(taken, at-u.at)
	u.at, u.seq, u.ack = at, seq, ack
	s.Outran = s.Outran || u.level-u.floor > max(outrun, 2*leastSurplus*s.Tick)

	if u.readings++; u.readings == 1 || u.level < u.least {
		u.least = u.level
	}
	if now < u.periodEnd || u.readings < surplusReadings {
		return
	}
	// If Updates come too often, they did so before the first reading as well.
	u.floor -= time.Duration(max(0, min(u.uncounted, int(outrun/max(s.period, 1))))) * max(s.Tick-s.period, 0)
	u.floor, u.uncounted = min(u.floor, u.least), 0
	if ticks := int((u.least - u.floor + s.owed) / s.Tick); ticks >= leastSurplus {
		s.Gain(-ticks)
	}
	u.readings, u.periodEnd = 0, now+surplusPeriod
}
