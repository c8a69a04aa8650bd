package netserver

import (
	"fmt"
	"math"
	"time"

	"github.com/netlerp/netlerp/internal/motion"
	"github.com/netlerp/netlerp/internal/timeline"
	"github.com/netlerp/netlerp/netclient"
)

// Verdict says how far a client's claim was believed.
type Verdict uint8

// The verdicts on a claim.
const (
	Exact     Verdict = iota // the rewind is the picture that the client drew
	ByTime                   // a bare time in the window; it differs from the picture where snapshots were lost
	Clamped                  // too old or in the future: the nearest time in the window
	BadPair                  // snapshots never sent, too old or too far apart: the time alone
	Malformed                // the zero view, or a claim that no client makes: no rewind, the newest frame
	// Approximate is a sound claim on curves or guesses that cannot all be redone:
	// the right entities at the right time, but maybe off by what is left of a wrong guess.
	Approximate
)

func (v Verdict) String() string {
	if names := [...]string{"exact", "by time", "clamped", "bad pair", "malformed", "approximate"}; int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("Verdict(%d)", v)
}

// RewindStats counts a compensator's rewinds by their [Verdict].
type RewindStats struct {
	Exact, ByTime, Clamped, BadPair, Malformed, Approximate int
}

// Stats returns the counts so far.
func (c *Compensator[S]) Stats() RewindStats { return c.stats }

// Rewind returns the world as a client claims to have drawn it. The claim is
// not trusted: see [Verdict]. For a bare time, pass netclient.View{Time: t}.
//
// sent is what that client was sent, and the rewind holds nothing else. It may
// be nil if every recorded frame goes whole to every client.
func (c *Compensator[S]) Rewind(claim netclient.View, sent *SentLog[S]) Rewind[S] {
	bare := claim == netclient.View{Time: claim.Time}
	if !timeline.ValidTime(claim.Time) || bare && claim.Time == 0 || !bare && (claim.From > claim.To || claim.From > claim.Time) {
		c.stats.Malformed++
		newest, _ := c.Newest()
		return c.byTime(newest, sent, Malformed)
	}
	// A pair that was sent vouches for a time beyond it, as far as clients extrapolate.
	clamped := c.Clamp(claim.Time)
	if !bare && clamped <= claim.Time {
		if r, ok := c.byPair(claim, sent); ok {
			if claim.Detail != (netclient.View{}).Detail {
				r.view = claim
				r.Verdict = c.replayOf(&r).verdict
			}
			if r.Verdict == Exact {
				c.stats.Exact++
			} else {
				c.stats.Approximate++
			}
			return r
		}
	}
	switch {
	case clamped != claim.Time:
		c.stats.Clamped++
		return c.byTime(clamped, sent, Clamped)
	case bare:
		c.stats.ByTime++
		return c.byTime(clamped, sent, ByTime)
	}
	c.stats.BadPair++
	return c.byTime(clamped, sent, BadPair)
}

// byTime rewinds between the server's own frames, to the entities of the last snapshot sent by then.
func (c *Compensator[S]) byTime(t time.Duration, sent *SentLog[S], verdict Verdict) Rewind[S] {
	r := Rewind[S]{Time: t, Verdict: verdict, compensator: c}
	n := c.upTo(t)
	listedAt, listed := t, true
	if sent != nil {
		listedAt, listed = sent.upTo(t)
	}
	if n > 0 && listed {
		r.current = sentFrame[S]{frame: c.frames[n-1], log: sent, listedAt: listedAt}
		r.other = sentFrame[S]{frame: c.frames[min(n, len(c.frames)-1)], log: sent, listedAt: listedAt}
	}
	return r
}

func (c *Compensator[S]) byPair(claim netclient.View, sent *SentLog[S]) (Rewind[S], bool) {
	from, hasFrom := c.sentAt(claim.From, sent)
	to, hasTo := c.sentAt(claim.To, sent)
	if claim.Time >= claim.To {
		from, to = to, from
	}
	ok := hasFrom && hasTo && from.time >= c.oldestClaimable(sent) &&
		claim.To-claim.From <= c.config.MaxSpan && claim.Time <= c.latestClaimable(claim)
	return Rewind[S]{Time: claim.Time, Verdict: Exact, compensator: c, current: from, other: to}, ok
}

// latestClaimable is how far a client can have drawn past the snapshots that it claims.
func (c *Compensator[S]) latestClaimable(claim netclient.View) time.Duration {
	if claim.Detail == (netclient.View{}).Detail {
		return claim.To + c.config.Extrapolation
	}
	// A guess may reach the present, which is no further than the next frame or so.
	newest, gap := c.frames[len(c.frames)-1].time, c.config.MaxSpan
	if len(c.frames) > 1 {
		gap = min(gap, newest-c.frames[len(c.frames)-2].time)
	}
	return min(claim.To+motion.MaxGuess(c.config.MaxGuess), newest+2*gap)
}

// oldestClaimable is the snapshot that a client was showing MaxRewind ago, if
// it lost none. A claim on an earlier one would hold bodies as they were before that.
func (c *Compensator[S]) oldestClaimable(sent *SentLog[S]) time.Duration {
	limit := c.Clamp(math.MinInt64)
	if sent == nil {
		return c.frames[c.upTo(limit)-1].time
	}
	if t, ok := sent.upTo(limit); ok {
		return t
	}
	return limit
}

// sentAt returns the frame of exactly time t as one client got it, if it did.
func (c *Compensator[S]) sentAt(t time.Duration, sent *SentLog[S]) (f sentFrame[S], ok bool) {
	n := c.upTo(t)
	if n == 0 || c.frames[n-1].time != t || sent != nil && !sent.sent(t) {
		return f, false
	}
	return sentFrame[S]{frame: c.frames[n-1], log: sent, listedAt: t}, true
}
