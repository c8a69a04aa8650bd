package movement_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/cmd/netlab/internal/movement"
	"github.com/netlerp/netlerp/internal/testkit"
)

const ms = time.Millisecond

var columns = movement.Columns{Time: "t_ms", X: "x", Y: "y", ID: "id", Teleport: "teleport", Unit: ms}

func read(t testkit.T, text string) []movement.Track {
	t.Helper()
	tracks, _, err := movement.Read(text, columns)
	testkit.Must(t, err)
	return tracks
}

func state(x, y float64, teleports int) movement.State {
	return movement.State{Vec: movement.Vec{X: x, Y: y}, Teleports: teleports}
}

func TestATrackIsStraightBetweenRowsAndRepeatsWithATeleport(t *testing.T) {
	for name, text := range map[string]string{
		"plain":       "t_ms,x,y,teleport\n500,0,0,0\n510,1.5,-3,0\n520,100,100,1.0\n530,101,100,\n",
		"spreadsheet": "Lap 1\nY;T (ms);X;Teleport;z\n0;500;0;FALSE;7\n-3;510;1,5;FALSE;7\n\n100;520;100;TRUE;7\n100;530;101;FALSE;7\n",
	} {
		track := read(t, text)[0]
		for at, want := range map[time.Duration]movement.State{
			-5 * ms: state(0, 0, 0), 5 * ms: state(0.75, -1.5, 0), 15 * ms: state(1.5, -3, 0),
			25 * ms: state(100.5, 100, 1), 35 * ms: state(0.75, -1.5, 2), 55 * ms: state(100.5, 100, 3),
		} {
			testkit.Equal(t, fmt.Sprint(name, " at ", at), track.At(at), want)
		}
	}
}

func TestEachEntityThatMovesGetsATrack(t *testing.T) {
	tracks := read(t, "id,t_ms,x,y\nann b,0,0,0\nwall,0,5,5\nann\u00a0b,10,2,0\nbob,10,0,0\nwall,10,5,5\nspark,10,1,1\nbob,20,0,4\n")
	testkit.Equal(t, "tracks", len(tracks), 2)
	testkit.Equal(t, "ann", tracks[0].At(5*ms), state(1, 0, 0))
	testkit.Equal(t, "bob", tracks[1].At(5*ms), state(0, 2, 0))
}

func TestStillEntitiesAreCountedWhateverTheNumbersLookLike(t *testing.T) {
	for _, x := range []string{"1234.5", `"1,234.5"`} {
		_, still, err := movement.Read("id,t_ms,x,y\nann,0,"+x+",0\nwall,0,5,5\nann,10,2,0\nwall,10,5,5\n", columns)
		testkit.Must(t, err)
		testkit.Equal(t, "still entities beside "+x, strings.Join(still, ","), "wall")
	}
}

func TestBrokenPositionsNameTheLineAndTheCause(t *testing.T) {
	const start = "t_ms,x,y,teleport\n0,1,2,0\n"
	crowd := "id,t_ms,x,y\n"
	for id := range 65 {
		crowd += fmt.Sprintf("%d,0,0,0\n", id)
	}
	for text, want := range map[string]string{
		"t,x,y\n":                      "line 1: want a header with the columns t_ms, x and y",
		"t_ms,x,y,X\n":                 "line 1: two columns are named x",
		"t_ms\tx\ty\n0\t1,250\t0\n":    `line 2: "1,250" could have decimals or thousands`,
		"t_ms,x,y\n0,0,0\n0.016,1,1\n": "16µs apart",
		start:                          "nothing moves",
		start + "10,50,50,1\n":         "nothing moves",
		start + "0,3,4,0\n":            "line 3: t_ms does not rise",
		start + "10,NaN,4,0\n":         `line 3: x "NaN" is not a number`,
		start + "10,3,,0\n":            `line 3: y "" is not a number`,
		start + "10,3\n":               "line 3: the row is cut short",
		start + "10,1e200,4,0\n":       "line 3: the position is beyond the limit",
		start + "10,3,4,sometimes\n":   `line 3: teleport "sometimes" is neither 0 nor 1`,
		crowd:                          "line 66: over the limit of 64 entities",
	} {
		_, _, err := movement.Read(text, columns)
		testkit.Error(t, err, want)
	}
}

func TestOnlyUnmarkedTeleportsAreLeaps(t *testing.T) {
	var text strings.Builder
	text.WriteString("t_ms,x,y,teleport\n")
	for i := range 500 {
		fmt.Fprintf(&text, "%d,%d,0,%t\n", 10*i, i+900*(i/200), i == 200)
	}
	testkit.Equal(t, "leaps", movement.Leaps(read(t, text.String())), 1)
}

func TestSimulatedKindsRepeatBySeedAndGrowLessPredictable(t *testing.T) {
	const span, tick = time.Minute, 10 * ms
	var sharpest []float64
	for _, kind := range movement.Kinds() {
		track := movement.Simulate(kind, span, 1)[0]
		testkit.Equal(t, kind+" again", movement.Simulate(kind, span, 1)[0].At(span), track.At(span))
		testkit.Equal(t, kind+" by another seed", movement.Simulate(kind, span, 2)[0].At(span) == track.At(span), false)
		testkit.Equal(t, kind+"'s teleports", track.At(span).Teleports, 0)

		var travel, turn float64
		var before movement.Vec
		for at := tick; at < span; at += tick {
			step := track.At(at).Sub(track.At(at - tick).Vec)
			travel, turn, before = travel+step.Len(), max(turn, step.Sub(before).Len()), step
		}
		testkit.Near(t, kind+"'s mean speed", travel/span.Seconds(), 250, 100)
		sharpest = append(sharpest, turn)
	}
	testkit.Equal(t, fmt.Sprint("sharpest turns ", sharpest, " rise"), slices.IsSorted(sharpest), true)
}

func FuzzWhatIsReadCanBeSampled(f *testing.F) {
	f.Add("id;t_ms;x;y;teleport\na;0;1,5;2;0\na;10;3;4;0\na;20;9;9;1\n")
	f.Fuzz(func(t *testing.T, text string) {
		tracks, _, _ := movement.Read(text, columns)
		for _, track := range tracks {
			testkit.Near(t, "distance from the origin", track.At(time.Second).Len(), 0, 2e12)
		}
	})
}
