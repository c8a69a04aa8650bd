package online

import (
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

const (
	// A client sends at most 250 messages a second. The rest is for a network that repeats them,
	// and the burst for one that stalls.
	maxMessageRate, maxMessageBurst = 500, 1000

	// maxItemRate is how many inputs or commands are parsed in a second, for each input channel
	// and for the commands. It is high because wire format 1 repeats every pending input in
	// every report: at 60 ticks a second, a second's worth makes 3,600.
	maxItemRate = 4000
)

// A floodGuard bounds the work that one client's messages make for the server.
type floodGuard struct {
	messages, items *rate.Limiter
}

func newFloodGuard(schema channelTable) floodGuard {
	sources := max(1, schema.count(kindInput)+min(schema.count(kindCommands), 1))
	return floodGuard{
		messages: rate.NewLimiter(maxMessageRate, maxMessageBurst),
		items:    rate.NewLimiter(rate.Limit(sources*maxItemRate), sources*maxItemRate),
	}
}

// admit takes a message. An error ends the connection. While a client is over its rate of items,
// its messages are not to be read: to it they are lost, so an honest one sends them again.
func (g floodGuard) admit(now time.Time) (read bool, err error) {
	if !g.messages.AllowN(now, 1) {
		return false, fmt.Errorf("%w: over the limit of %d messages a second", ErrProtocol, maxMessageRate)
	}
	return g.items.TokensAt(now) > 0, nil
}

// charge takes the number of items that a message turned out to hold, even if that runs up a debt.
func (g floodGuard) charge(now time.Time, items int) {
	for ; items > 0; items -= maxItemRate { // the limiter refuses more than its burst at once
		g.items.ReserveN(now, min(items, maxItemRate))
	}
}
