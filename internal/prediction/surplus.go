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

// surplus steers a schedule whose server waits for each input. Such a server
// takes no more inputs than its own clock allows. Those that a client makes
// beyond that would stay queued as lag, so the schedule loses as much time.
//
// The surplus is the inputs that are pending, less the server time that has
// passed with none to take. Part of that is the round trip, so only a rise counts.
type surplus struct {
	started bool
	at      time.Duration // server time
	ack     uint32
	saved   time.Duration
	first   int // inputs pending at the first reading, until the first period ends

	floor     time.Duration // the surplus at which no input was waiting
	least     time.Duration // in this period
	readings  int
	periodEnd time.Duration // local time
}

// restart forgets the readings.
func (u *surplus) restart() { *u = surplus{} }

// observe notes that at local time now, with so many inputs pending, a snapshot of server time at acknowledged ack.
func (u *surplus) observe(s *schedule, now, at time.Duration, ack uint32, pending int) {
	if u.started {
		taken := time.Duration(serial.Diff(ack, u.ack)) * s.tick
		u.saved = max(0, u.saved+at-u.at-taken)
	}
	// The time since the last Update counts as made, for a clump of Updates is about to make it.
	extra := time.Duration(pending)*s.tick - u.saved + min(now-s.rate.last, s.rate.hitch(s.tick))
	if !u.started {
		u.started, u.floor, u.first, u.periodEnd = true, extra, pending, now+surplusPeriod
	}
	u.at, u.ack = at, ack
	s.outran = s.outran || extra-u.floor > max(outrun, 2*leastSurplus*s.tick)

	if u.readings++; u.readings == 1 || extra < u.least {
		u.least = extra
	}
	if now < u.periodEnd || u.readings < surplusReadings {
		return
	}
	// If Updates come too often, they did so before the first reading as well.
	u.floor -= time.Duration(u.first) * max(s.tick-s.period, 0)
	u.floor = min(u.floor, u.least)
	if ticks := int((u.least - u.floor + s.owed) / s.tick); ticks >= leastSurplus {
		s.gain(-ticks)
	} else if ticks < 0 { // some of what is owed has gone by itself
		s.owed = min(0, s.owed-time.Duration(ticks)*s.tick)
	}
	u.first, u.readings, u.periodEnd = 0, 0, now+surplusPeriod
}
