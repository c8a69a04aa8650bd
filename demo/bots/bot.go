package main

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/netlerp/netlerp/demo/internal/arena"
	"github.com/netlerp/netlerp/demo/internal/player"
	"github.com/netlerp/netlerp/netserver"
	"github.com/netlerp/netlerp/online"
	"github.com/netlerp/netlerp/transport"
)

const (
	// A bot is a game that draws 30 frames a second, and so runs two ticks in each.
	ticksPerFrame = 2
	// When its frames start late, it draws 12 for a while, as a game on a busy machine would.
	slowTicksPerFrame = 5
	slowFor           = 2 * time.Second
	// mostTicksPerFrame is how far a late frame catches up, as in Ebitengine.
	mostTicksPerFrame = 5

	ticksPerShot = 40
	// tolerance is how far, in pixels, the server's rewind may be from the picture.
	tolerance = 1e-9
)

type bot struct {
	*player.Player
	pilot *arena.Pilot
	wait  int // ticks until the next shot
	tally tally
	// light is for all but the first few of a swarm. They ask the same of the server, but blend in
	// straight lines, and only in the frame before a shot.
	light bool
	drawn bool // in the last frame
	// firing is set until a tick has taken its shot. Under a slowed server that can be frames later,
	// and the shot claims the picture of then.
	firing bool
}

// tally is one bot's share of the report.
type tally struct {
	joined, left reading

	frames, shots, hits, clamped, mismatches int
}

// reading is a connection's totals at one moment.
type reading struct {
	online.Status
	at time.Time
}

func (b *bot) read() reading { return reading{b.Conn.Status(), time.Now()} }

func newBot(dial transport.Dialer, seed uint64) (b *bot, err error) {
	b = &bot{pilot: arena.NewPilot(seed), wait: int(seed % ticksPerShot)}
	b.Player, err = player.Connect(dial, player.Config{OnShot: b.countHit, OnRuling: b.checkRuling})
	return b, err
}

// run plays until ctx ends. The first frame comes after phase.
func (b *bot) run(ctx context.Context, phase time.Duration) error {
	defer func() { b.tally.left = b.read() }()
	time.Sleep(phase)
	timer := time.NewTimer(0)
	defer timer.Stop()
	var slowUntil time.Time
	for stepped := time.Now(); ; {
		next := stepped.Add(ticksPerFrame * arena.Tick)
		if stepped.Before(slowUntil) {
			next = stepped.Add(slowTicksPerFrame * arena.Tick)
		}
		timer.Reset(time.Until(next))
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
		}
		if time.Since(next) > arena.Tick {
			slowUntil = next.Add(slowFor)
		}
		due := time.Since(stepped).Truncate(arena.Tick)
		stepped = stepped.Add(due)
		if err := b.frame(min(int(due/arena.Tick), mostTicksPerFrame)); err != nil {
			return err
		}
	}
}

func (b *bot) frame(ticks int) error {
	if b.tally.joined.Snapshots == 0 {
		b.tally.joined, b.tally.frames = b.read(), 0
	}
	b.tally.frames++
	for range ticks {
		input := b.decide()
		_, fired := b.Step(input)
		b.firing = (b.firing || input.Fire) && !fired
	}
	if own, _ := b.Own.State(); !b.light || own.Alive() && (b.firing || b.wait <= mostTicksPerFrame) {
		b.Systems.Network()
		b.Systems.Render()
		b.drawn = true
	} else {
		b.Timeline.Advance()
		b.drawn = false
	}
	return b.Send()
}

// decide flies on and, when a shot is due, aims at the nearest ship as it was last drawn.
func (b *bot) decide() arena.Input {
	own, _ := b.Own.State()
	input := b.pilot.Fly(own)
	if b.wait--; b.wait > 0 || !own.Alive() || !b.drawn {
		return input
	}
	remotes := b.Remotes()
	if len(remotes) == 0 {
		return input
	}
	muzzle := arena.Step(own, input).Pos
	target := slices.MinFunc(remotes, func(a, b player.Remote) int {
		return cmp.Compare(a.Pos.Sub(muzzle).Len(), b.Pos.Sub(muzzle).Len())
	})
	input.Fire, input.Target, input.Aim = true, target.ID, target.Pos.Sub(muzzle).Angle()
	b.wait = ticksPerShot
	return input
}

func (b *bot) countHit(shot arena.Shot) {
	if shot.Victim != 0 && shot.Shooter == b.ID() {
		b.tally.hits++
	}
}

// checkRuling holds the server to the picture whenever it took the bot's claim as it stood.
func (b *bot) checkRuling(ruling arena.Ruling, aim player.Aim) {
	b.tally.shots++
	if ruling.Verdict != netserver.Exact {
		b.tally.clamped++
	}
	believed := ruling.Verdict == netserver.Exact || ruling.Verdict == netserver.ByTime
	if believed && (!ruling.Found || ruling.Target.Sub(aim.Target).Len() > tolerance) {
		b.tally.mismatches++
	}
}
