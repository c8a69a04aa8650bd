package main

import (
	"fmt"
	"time"
)

func (l *lab) replay(args []string) error {
	l.offerPrice()
	policy := l.flags.String("policy", adaptive, "`name` of the policy: "+policyHelp)
	frames := l.flags.Bool("frames", false, "print each frame as CSV, in place of the summary")
	name, err := l.parseOne(args)
	if err != nil {
		return err
	}
	config, err := configure(*policy, l.price)
	if err != nil {
		return err
	}
	s, err := l.open(name)
	if err != nil {
		return err
	}
	k, err := l.send(s, l.rate)
	if err != nil {
		return err
	}
	if !*frames {
		return l.summarize(s, k, *policy)
	}

	// Delays stand as given, unless they put every arrival outside the run.
	var offset time.Duration
	if floor := k.snapshots.Floor(); floor.Abs() > max(k.snapshots.Span(), time.Minute) {
		offset = floor
	}
	fmt.Fprintln(l.out, "now_ms,view_ms")
	return play(k, offset, l.fps, config, func(f frame) {
		view := ""
		if f.drawn {
			view = exact(k.origin + f.view)
		}
		fmt.Fprintf(l.out, "%s,%s\n", exact(k.origin+f.now), view)
	})
}

func (l *lab) summarize(s source, k link, policy string) error {
	whole, err := l.score(k, policy, l.price)
	if err != nil {
		return err
	}
	s.describe(l.out, k)
	fmt.Fprintf(l.out, "\npolicy          %s\nlag             %.1f ms\nhitch           %.2f%%\nlongest freeze  %.0f ms\ncost            %.1f at a price of %v ms\n",
		policy, whole.Lag, whole.Hitch, whole.Freeze, whole.Cost, l.price)
	if len(s.outages) == 0 {
		return nil
	}

	fmt.Fprintf(l.out, "\nThese figures include %s.\n", nameOutages(s.outages))
	// What is left may be too short to score, and then the summary ends here.
	if k, err := l.sendBetweenOutages(s, l.rate); err == nil {
		if rest, err := l.score(k, policy, l.price); err == nil {
			fmt.Fprintf(l.out, "For the rest, lag is %.1f ms, hitch %.2f%% and cost %.1f.\n", rest.Lag, rest.Hitch, rest.Cost)
		}
	}
	return nil
}

// exact writes d in ms to the nanosecond, which a float64 cannot do for a Unix time.
func exact(d time.Duration) string {
	sign := ""
	if d < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%d.%06d", sign, d.Abs()/time.Millisecond, d.Abs()%time.Millisecond)
}
