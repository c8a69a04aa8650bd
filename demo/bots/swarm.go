package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/host"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/transport"
)

// giveUpAfter is how long the bots try a server that none of them can reach.
const giveUpAfter = 3 * time.Second

// fullBots is how many bots draw all that the demo does. The drawing of hundreds would leave no
// processor for a server on the same machine.
const fullBots = 16

// join starts n bots connecting.
func join(dial transport.Dialer, n int) ([]*bot, error) {
	var bots []*bot
	for i := range uint64(n) {
		b, err := newBot(dial, host.Drones+i)
		if err != nil {
			leave(bots)
			return nil, err
		}
		b.light, b.Guessing = i >= fullBots, i < fullBots
		bots = append(bots, b)
	}
	return bots, nil
}

// play runs the bots for so long, or until ctx ends, and then has them leave.
// The report is good even with an error, which says that some never connected.
func play(ctx context.Context, bots []*bot, duration time.Duration) (report, error) {
	defer leave(bots)
	ctx, stop := context.WithTimeout(ctx, duration)
	defer stop()
	defer time.AfterFunc(giveUpAfter, func() {
		if !slices.ContainsFunc(bots, (*bot).hopeful) {
			stop()
		}
	}).Stop()

	group, ctx := errgroup.WithContext(ctx)
	for i, b := range bots {
		// Real players' frames do not all fall at the same instant.
		phase := ticksPerFrame * arena.Tick * time.Duration(i) / time.Duration(len(bots))
		group.Go(func() error { return b.run(ctx, phase) })
	}
	err := group.Wait()

	r := summarise(bots)
	if i := slices.IndexFunc(bots, func(b *bot) bool { return b.tally.left.Connections == 0 }); i >= 0 {
		cause := player.Unreachable(bots[i].tally.left.Status)
		err = errors.Join(err, fmt.Errorf("%d of %d bots %w", len(bots)-r.Connected, len(bots), cause))
	}
	return r, err
}

// hopeful reports whether the bot has connected, or has yet to fail.
func (b *bot) hopeful() bool {
	status := b.Conn.Status()
	return status.Connections > 0 || status.Err == nil
}

func leave(bots []*bot) {
	var leaving sync.WaitGroup
	for _, b := range bots {
		leaving.Go(func() { b.Conn.Close() })
	}
	leaving.Wait()
}
