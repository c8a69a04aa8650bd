package netserver

import (
	"cmp"
	"slices"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/internal/claim"
	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/netclient"
)

// longestReplay is how much guessing a claim's corrections may add up to, beyond
// one guess of MaxGuess. It bounds how often a claim can have the game's step run.
const longestReplay = 2 * time.Second

// replay is a claim's detail, checked and matched to the compensator's frames.
type replay[S any] struct {
	of      replayKey[S]
	serial  int // counts the replays, to tell which one a redrawn body is of
	verdict Verdict
	usable  bool // if not, the rewind is drawn straight

	log     claim.Log
	frames  []int // of the snapshots in the log, oldest first, as indexes in the compensator
	order   []int // in which the client took them in, as indexes in frames
	settled int   // how many of that order, from the first, left no correction that still shows
	anchor  int   // the one in frames that says who exists
	oldest  int   // and the first that the picture depends on
}

// replayKey is all that a replay depends on.
type replayKey[S any] struct {
	view                 netclient.View
	sent                 *SentLog[S]
	changes, sentChanges int
}

// replayOf returns the replay of a rewind by a pair of snapshots. The last one is kept.
func (c *Compensator[S]) replayOf(r *Rewind[S]) *replay[S] {
	p, sent := &c.replay, r.current.log
	if key := (replayKey[S]{r.view, sent, c.changes, sent.changes()}); key != p.of {
		p.of = key
		p.serial++
		p.verdict, p.usable = c.prepare(p, r.current.time)
	}
	return p
}

// prepare fills in a replay from its key. current is the time of the snapshot that says who exists.
func (c *Compensator[S]) prepare(p *replay[S], current time.Duration) (verdict Verdict, usable bool) {
	view := &p.of.view
	log, ok := claim.Decode(&view.Detail, view.Time)
	setUpAlike := ok && log.Setups&claim.Setup(&c.sampler.Rules) != 0
	switch {
	case c.sampler.Position == nil && setUpAlike:
		return Exact, false
	case c.sampler.Position == nil || !ok:
		return Approximate, false
	}
	p.log = log
	if !c.identify(p) || !c.guessesAllowed(p) {
		return Approximate, false
	}
	// The detail must agree with the pair, which has been checked against the limits.
	p.anchor = slices.IndexFunc(p.frames, func(i int) bool { return c.frames[i].time == current })
	if p.anchor < 0 || view.Time != current && c.frames[p.frames[min(p.anchor+1, len(p.frames)-1)]].time != view.To {
		return Approximate, false
	}
	p.settled = p.log.Settled(view.Time)
	p.oldest = p.anchor
	for behind := 0; p.oldest > 0; p.oldest-- {
		if slices.Contains(p.order[:p.settled], p.oldest) {
			if behind++; behind == components.Capacity {
				break
			}
		}
	}
	if !setUpAlike || !p.log.Complete(view.Time) {
		return Approximate, true
	}
	return Exact, true
}

// identify finds the frame of each entry. It drops the entries up to the last that
// names no frame sent, or could name two. It reports false if two name the same.
func (c *Compensator[S]) identify(p *replay[S]) bool {
	var named [claim.Entries]int
	entries, first := p.log.Entries(), 0
	for i, e := range entries {
		matches := 0
		for n := c.upTo(e.Stamp - 1); n < len(c.frames) && c.frames[n].time < e.Stamp+motion.Grain; n++ {
			if p.of.sent == nil || p.of.sent.sent(c.frames[n].time) {
				named[i] = n
				matches++
			}
		}
		if matches != 1 {
			first = i + 1
		}
	}
	known := named[first:len(entries)]
	p.log.Drop(first)
	p.frames, p.order = append(p.frames[:0], known...), p.order[:0]
	slices.SortFunc(p.frames, cmp.Compare)
	for _, frame := range known {
		p.order = append(p.order, slices.Index(p.frames, frame))
	}
	return len(slices.Compact(p.frames)) == len(known)
}

// guessesAllowed reports whether the guesses whose corrections still show came in
// order, each kept within MaxGuess, and all together kept within longestReplay.
func (c *Compensator[S]) guessesAllowed(p *replay[S]) bool {
	most := motion.MaxGuess(c.config.MaxGuess)
	left, newest, latest := most+longestReplay, 0, time.Duration(-1<<63)
	for i, e := range p.log.Entries() {
		if e.Fade > 0 && i > 0 {
			guess := e.At - c.frames[p.frames[newest]].time
			if left -= guess; guess <= 0 || guess > most || left < 0 || e.At < latest {
				return false
			}
			latest = e.At
		}
		newest = max(newest, p.order[i])
	}
	return true
}
