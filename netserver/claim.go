package netserver

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/internal/scene"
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
	BadPair                  // snapshots never sent, no longer kept or too far apart: the time alone
	Malformed                // a claim that no client makes: no rewind, the newest frame
)

func (v Verdict) String() string {
	if names := [...]string{"exact", "by time", "clamped", "bad pair", "malformed"}; int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("Verdict(%d)", v)
}

// RewindStats counts a compensator's rewinds by their [Verdict].
type RewindStats struct {
	Exact, ByTime, Clamped, BadPair, Malformed int
}

// Stats returns the counts so far.
func (c *Compensator[S]) Stats() RewindStats { return c.stats }

// Rewind returns the world as a client claims to have drawn it. The claim is
// not trusted: see [Verdict]. For a bare time, pass netclient.View{Time: t}.
//
// sent is what that client was sent. It may be nil if every recorded frame
// goes whole to every client.
func (c *Compensator[S]) Rewind(claim netclient.View, sent *SentLog[S]) Rewind[S] {
	bare := claim.From == 0 && claim.To == 0
	if !timeline.ValidTime(claim.Time) || !bare && (claim.From > claim.To || claim.From > claim.Time) {
		c.stats.Malformed++
		return c.byTime(c.Clamp(scene.Never), Malformed)
	}
	// A pair that was sent vouches for a time beyond it, as far as clients extrapolate.
	clamped := c.Clamp(claim.Time)
	if !bare && clamped <= claim.Time {
		if r, ok := c.byPair(claim, sent); ok {
			c.stats.Exact++
			return r
		}
	}
	switch {
	case clamped != claim.Time:
		c.stats.Clamped++
		return c.byTime(clamped, Clamped)
	case bare:
		c.stats.ByTime++
		return c.byTime(clamped, ByTime)
	}
	c.stats.BadPair++
	return c.byTime(clamped, BadPair)
}

func (c *Compensator[S]) byTime(t time.Duration, verdict Verdict) Rewind[S] {
	r := Rewind[S]{Time: t, Verdict: verdict, compensator: c}
	if n := scene.UpTo(c.frames, t); n > 0 {
		r.current.Scene, r.other.Scene = c.frames[n-1], c.frames[min(n, len(c.frames)-1)]
	}
	return r
}

func (c *Compensator[S]) byPair(claim netclient.View, sent *SentLog[S]) (Rewind[S], bool) {
	from, hasFrom := c.seen(claim.From, sent)
	to, hasTo := c.seen(claim.To, sent)
	if !hasFrom || !hasTo || claim.To-claim.From > c.config.MaxSpan || claim.Time-claim.To > c.config.Extrapolation {
		return Rewind[S]{}, false
	}
	if claim.Time >= claim.To {
		from, to = to, from
	}
	return Rewind[S]{Time: claim.Time, Verdict: Exact, compensator: c, current: from, other: to}, true
}

// seen returns the frame of exactly time t as one client got it, if it did.
func (c *Compensator[S]) seen(t time.Duration, sent *SentLog[S]) (f seenFrame[S], ok bool) {
	n := scene.UpTo(c.frames, t)
	if n == 0 || c.frames[n-1].Time != t {
		return f, false
	}
	f.Scene = c.frames[n-1]
	if sent == nil {
		return f, true
	}
	f.sent, ok = sent.find(t)
	return f, ok
}
