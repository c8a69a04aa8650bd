package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/netlerp/netlerp/netclient"
)

const (
	defaultRate = 30
	// defaultFPS is no multiple of a common send rate, so that frames meet
	// arrivals at every phase, as they do between two real machines.
	defaultFPS = 59.94

	minDuration, maxDuration = time.Second, time.Hour
)

// lab is one run of a command, with the settings that all commands share.
type lab struct {
	flags *flag.FlagSet
	stdin io.Reader
	out   io.Writer

	rate, fps float64 // a rate of 0 takes a trace's rows as they are
	price     float64 // ms
	duration  time.Duration
	seed      uint64
	columns   columns
}

func newLab(command string, stdin io.Reader, out io.Writer) *lab {
	l := &lab{
		flags: flag.NewFlagSet(command, flag.ContinueOnError), stdin: stdin, out: out,
		fps: defaultFPS, price: millis(netclient.Balanced), columns: columns{},
	}
	l.flags.SetOutput(io.Discard)
	l.flags.Var(number{&l.rate, 1, 1000}, "rate", "`snapshots` a second, 1 to 1000 (default: 30 for a preset; for a recording, its own rows, which advise\nand -motion resample to 30 unless they are a game's log, or a CSV trace of 10 to 30 a second).\nEach takes the delay or loss of the last row sent at or before its time")
	l.flags.Var(number{&l.fps, 1, 1000}, "fps", "`frames` a second; at a multiple of the rate, frames and arrivals lock in phase, as real ones do not")
	l.flags.DurationVar(&l.duration, "duration", 2*time.Minute, "how long a preset runs, from 1s to 1h")
	l.flags.Uint64Var(&l.seed, "seed", 1, "seed of a preset, and of simulated motion")
	l.flags.Var(l.columns, "columns", "`names` of the columns in a file of your own, as in "+exampleColumns+"\n"+columnsHelp)
	return l
}

func (l *lab) offerPrice() {
	l.flags.Var(number{&l.price, 1, 10_000}, "price", "`ms` of lag worth paying to avoid 1% of hitch, 1 to 10000; it tunes netlerp and weighs the cost")
}

// parse reads the flags, wherever they stand, and returns the other arguments.
func (l *lab) parse(args []string) (names []string, err error) {
	for {
		err := l.flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(l.out, "%s\nFlags of %s:\n", usage, l.flags.Name())
			l.flags.SetOutput(l.out)
			l.flags.PrintDefaults()
		}
		if err != nil {
			return nil, err
		}
		if l.flags.NArg() == 0 {
			break
		}
		names, args = append(names, l.flags.Arg(0)), l.flags.Args()[1:]
	}
	if l.duration < minDuration || l.duration > maxDuration {
		return nil, fmt.Errorf("-duration is %v, want %v to %v", l.duration, minDuration, maxDuration)
	}
	return names, l.columns.check()
}

// parseOne is parse for a command that takes exactly one link.
func (l *lab) parseOne(args []string) (string, error) {
	names, err := l.parse(args)
	if err != nil {
		return "", err
	}
	if len(names) != 1 {
		return "", fmt.Errorf("%s takes one link (a file, a preset, or - for standard input), got %d", l.flags.Name(), len(names))
	}
	return names[0], nil
}

// number is a flag with a range.
type number struct {
	value     *float64
	low, high float64
}

func (n number) Set(text string) error {
	v, err := strconv.ParseFloat(text, 64)
	if inRange := v >= n.low && v <= n.high; err != nil || !inRange {
		return fmt.Errorf("want a number from %v to %v", n.low, n.high)
	}
	*n.value = v
	return nil
}

func (n number) String() string {
	if n.value == nil || *n.value == 0 {
		return ""
	}
	return fmt.Sprint(*n.value)
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
