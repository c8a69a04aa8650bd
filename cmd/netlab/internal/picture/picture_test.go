package picture

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient/netsim"
)

const ms = time.Millisecond

// run is 12 s of one entity at 20 snapshots and 100 frames a second, of which 10 s
// are scored. path gives "x,y,teleport" by the time in ms. Snapshots come at once, unless lost.
func run(t *testing.T, path func(at int) string, lost func(at int) bool) Run {
	t.Helper()
	var text strings.Builder
	text.WriteString("t,x,y,teleport\n")
	r := Run{From: 2 * time.Second, FPS: 100, Price: 50}
	for at := 0; at <= 12_010; at += 10 {
		fmt.Fprintf(&text, "%d,%s\n", at, path(at))
		if at%50 == 0 {
			if r.Sent = append(r.Sent, time.Duration(at)*ms); !lost(at) {
				r.Arrivals = append(r.Arrivals, netsim.Probe{Sent: time.Duration(at) * ms})
			}
		}
	}
	var err error
	r.Tracks, _, err = movement.Read(text.String(), movement.Columns{Time: "t", X: "x", Y: "y", ID: "id", Teleport: "teleport", Unit: ms})
	testkit.Must(t, err)
	return r
}

func straight(at int) string { return fmt.Sprintf("%d,%d,0", 3*at, 4*at) }
func none(int) bool          { return false }

// scoresAt returns the scores of blending, and then of each hybrid, on a playhead.
func scoresAt(t *testing.T, r Run, view func(now time.Duration) time.Duration) []Score {
	t.Helper()
	s, err := newScorer(r)
	testkit.Must(t, err)
	return s.baselines(Playhead{View: func(_ int, now time.Duration) (time.Duration, bool) { return view(now), true }})
}

func check(t *testing.T, s Score, lag, wrong, hitch, jolt float64) {
	t.Helper()
	testkit.Near(t, s.Method+"'s lag", s.Lag, lag, 1e-6)
	testkit.Near(t, s.Method+"'s error", s.Error, wrong, 1e-6)
	testkit.Near(t, s.Method+"'s hitch", s.Hitch, hitch, 1e-6)
	testkit.Near(t, s.Method+"'s jolt", s.Jolt, jolt, 1e-6)
	testkit.Near(t, s.Method+"'s cost", s.Cost, 40+lag+2*wrong+50*(hitch+jolt), 1e-4)
}

func TestScoresMatchValuesWorkedOutByHand(t *testing.T) {
	r := run(t, straight, none)
	check(t, scoresAt(t, r, func(now time.Duration) time.Duration { return now - 50*ms })[0], 50, 0, 0, 0)

	// With no delay, blending is 0 to 40 ms behind. Of five steps, four are one
	// too short and one is four too long; a fifth of each is free.
	scores := scoresAt(t, r, func(now time.Duration) time.Duration { return now })
	check(t, scores[0], 0, 20, 0, 100*(4*0.8+3.8)/5)
	check(t, scores[1], 0, 0, 0, 0)

	// The same steps, made by the view time, are hitch and not jolt.
	check(t, scoresAt(t, r, func(now time.Duration) time.Duration { return now.Truncate(50 * ms) })[0], 20, 0, 100*(4*0.95+3.95)/5, 0)
}

func TestAWrongGuessIsEasedOutByItsHalfLife(t *testing.T) {
	// It turns back at 6 s, which the next snapshot tells 50 ms later. The guess
	// errs by 20, 40, 60 and 80 ms of travel in the frames before, and eases out over the last 596.
	r := run(t, func(at int) string { return fmt.Sprintf("%d,0,0", min(at, 12_000-at)) }, none)
	r.From = 5900 * ms // once the first guess, which knew no speed, has faded
	for i, s := range scoresAt(t, r, func(now time.Duration) time.Duration { return now })[1:] {
		decay := math.Exp2(-10 / float64(halfLives[i]))
		testkit.Near(t, "error with "+s.Setting, s.Error, (200+80*decay*(1-math.Pow(decay, 596))/(1-decay))/610, 0.01)
	}
}

func TestEachBaselineGetsItsCheapestSetting(t *testing.T) {
	r := run(t, straight, func(at int) bool { return at%500 == 250 })
	scores, err := Compare(r, nil)
	testkit.Must(t, err)
	testkit.Equal(t, "blending's setting", scores[1].Setting, "delay 100 ms")
	check(t, scores[1], 100, 0, 0, 0)
	check(t, scores[2], 0, 0, 0, 0)

	scores, err = Compare(r, []Playhead{{"just enough", func(_ int, now time.Duration) (time.Duration, bool) { return now - 90*ms, true }}})
	testkit.Must(t, err)
	testkit.Equal(t, "blending's setting", scores[1].Setting, "just enough")
}

func TestATeleportsLengthChangesNoScore(t *testing.T) {
	scoresWith := func(length int) []Score {
		scores, err := Compare(run(t, func(at int) string { return fmt.Sprintf("%d,%d,%t", at, at/3020*length, at%3020 == 0) }, none), nil)
		testkit.Must(t, err)
		return scores
	}
	short := scoresWith(1000)
	for i, s := range scoresWith(1_000_000) {
		check(t, s, short[i].Lag, short[i].Error, short[i].Hitch, short[i].Jolt)
	}
}

func TestASceneThatStandsStillWhileScoredIsAnError(t *testing.T) {
	_, err := Compare(run(t, func(at int) string { return straight(min(at, 1000)) }, none), nil)
	testkit.Error(t, err, "nothing is drawn moving")
}
