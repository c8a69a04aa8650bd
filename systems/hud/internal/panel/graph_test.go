package panel_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netlerp/netlerp/internal/testkit"
	"github.com/netlerp/netlerp/netclient"
	"github.com/netlerp/netlerp/netclient/delay"
	"github.com/netlerp/netlerp/netclient/netsim"
	"github.com/netlerp/netlerp/systems"
	"github.com/netlerp/netlerp/systems/hud/internal/panel"
)

// mishap is what goes wrong after 2 s of 20 snapshots a second, drawn 70 ms behind.
type mishap struct {
	lose   bool          // the next three snapshots
	hold   bool          // them back, to come with the fourth
	freeze time.Duration // of the game
}

// watch returns the picture of a real client at the end of a run.
func watch(t *testing.T, m mishap, length time.Duration) *panel.Picture {
	t.Helper()
	const at, interval, frame = 2 * time.Second, 50 * ms, 10 * ms
	var clock testkit.Clock
	policy, err := delay.NewFixed(delay.FixedConfig{Duration: 70 * ms})
	testkit.Must(t, err)
	client, err := netclient.New(netclient.Config{Now: clock.Now, Policy: policy})
	testkit.Must(t, err)
	link, err := netsim.NewLink[time.Duration](netsim.Profile{}, 1)
	testkit.Must(t, err)
	sys, stream := systems.New(client), netclient.NewStream[int](client, nil)

	var p panel.Panel
	var picture *panel.Picture
	for ; clock.Elapsed <= length; clock.Elapsed += frame {
		now, profile := clock.Elapsed, netsim.Profile{}
		stricken := now >= at && now < at+3*interval
		if stricken && m.hold {
			profile.Latency = at + 3*interval - now
		}
		testkit.Must(t, link.SetProfile(profile))
		if now%interval == 0 && (!stricken || !m.lose) {
			link.Send(now, now)
		}
		for _, stamp := range link.Receive(now) {
			testkit.Must(t, stream.Push(netclient.Snapshot[int]{Time: stamp}))
		}
		if now < at || now >= at+m.freeze {
			sys.Render()
			picture = p.Next(panel.Frame{Screen: window, Now: clock.Now(), Stats: client.Stats()})
		}
	}
	return picture
}

// marks lists the causes of the stalls across the graph, reading their colours off the legend.
func marks(p *panel.Picture) (causes []string, lastX float64) {
	legend := p.Labels[slices.IndexFunc(p.Labels, func(l panel.Label) bool { return strings.HasPrefix(l.Text, "lost ") }):][:3]
	for _, box := range p.Boxes {
		if i := slices.IndexFunc(legend, func(l panel.Label) bool { return l.Color == box.Color }); i >= 0 && box.Dy() > 20 {
			causes, lastX = append(causes, legend[i].Text), float64(box.Min.X)
		}
	}
	return causes, lastX
}

func TestEachStallIsMarkedOnceWithItsCause(t *testing.T) {
	for want, m := range map[string]mishap{"": {}, "lost 1": {lose: true}, "late 1": {hold: true}, "hitch 1": {freeze: 400 * ms}} {
		causes, _ := marks(watch(t, m, 4*time.Second))
		testkit.Equal(t, "marks", strings.Join(causes, ", "), want)
	}
}

func TestTheGraphScrollsByTime(t *testing.T) {
	_, early := marks(watch(t, mishap{lose: true}, 3*time.Second))
	_, later := marks(watch(t, mishap{lose: true}, 4*time.Second))
	testkit.Near(t, "columns in a second", early-later, 60, 1)

	causes, _ := marks(watch(t, mishap{lose: true}, 7*time.Second))
	testkit.Equal(t, "marks after 5 s", len(causes), 0)
}

func TestEachArrivalHasATickAndHeadroomIsToScale(t *testing.T) {
	picture := watch(t, mishap{}, time.Second)
	graph := picture.Boxes[0]
	ticks, highest := 0, 0.0
	for _, box := range picture.Boxes {
		switch {
		case box.Dx() != 1:
		case box.Min.Y > graph.Max.Y:
			ticks++
		default:
			highest = max(highest, float64(box.Dy())/float64(graph.Dy()))
		}
	}
	testkit.Equal(t, "ticks after the first frame", ticks, 20)
	testkit.Equal(t, "range", figure(picture, "headroom"), "0 to 100 ms")
	testkit.Near(t, "highest headroom, of the range", highest, 0.7, 0.01)
}

func TestAViewAheadOfTheNewestSnapshotHangsBelowZero(t *testing.T) {
	picture := next(netclient.Stats{Interval: 50 * ms, Headroom: -75 * ms})
	testkit.Equal(t, "range", figure(picture, "headroom"), "-100 ms to 50 ms")
	graph, bar := picture.Boxes[0], picture.Boxes[1]
	testkit.Equal(t, "top of the bar", bar.Min.Y, graph.Min.Y+graph.Dy()/3)
	testkit.Equal(t, "length of the bar", bar.Dy(), graph.Dy()/2)
}
