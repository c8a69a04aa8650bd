package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/netlerp/netlerp/internal/lab/table"
	"github.com/netlerp/netlerp/netclient/netsim"
)

// format is the kind of file that a recording came from.
type format int

const (
	traceFile format = iota
	gameLog
	pingOutput
)

// A recording is a file as it was read.
type recording struct {
	trace   netsim.Trace
	format  format
	assumed []string // what the file left open, and how it was taken
}

// warn tells of an assumption about a file. It goes to standard error, so that it
// shows beside any form of output.
func warn(file string, assumed ...string) {
	for _, text := range assumed {
		log.Printf("%s: %s", file, text)
	}
}

// source is a link as the user named it: a model, or a recording.
type source struct {
	name string
	netsim.Profile

	// For a recording only:
	format      format
	missingRows int  // losses that were inferred from gaps in the send times
	lossUnknown bool // no row is a loss, and the gaps are too uneven to tell
	outages     []outage
	rest        netsim.Trace // without the outages, if there are any
}

func (l *lab) open(name string) (source, error) {
	if _, err := os.Stat(name); name != "-" && (err != nil || slices.Contains(netsim.Presets(), name)) {
		profile, err := netsim.Load(name)
		return source{name: name, Profile: profile}, err
	}
	s := source{name: displayName(name)}
	text, err := l.readText(name)
	if err == nil {
		err = s.read(text, l.columns)
	}
	if err != nil {
		return source{}, fmt.Errorf("%s: %w", s.name, err)
	}
	return s, nil
}

func displayName(file string) string {
	if file == "-" {
		return "stdin"
	}
	return file
}

// readText reads a file, or standard input for "-".
func (l *lab) readText(name string) (string, error) {
	if name == "-" {
		return table.ReadText(l.stdin)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return table.ReadText(file)
}

func (s *source) read(text string, names columns) error {
	r, err := readRecording(text, names)
	if err != nil {
		return err
	}
	warn(s.name, r.assumed...)
	s.Trace, s.format = r.trace, r.format
	s.fillGaps()
	s.cutOutOutages()
	return nil
}

// readRecording takes text for a game's log if it has the named columns, and
// otherwise for a trace or the output of ping.
func readRecording(text string, names columns) (r recording, err error) {
	var notLog error
	if names["send"] != "" {
		if r, notLog = readLog(text, names); !errors.Is(notLog, table.ErrNoHeader) {
			return r, notLog
		}
	}
	trace, err := netsim.ReadTrace(strings.NewReader(text))
	err = errors.Unwrap(err) // the caller names the file, in place of the package
	if errors.Is(err, table.ErrNoHeader) {
		return r, cmp.Or(notLog, fmt.Errorf("%w. For a log of your own, name its columns, as in -columns %s", err, exampleColumns))
	}
	if _, notCSV := table.Find(text, []string{"send_ms", "delay_ms"}); notCSV != nil {
		return recording{trace: trace, format: pingOutput}, err
	}
	return recording{trace, traceFile, repeatedSendTimes(trace)}, err
}

// describe sums up what k carried over s, in a way that no offset between clocks affects.
func (s source) describe(w io.Writer, k link) {
	lost := fmt.Sprintf("%.2f%% lost", 100-100*float64(len(k.arrivals))/float64(len(k.snapshots)))
	if s.lossUnknown {
		lost = "loss unknown"
	}
	extra := k.extraDelays()
	percentile := func(p int) float64 { return millis(extra[(len(extra)-1)*p/100]) }
	fmt.Fprintf(w, "%d snapshots in %.1f s, %.1f a second, %s\n", len(k.snapshots), k.snapshots.Span().Seconds(), rateOf(k.snapshots), lost)
	fmt.Fprintf(w, "delay beyond the smallest: median %.1f ms, 99th percentile %.1f ms, worst %.1f ms\n", percentile(50), percentile(99), percentile(100))
	if note := s.lossNote(); note != "" {
		fmt.Fprintln(w, note)
	}
}

// notes says what a comparison's figures for s rest on.
func (s source) notes() (notes []string) {
	if note := s.lossNote(); note != "" {
		notes = append(notes, note)
	}
	if len(s.outages) > 0 {
		notes = append(notes, fmt.Sprintf("The figures leave out %s.", nameOutages(s.outages)))
	}
	return notes
}
