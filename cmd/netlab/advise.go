package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

const (
	tolerableHitch = 0.25 // %: a 50 ms freeze every 20 s
	// shortRecording is too little to catch the rare stalls that decide the delay.
	shortRecording = time.Minute
	longFreeze     = 250.0 // ms
)

type preset struct {
	name  string
	price time.Duration
}

var pricePresets = []preset{
	{"Responsive", netclient.Responsive},
	{"Balanced", netclient.Balanced},
	{"Smooth", netclient.Smooth},
}

func (l *lab) advise(args []string) error {
	name, err := l.parseOne(args)
	if err != nil {
		return err
	}
	s, err := l.open(name)
	if err != nil {
		return err
	}
	rate := l.gameRate(s)
	k, err := l.sendBetweenOutages(s, rate)
	if err != nil {
		return err
	}

	scores := make([]score, len(pricePresets))
	for i, p := range pricePresets {
		if scores[i], err = l.score(k, adaptive, millis(p.price)); err != nil {
			return err
		}
	}

	s.describe(l.out, k)
	if len(s.outages) > 0 {
		fmt.Fprintf(l.out, "The figures and the advice leave out %s. No delay hides an outage.\n", nameOutages(s.outages))
	}
	fmt.Fprintln(l.out, "\nprice        lag ms  hitch %  freeze ms")
	for i, p := range pricePresets {
		fmt.Fprintf(l.out, "%-10s %8.1f %8.2f %10.0f\n", p.name, scores[i].Lag, scores[i].Hitch, scores[i].Freeze)
	}
	best, reason := choose(scores)
	fmt.Fprintf(l.out, "\nUse netclient.Config{Price: netclient.%s}: %s.\n", pricePresets[best].name, reason)

	if scores[best].Freeze >= longFreeze {
		fmt.Fprintf(l.out, "The picture still froze for up to %.0f ms. Config.Extrapolation keeps entities moving through part of that.\n", scores[best].Freeze)
	}
	if rate > 0 {
		l.adviseOnRate(s, rate, pricePresets[best], scores[best])
	}
	if s.Trace != nil && k.snapshots.Span() < shortRecording {
		fmt.Fprintln(l.out, "This recording is under a minute long, and may have missed the link's stalls.")
	}
	return nil
}

// choose picks the first score with tolerable hitch. Failing that, it takes the
// smoothest, but only if that halves the hitch of the default in the middle.
func choose(scores []score) (index int, reason string) {
	if i := slices.IndexFunc(scores, func(s score) bool { return s.Hitch <= tolerableHitch }); i >= 0 {
		return i, fmt.Sprintf("it is the quickest that keeps hitch within %v%%", tolerableHitch)
	}
	const balanced, smooth = 1, 2
	reason = fmt.Sprintf("no preset keeps hitch within %v%%, ", tolerableHitch)
	if scores[smooth].Hitch <= scores[balanced].Hitch/2 {
		return smooth, reason + "and this one comes much the closest"
	}
	return balanced, reason + "and more lag buys little here"
}

// adviseOnRate tries twice the send rate, if the source is detailed enough to tell.
func (l *lab) adviseOnRate(s source, rate float64, p preset, now score) {
	const slack = 0.9 // a recording at a nominal rate runs a little under it
	if s.Trace != nil && rateOf(s.Trace) < slack*2*rate {
		if rateOf(s.Trace) < slack*rate {
			fmt.Fprintf(l.out, "The recording has only %.1f rows a second, so these figures are rough. Record more, as ping -i 0.01 does.\n", rateOf(s.Trace))
		}
		return
	}
	k, err := l.sendBetweenOutages(s, 2*rate)
	if err != nil {
		return // too many snapshots: the advice stands without this line
	}
	if faster, err := l.score(k, adaptive, millis(p.price)); err == nil {
		fmt.Fprintf(l.out, "Sending %v snapshots a second in place of %v would change lag by %+.1f ms and hitch by %+.2f%%, if the link has the room.\n",
			2*rate, rate, faster.Lag-now.Lag, faster.Hitch-now.Hitch)
	}
}
